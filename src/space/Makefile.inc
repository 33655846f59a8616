libinternal_la_SOURCES += \
	src/space/numbering.c \
	src/space/numbering.h \
	src/space/space.h
