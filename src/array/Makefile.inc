libinternal_la_SOURCES += src/array/array.h
