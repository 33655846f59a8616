shell_tests += \
	tests/analysis/failures.sh \
	tests/analysis/solve.sh \
	tests/analysis/tutorial.sh \
	tests/analysis/verification.sh
EXTRA_DIST += \
	data/benchmarks \
	tests/analysis/benchmark_table.sh \
	tests/analysis/rate_table.sh
dist_meshes_DATA += data/meshes/strip.geo data/meshes/strip.msh
