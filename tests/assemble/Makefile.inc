check_PROGRAMS += \
	tests/assemble/bad_data \
	tests/assemble/bad_updates \
	tests/assemble/bits_forms \
	tests/assemble/bits_hexahedra \
	tests/assemble/bits_mixed_solid \
	tests/assemble/bits_odd_meshes \
	tests/assemble/bits_quadratic_hexahedra \
	tests/assemble/bits_quadrilaterals \
	tests/assemble/bits_tetrahedra \
	tests/assemble/bits_triangles \
	tests/assemble/checksums \
	tests/assemble/coefficients \
	tests/assemble/constraints \
	tests/assemble/corpus \
	tests/assemble/degrees \
	tests/assemble/handles \
	tests/assemble/identities_curves \
	tests/assemble/identities_hexahedra \
	tests/assemble/identities_plane \
	tests/assemble/identities_prisms \
	tests/assemble/identities_tetrahedra \
	tests/assemble/inexact \
	tests/assemble/memory_limit \
	tests/assemble/moved_cells \
	tests/assemble/nonlinear \
	tests/assemble/random_forms \
	tests/assemble/shortcuts \
	tests/assemble/not_finite \
	tests/assemble/oracle_converged \
	tests/assemble/oracle_hexahedra \
	tests/assemble/oracle_plane \
	tests/assemble/oracle_tetrahedra \
	tests/assemble/order \
	tests/assemble/parameters \
	tests/assemble/places \
	tests/assemble/rank_array \
	tests/assemble/reassembly \
	tests/assemble/repeating \
	tests/assemble/tuning_cpu \
	tests/assemble/tuning_gpu \
	tests/assemble/updates

check_LTLIBRARIES += tests/assemble/libfixture.la
tests_assemble_libfixture_la_SOURCES = \
	tests/assemble/bits.c tests/assemble/bits.h \
	tests/assemble/fixture.c tests/assemble/fixture.h \
	tests/assemble/giving.c tests/assemble/giving.h \
	tests/assemble/identities.c tests/assemble/identities.h \
	tests/assemble/meshes.c tests/assemble/meshes.h \
	tests/assemble/oracle.c tests/assemble/oracle.h

assemble_test_libraries = tests/assemble/libfixture.la $(LDADD)
tests_assemble_bad_data_LDADD = $(assemble_test_libraries)
tests_assemble_bad_updates_LDADD = $(assemble_test_libraries)
tests_assemble_bits_forms_LDADD = $(assemble_test_libraries)
tests_assemble_bits_hexahedra_LDADD = $(assemble_test_libraries)
tests_assemble_bits_mixed_solid_LDADD = $(assemble_test_libraries)
tests_assemble_bits_odd_meshes_LDADD = $(assemble_test_libraries)
tests_assemble_bits_quadratic_hexahedra_LDADD = $(assemble_test_libraries)
tests_assemble_bits_quadrilaterals_LDADD = $(assemble_test_libraries)
tests_assemble_bits_tetrahedra_LDADD = $(assemble_test_libraries)
tests_assemble_bits_triangles_LDADD = $(assemble_test_libraries)
tests_assemble_checksums_LDADD = $(assemble_test_libraries)
tests_assemble_coefficients_LDADD = $(assemble_test_libraries)
tests_assemble_constraints_LDADD = $(assemble_test_libraries)
tests_assemble_corpus_LDADD = $(assemble_test_libraries)
tests_assemble_degrees_LDADD = $(assemble_test_libraries)
tests_assemble_handles_LDADD = $(assemble_test_libraries)
tests_assemble_identities_curves_LDADD = $(assemble_test_libraries)
tests_assemble_identities_hexahedra_LDADD = $(assemble_test_libraries)
tests_assemble_identities_plane_LDADD = $(assemble_test_libraries)
tests_assemble_identities_prisms_LDADD = $(assemble_test_libraries)
tests_assemble_identities_tetrahedra_LDADD = $(assemble_test_libraries)
tests_assemble_inexact_LDADD = $(assemble_test_libraries)
tests_assemble_memory_limit_LDADD = $(assemble_test_libraries)
tests_assemble_moved_cells_LDADD = $(assemble_test_libraries)
tests_assemble_random_forms_SOURCES = tests/assemble/random_forms.c $(form_trees)
tests_assemble_random_forms_LDADD = $(assemble_test_libraries)
tests_assemble_nonlinear_LDADD = $(assemble_test_libraries)
tests_assemble_shortcuts_LDADD = $(assemble_test_libraries)
tests_assemble_not_finite_LDADD = $(assemble_test_libraries)
tests_assemble_oracle_converged_LDADD = $(assemble_test_libraries)
tests_assemble_oracle_hexahedra_LDADD = $(assemble_test_libraries)
tests_assemble_oracle_plane_LDADD = $(assemble_test_libraries)
tests_assemble_oracle_tetrahedra_LDADD = $(assemble_test_libraries)
tests_assemble_order_LDADD = $(assemble_test_libraries)
tests_assemble_parameters_LDADD = $(assemble_test_libraries)
tests_assemble_places_LDADD = $(assemble_test_libraries)
tests_assemble_rank_array_LDADD = $(assemble_test_libraries)
tests_assemble_reassembly_SOURCES = tests/assemble/reassembly.c $(fault_sources)
tests_assemble_reassembly_LDFLAGS = $(fault_flags)
tests_assemble_reassembly_LDADD = $(assemble_test_libraries)
tests_assemble_repeating_LDADD = $(assemble_test_libraries)
tests_assemble_tuning_cpu_LDADD = $(assemble_test_libraries)
tests_assemble_updates_LDADD = $(assemble_test_libraries)
tests_assemble_tuning_gpu_LDADD = $(assemble_test_libraries)

EXTRA_DIST += tests/assemble/checksums.tsv
