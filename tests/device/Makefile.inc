check_PROGRAMS += \
	tests/device/binary_cache \
	tests/device/buffer \
	tests/device/choice \
	tests/device/context \
	tests/device/driver_faults \
	tests/device/no_driver \
	tests/device/program \
	tests/device/threads

tests_device_choice_SOURCES = \
	tests/device/choice.c \
	tests/device/fake_driver.c \
	tests/device/fake_driver.h
tests_device_driver_faults_SOURCES = \
	tests/device/driver_faults.c \
	tests/device/fake_driver.c \
	tests/device/fake_driver.h
