check_PROGRAMS += \
	tests/element/basis \
	tests/element/bernstein \
	tests/element/cell \
	tests/element/quadrature
