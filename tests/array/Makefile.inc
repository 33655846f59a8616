check_PROGRAMS += \
	tests/array/copies
