check_PROGRAMS += \
	tests/assemble/constraints \
	tests/assemble/corpus \
	tests/assemble/degrees \
	tests/assemble/identities_curves \
	tests/assemble/identities_hexahedra \
	tests/assemble/identities_plane \
	tests/assemble/identities_prisms \
	tests/assemble/identities_tetrahedra \
	tests/assemble/nonlinear \
	tests/assemble/oracle_converged \
	tests/assemble/oracle_hexahedra \
	tests/assemble/oracle_plane \
	tests/assemble/oracle_tetrahedra \
	tests/assemble/parameters

check_LTLIBRARIES += tests/assemble/libfixture.la
tests_assemble_libfixture_la_SOURCES = \
	tests/assemble/fixture.c tests/assemble/fixture.h \
	tests/assemble/identities.c tests/assemble/identities.h \
	tests/assemble/meshes.c tests/assemble/meshes.h \
	tests/assemble/oracle.c tests/assemble/oracle.h

assemble_test_libraries = tests/assemble/libfixture.la $(LDADD)
tests_assemble_constraints_LDADD = $(assemble_test_libraries)
tests_assemble_corpus_LDADD = $(assemble_test_libraries)
tests_assemble_degrees_LDADD = $(assemble_test_libraries)
tests_assemble_identities_curves_LDADD = $(assemble_test_libraries)
tests_assemble_identities_hexahedra_LDADD = $(assemble_test_libraries)
tests_assemble_identities_plane_LDADD = $(assemble_test_libraries)
tests_assemble_identities_prisms_LDADD = $(assemble_test_libraries)
tests_assemble_identities_tetrahedra_LDADD = $(assemble_test_libraries)
tests_assemble_nonlinear_LDADD = $(assemble_test_libraries)
tests_assemble_oracle_converged_LDADD = $(assemble_test_libraries)
tests_assemble_oracle_hexahedra_LDADD = $(assemble_test_libraries)
tests_assemble_oracle_plane_LDADD = $(assemble_test_libraries)
tests_assemble_oracle_tetrahedra_LDADD = $(assemble_test_libraries)
tests_assemble_parameters_LDADD = $(assemble_test_libraries)
