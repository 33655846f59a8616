check_PROGRAMS += \
	tests/elements/behaviour \
	tests/elements/estimates \
	tests/elements/ordering \
	tests/elements/serial_loop \
	tests/elements/three_ways

check_LTLIBRARIES += tests/elements/libfixture.la
tests_elements_libfixture_la_SOURCES = tests/elements/fixture.c tests/elements/fixture.h

elements_test_libraries = tests/elements/libfixture.la $(assemble_test_libraries)
tests_elements_behaviour_LDADD = $(elements_test_libraries)
tests_elements_estimates_LDADD = $(elements_test_libraries)
tests_elements_ordering_LDADD = $(elements_test_libraries)
tests_elements_serial_loop_LDADD = $(elements_test_libraries)
tests_elements_three_ways_LDADD = $(elements_test_libraries)

EXTRA_DIST += tests/elements/tetrahedron.cl
