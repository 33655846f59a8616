check_PROGRAMS += \
	tests/stage/against_host \
	tests/stage/failures \
	tests/stage/shapes

check_LTLIBRARIES += tests/stage/libstage.la
tests_stage_libstage_la_SOURCES = \
	tests/stage/cases.c tests/stage/cases.h \
	tests/stage/host_loop.c tests/stage/host_loop.h \
	tests/stage/host_point.c tests/stage/host_point.h

stage_test_libraries = tests/stage/libstage.la $(assemble_test_libraries)
tests_stage_against_host_LDADD = $(stage_test_libraries)
tests_stage_shapes_LDADD = $(stage_test_libraries)
tests_stage_failures_SOURCES = tests/stage/failures.c $(fault_sources)
tests_stage_failures_LDFLAGS = $(fault_flags)
tests_stage_failures_LDADD = $(stage_test_libraries)
