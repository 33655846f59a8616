libinternal_la_SOURCES += \
	src/linalg/matrix.h \
	src/linalg/vector.h
