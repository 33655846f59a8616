/* Labelled device memory, counted against the device's and the caller's limits. */
#ifndef SUMAC_DEVICE_BUFFER_H
#define SUMAC_DEVICE_BUFFER_H

#include "device/device.h"

/* A zeroed buffer is empty: it may be released, and reaches a kernel as a null pointer. */
typedef struct smc_buffer {
    sumac_context *context; /* borrowed: the buffer's owner holds the reference */
    cl_mem memory;
    size_t bytes;
    const char *label; /* a literal that completes "too little device memory for ..." */
} smc_buffer;

/* A part of a buffer, in bytes. */
typedef struct smc_span {
    const smc_buffer *buffer;
    size_t offset, bytes;
} smc_span;

static inline smc_span smc_whole(const smc_buffer *buffer)
{
    return (smc_span){buffer, 0, buffer->bytes};
}

/* Says whether one more buffer would fit, before the host spends time and memory on filling it. */
sumac_status smc_buffer_check_room(sumac_context *context, const char *label, uint64_t bytes);

/* Copies `initial`, or zeroes the buffer if that is NULL. Either way the memory has been touched on
 * return, so a driver that allocates lazily fails here. No bytes give an empty buffer. */
sumac_status smc_buffer_create(sumac_context *context, const char *label, size_t bytes,
                               const void *initial, smc_buffer *buffer);

/* The same for `count` reals, rounded to the precision. */
sumac_status smc_buffer_create_reals(sumac_context *context, const char *label,
                                     smc_precision precision, size_t count, const double *initial,
                                     smc_buffer *buffer);
void smc_buffer_release(smc_buffer *buffer);

/* These block, and check the range. */
sumac_status smc_buffer_write(const smc_buffer *buffer, size_t offset, size_t bytes,
                              const void *source);
sumac_status smc_buffer_read(const smc_buffer *buffer, size_t offset, size_t bytes,
                             void *destination);

/* Does not block. */
sumac_status smc_buffer_zero(const smc_buffer *buffer);

#endif
