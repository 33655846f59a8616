libinternal_la_SOURCES += \
	src/space/numbering.h
