check_PROGRAMS += \
	tests/space/fields \
	tests/space/interior \
	tests/space/memory_faults \
	tests/space/nodes \
	tests/space/polynomials \
	tests/space/settings

space_fixture = tests/space/turning.c tests/space/turning.h
tests_space_fields_LDADD = $(assemble_test_libraries)
tests_space_interior_SOURCES = tests/space/interior.c $(space_fixture)
tests_space_interior_LDADD = $(assemble_test_libraries)
tests_space_memory_faults_SOURCES = tests/space/memory_faults.c $(fault_sources)
tests_space_memory_faults_LDADD = $(assemble_test_libraries)
tests_space_memory_faults_LDFLAGS = $(fault_flags)
tests_space_nodes_SOURCES = tests/space/nodes.c $(space_fixture)
tests_space_nodes_LDADD = $(assemble_test_libraries)
tests_space_polynomials_SOURCES = tests/space/polynomials.c $(space_fixture)
tests_space_polynomials_LDADD = $(assemble_test_libraries)
tests_space_settings_LDADD = $(assemble_test_libraries)
