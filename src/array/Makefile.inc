libinternal_la_SOURCES += \
	src/array/array.c \
	src/array/array.h \
	src/array/copy.c \
	src/array/overlap.c \
	src/array/query.c \
	src/array/shape.c \
	src/array/shape.h \
	src/array/slice.c \
	src/array/storage.c \
	src/array/storage.h \
	src/array/walk.c \
	src/array/walk.h

embedded += kernels/array_copy.cl
dist_man_MANS += man/sumac_array.3
