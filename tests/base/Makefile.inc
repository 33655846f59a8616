check_PROGRAMS += \
	tests/base/error \
	tests/base/memory \
	tests/base/parallel \
	tests/base/text \
	tests/base/timer
