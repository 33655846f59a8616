/* Host memory for a device to use in place. */
#ifndef SUMAC_DEVICE_HOST_MEMORY_H
#define SUMAC_DEVICE_HOST_MEMORY_H

#include "base/memory.h"

#include <stddef.h>

/* From this size on, memory comes in huge pages where the system has them, and several threads fill
 * it. A CPU's driver does neither, and its first touch of a buffer is then much of a set-up. */
enum { SMC_LARGE_HOST_BYTES = SMC_HUGE_PAGE_BYTES };

/* Room for `count` elements, which are not set and cost nothing until they are; in whole pages if
 * it is large. NULL, with a message, on failure. Release them with free(). */
void *smc_host_memory_reserve(smc_error *error, size_t count, size_t size);

/* The same, for memory that several threads will set all of. Each page has been touched by one
 * thread, since threads that meet on a new huge page all clear one. */
void *smc_host_memory_commit(smc_error *error, size_t count, size_t size);

#define SMC_NEW_PAGES(error, pointer, count)                                                       \
    (((pointer) = smc_host_memory_commit((error), (count), sizeof *(pointer)))                     \
         ? SUMAC_OK                                                                                \
         : SUMAC_ERROR_MEMORY)

/* Zeroes what is left of a page after the first `bytes` of large reserved memory. */
void smc_host_memory_pad(void *memory, size_t bytes);

/* Whole pages that hold a copy of `initial`, or zeros if that is NULL. Release them with free(). */
sumac_status smc_host_memory_create(size_t bytes, const void *initial, void **memory,
                                    smc_error *error);

#endif
