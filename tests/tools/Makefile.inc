shell_tests += \
	tests/tools/assemble.sh \
	tests/tools/assemble_failures.sh \
	tests/tools/bench.sh \
	tests/tools/bench_scripts.sh \
	tests/tools/devices.sh \
	tests/tools/fields.sh \
	tests/tools/form.sh \
	tests/tools/mesh.sh \
	tests/tools/profile.sh \
	tests/tools/time.sh \
	tests/tools/usage.sh
EXTRA_DIST += tests/tools/common.sh
