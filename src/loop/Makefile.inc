libinternal_la_SOURCES += src/loop/code.h

libinternal_la_SOURCES += src/loop/exact_sum.c src/loop/exact_sum.h
embedded += kernels/exact_sum.cl
