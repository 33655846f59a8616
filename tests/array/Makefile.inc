check_PROGRAMS += \
	tests/array/copies \
	tests/array/memory \
	tests/array/memory_faults \
	tests/array/misuse

tests_array_memory_faults_SOURCES = tests/array/memory_faults.c $(fault_sources)
tests_array_memory_faults_LDFLAGS = $(fault_flags)
