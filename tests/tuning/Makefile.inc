check_PROGRAMS += \
	tests/tuning/compute_units \
	tests/tuning/wide_devices

disguise_flags = -Wl,--wrap=clGetDeviceInfo,--wrap=clCreateProgramWithSource,--wrap=clEnqueueNDRangeKernel
tests_tuning_wide_devices_SOURCES = \
	tests/tuning/disguise.c \
	tests/tuning/disguise.h \
	tests/tuning/wide_devices.c
tests_tuning_wide_devices_LDFLAGS = $(disguise_flags)
