libinternal_la_SOURCES += src/loop/code.h

libinternal_la_SOURCES += src/loop/exact_sum.c src/loop/exact_sum.h
embedded += kernels/exact_sum.cl
libinternal_la_SOURCES += \
	src/loop/arguments.c \
	src/loop/arguments.h \
	src/loop/code.c \
	src/loop/code_parts.h \
	src/loop/code_source.c \
	src/loop/names.c \
	src/loop/names.h

embedded += \
	kernels/code.cl \
	kernels/code_atomic.cl \
	kernels/code_checked.cl
