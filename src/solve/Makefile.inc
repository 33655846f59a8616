
libinternal_la_SOURCES += \
	src/solve/anatomy.c \
	src/solve/anatomy.h
