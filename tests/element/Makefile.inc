check_PROGRAMS += \
	tests/element/basis \
	tests/element/bernstein \
	tests/element/cell \
	tests/element/finite_element \
	tests/element/quadrature
