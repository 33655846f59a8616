check_PROGRAMS += \
	tests/mesh/box \
	tests/mesh/builder \
	tests/mesh/facets \
	tests/mesh/from_arrays \
	tests/mesh/geometry \
	tests/mesh/groups \
	tests/mesh/memory_faults \
	tests/mesh/ordering \
	tests/mesh/refine \
	tests/mesh/sort

mesh_fixture = tests/mesh/fixture.c tests/mesh/fixture.h
tests_mesh_box_SOURCES = tests/mesh/box.c $(mesh_fixture)
tests_mesh_builder_SOURCES = tests/mesh/builder.c $(mesh_fixture)
tests_mesh_facets_SOURCES = tests/mesh/facets.c $(mesh_fixture)
tests_mesh_from_arrays_SOURCES = tests/mesh/from_arrays.c $(mesh_fixture)
tests_mesh_geometry_SOURCES = tests/mesh/geometry.c $(mesh_fixture)
tests_mesh_groups_SOURCES = tests/mesh/groups.c $(mesh_fixture)
tests_mesh_memory_faults_SOURCES = tests/mesh/memory_faults.c $(mesh_fixture) $(fault_sources)
tests_mesh_memory_faults_LDFLAGS = $(fault_flags)
tests_mesh_ordering_SOURCES = tests/mesh/ordering.c $(mesh_fixture)
tests_mesh_refine_SOURCES = tests/mesh/refine.c $(mesh_fixture)
tests_mesh_sort_SOURCES = tests/mesh/sort.c $(mesh_fixture)
