check_PROGRAMS += \
	tests/vector/fused \
	tests/vector/objects \
	tests/vector/reduce \
	tests/vector/transform

vector_fixture = tests/vector/fixture.c tests/vector/fixture.h $(exact_reference)
tests_vector_fused_SOURCES = tests/vector/fused.c $(vector_fixture)
tests_vector_objects_SOURCES = tests/vector/objects.c $(vector_fixture)
tests_vector_reduce_SOURCES = tests/vector/reduce.c $(vector_fixture)
tests_vector_transform_SOURCES = tests/vector/transform.c $(vector_fixture)
