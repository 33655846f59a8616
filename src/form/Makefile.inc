libinternal_la_SOURCES += \
	src/form/arithmetic.c \
	src/form/arithmetic.h \
	src/form/evaluate.c \
	src/form/evaluate.h \
	src/form/form.h \
	src/form/graph.c \
	src/form/graph.h \
	src/form/simplify.c \
	src/form/transform.c \
	src/form/transform.h

embedded += kernels/math.cl
