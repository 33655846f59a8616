shell_tests += \
	tests/tools/devices.sh \
	tests/tools/form.sh \
	tests/tools/mesh.sh
EXTRA_DIST += tests/tools/common.sh
