libinternal_la_SOURCES += \
	src/io/pending_file.c \
	src/io/pending_file.h
