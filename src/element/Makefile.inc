libinternal_la_SOURCES += \
	src/element/basis.h \
	src/element/cell.h \
	src/element/quadrature.h
