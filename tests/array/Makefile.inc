check_PROGRAMS += \
	tests/array/copies \
	tests/array/memory \
	tests/array/misuse
