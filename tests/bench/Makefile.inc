# The benchmark programs that need no other library.
benchmark_programs = \
	tests/bench/element_code \
	tests/bench/loops \
	tests/bench/matrix_product \
	tests/bench/mesh_copy \
	tests/bench/sumac_sum \
	tests/bench/updates \
	tests/bench/vectors

EXTRA_PROGRAMS += $(benchmark_programs)

benchmarks: $(benchmark_programs)
.PHONY: benchmarks
