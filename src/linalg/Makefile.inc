libinternal_la_SOURCES += \
	src/linalg/checksum.h \
	src/linalg/host_values.c \
	src/linalg/host_values.h \
	src/linalg/interop.c \
	src/linalg/invariants.c \
	src/linalg/matrix.c \
	src/linalg/matrix.h \
	src/linalg/matrix_copy.c \
	src/linalg/node_rows.c \
	src/linalg/node_rows.h \
	src/linalg/pattern.c \
	src/linalg/vector.c \
	src/linalg/vector.h
