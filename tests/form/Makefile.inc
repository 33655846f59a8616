check_PROGRAMS += \
	tests/form/math
