check_PROGRAMS += \
	tests/ties/assembly \
	tests/ties/memory_faults \
	tests/ties/pairing \
	tests/ties/resolution \
	tests/ties/solutions
shell_tests += tests/ties/program.sh

ties_reference_sources = tests/ties/reference.c tests/ties/reference.h
tests_ties_assembly_SOURCES = tests/ties/assembly.c $(ties_reference_sources)
tests_ties_assembly_LDADD = $(assemble_test_libraries)
tests_ties_memory_faults_SOURCES = tests/ties/memory_faults.c $(fault_sources)
tests_ties_memory_faults_LDFLAGS = $(fault_flags)
tests_ties_memory_faults_LDADD = $(assemble_test_libraries)
tests_ties_pairing_LDADD = $(assemble_test_libraries)
tests_ties_solutions_SOURCES = tests/ties/solutions.c $(ties_reference_sources)
tests_ties_solutions_LDADD = $(assemble_test_libraries)
