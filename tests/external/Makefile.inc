shell_tests += tests/external/petsc_program.sh

if PETSC
check_PROGRAMS += tests/external/petsc
tests_external_petsc_CPPFLAGS = $(petsc_cppflags)
tests_external_petsc_LDADD = libpetsc_bridge.la $(assemble_test_libraries) $(PETSC_LIBS)
endif
