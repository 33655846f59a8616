libinternal_la_SOURCES += \
	src/device/binary_cache.c \
	src/device/binary_cache.h \
	src/device/buffer.c \
	src/device/buffer.h \
	src/device/build.c \
	src/device/build.h \
	src/device/choice.c \
	src/device/choice.h \
	src/device/cl_status.c \
	src/device/cl_status.h \
	src/device/command.c \
	src/device/command.h \
	src/device/context.c \
	src/device/context.h \
	src/device/description.c \
	src/device/description.h \
	src/device/device.c \
	src/device/device.h \
	src/device/list.c \
	src/device/list.h \
	src/device/program.c \
	src/device/program.h \
	src/device/transfer.c
