# The benchmark programs that need no other library.
benchmark_programs = \
	tests/bench/bar_chart \
	tests/bench/element_code \
	tests/bench/large_matrix \
	tests/bench/loops \
	tests/bench/matrix_free \
	tests/bench/matrix_product \
	tests/bench/mesh_copy \
	tests/bench/solve \
	tests/bench/sumac_sum \
	tests/bench/updates \
	tests/bench/vectors

EXTRA_PROGRAMS += $(benchmark_programs)
tests_bench_bar_chart_SOURCES = tests/bench/bar_chart.c $(plot_sources)

benchmarks: $(benchmark_programs)
.PHONY: benchmarks
