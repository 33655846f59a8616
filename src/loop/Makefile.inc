libinternal_la_SOURCES += src/loop/code.h
