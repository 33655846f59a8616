/* Host memory for a device to use in place. */
#ifndef SUMAC_DEVICE_HOST_MEMORY_H
#define SUMAC_DEVICE_HOST_MEMORY_H

#include "base/error.h"

#include <stddef.h>

/* From this size on, memory comes in huge pages where the system has them, and several threads fill
 * it. A CPU's driver does neither, and its first touch of a buffer is then much of a set-up. */
enum { SMC_LARGE_HOST_BYTES = 4 << 20 };

/* Whole pages that hold a copy of `initial`, or zeros if that is NULL. Release them with free(). */
sumac_status smc_host_memory_create(size_t bytes, const void *initial, void **memory,
                                    smc_error *error);

#endif
