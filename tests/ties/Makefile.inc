check_PROGRAMS += \
	tests/ties/assembly

ties_reference_sources = tests/ties/reference.c tests/ties/reference.h
tests_ties_assembly_SOURCES = tests/ties/assembly.c $(ties_reference_sources)
tests_ties_assembly_LDADD = $(assemble_test_libraries)
