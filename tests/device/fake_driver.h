/* Stands in for the OpenCL loader in a program that links it, to show Sumac devices that the
 * machine does not have. Its buffers are lazy: creating one succeeds, and the first use fails. */
#ifndef SUMAC_TESTS_FAKE_DRIVER_H
#define SUMAC_TESTS_FAKE_DRIVER_H

#include <CL/cl.h>
#include <stdbool.h>

typedef struct fake_device {
    const char *name;
    cl_device_type type;
    bool has_doubles;
    const char *version, *language; /* 1.2 if NULL */
    cl_uint nvidia_capability;      /* 0 if it is unknown to the driver */
    bool lacks_compiler, is_mute, is_busy;
} fake_device;

enum { FAKE_MAX_DEVICES = 4, FAKE_MEMORY_BYTES = 4096, FAKE_BUFFER_BYTES = 1024 };

typedef struct fake_platform {
    const char *name;
    cl_int listing_error;
    fake_device devices[FAKE_MAX_DEVICES]; /* up to the first without a name */
} fake_platform;

/* The array must outlive its use. */
void fake_driver_install(fake_platform *platforms, size_t count);

/* Contexts, queues and buffers that were created and not released. */
int fake_driver_live_objects(void);

#endif
