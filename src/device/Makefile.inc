libinternal_la_SOURCES += \
	src/device/buffer.h \
	src/device/context.c \
	src/device/context.h \
	src/device/device.h \
	src/device/program.h
