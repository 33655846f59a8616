libinternal_la_SOURCES += \
	src/space/layout.c \
	src/space/layout.h \
	src/space/locate.c \
	src/space/locate.h \
	src/space/nodes.c \
	src/space/nodes.h \
	src/space/numbering.c \
	src/space/numbering.h \
	src/space/space.c \
	src/space/space.h
