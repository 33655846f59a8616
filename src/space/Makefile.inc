libinternal_la_SOURCES += \
	src/space/numbering.h

libinternal_la_SOURCES += src/space/numbering.c
