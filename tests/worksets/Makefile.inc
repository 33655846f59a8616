check_PROGRAMS += \
	tests/worksets/far_offsets \
	tests/worksets/forms \
	tests/worksets/host_matrix

tests_worksets_far_offsets_LDADD = $(elements_test_libraries)
tests_worksets_forms_SOURCES = tests/worksets/forms.c $(staged_flow_sources)
tests_worksets_forms_LDADD = $(assemble_test_libraries)
tests_worksets_host_matrix_SOURCES = \
	tests/worksets/host_matrix.c tests/linalg/sample.c tests/linalg/sample.h
