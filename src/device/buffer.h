/* Labelled device memory, counted against the device's and the caller's limits. */
#ifndef SUMAC_DEVICE_BUFFER_H
#define SUMAC_DEVICE_BUFFER_H

#include "device/device.h"

/* A zeroed buffer is empty: it may be released, and reaches a kernel as a null pointer. */
typedef struct smc_buffer {
    sumac_context *context; /* borrowed: the buffer's owner holds the reference */
    cl_mem memory;
    size_t bytes;
    const char *label; /* the context's copy; it completes "too little device memory for ..." */
    cl_mem_flags flags;
    void *host;  /* the host memory that it lies over, or NULL */
    cl_mem root; /* the buffer that it is, or is a sub-buffer of */
    size_t root_offset;
    smc_tally *account;   /* NULL unless this is Sumac's own memory */
    bool is_estimated;    /* it has bytes but no memory: writes are dropped, and reads give zeros */
    bool is_lent_by_host; /* the caller may free `host` once this is released */
    bool is_parked;       /* it is only `host`, which it owns, and no kernel can take it */
    bool is_new;          /* no command of the main queue can know of it yet */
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

/* The largest pattern of a fill. Sumac's own allocations are a whole number of these. */
enum { SMC_MAX_PATTERN_BYTES = 128 };

/* The bytes that the caller's limit and the device's memory have left; and a failure, with a
 * message that gives both figures, if those are too few. The device must be open. */
uint64_t smc_device_room(const sumac_context *context);
sumac_status smc_device_check_room(sumac_context *context, const char *label, uint64_t bytes);

/* Says whether one more buffer would fit, before the host spends time and memory on filling it. */
sumac_status smc_buffer_check_room(sumac_context *context, const char *label, uint64_t bytes);

/* Copies `initial`, or zeroes the buffer if that is NULL. Either way the memory has been touched on
 * return, so a driver that allocates lazily fails here. No bytes give an empty buffer. Labels are
 * copied, and creation does not wait for the queue. */
sumac_status smc_buffer_create(sumac_context *context, const char *label, size_t bytes,
                               const void *initial, smc_buffer *buffer);

/* The same for `count` reals, rounded to the precision. */
sumac_status smc_buffer_create_reals(sumac_context *context, const char *label,
                                     smc_precision precision, size_t count, const double *initial,
                                     smc_buffer *buffer);

/* For kernels that write before they read: in a workset, it starts with whatever another left. */
sumac_status smc_buffer_create_scratch(sumac_context *context, const char *label, size_t bytes,
                                       smc_buffer *buffer);

/* Takes over memory from smc_host_memory_reserve(), even if it fails. A CPU then needs no copy. */
sumac_status smc_buffer_create_from_pages(sumac_context *context, const char *label, size_t bytes,
                                          void *pages, smc_buffer *buffer);

/* Zeroed memory that the host sees at `buffer->host`, for a device that shares_host_memory. Reading
 * or writing it at that very address only waits for the queue. It is freed after its last command.
 */
sumac_status smc_buffer_create_shared(sumac_context *context, const char *label, size_t bytes,
                                      smc_buffer *buffer);

/* A buffer over the caller's host memory, which is not counted. Releasing it waits for the queue.
 */
sumac_status smc_buffer_wrap_host(sumac_context *context, const char *label, size_t bytes,
                                  void *host, smc_buffer *buffer);

/* Retains the caller's buffer, which must be of the device's cl_context, and is not counted. */
sumac_status smc_buffer_wrap(sumac_context *context, const char *label, cl_mem memory,
                             smc_buffer *buffer);
void smc_buffer_release(smc_buffer *buffer);

/* Sees through sub-buffers, and through two wrappings of one buffer. */
bool smc_spans_overlap(smc_span one, smc_span other);

/* These block. They, and those below, check the range. */
sumac_status smc_buffer_write(const smc_buffer *buffer, size_t offset, size_t bytes,
                              const void *source);
sumac_status smc_buffer_read(const smc_buffer *buffer, size_t offset, size_t bytes,
                             void *destination);

/* For reading only. No bytes give NULL, which may be unmapped. */
sumac_status smc_span_map(smc_span span, void **host);
void smc_buffer_unmap(const smc_buffer *buffer, void *host);

/* The rest do not block, but for a few unaligned bytes more than 2 GiB into a buffer. */
sumac_status smc_buffer_zero(const smc_buffer *buffer);
sumac_status smc_span_zero(smc_span span);

/* `pattern_bytes` is a power of two up to SMC_MAX_PATTERN_BYTES that divides offset and size. */
sumac_status smc_span_fill(smc_span span, const void *pattern, size_t pattern_bytes);

/* Refuses spans that overlap. */
sumac_status smc_span_copy(smc_span to, const smc_buffer *from, size_t from_offset);

/* A write and a read on the given queue. The host memory must last until that is done. */
sumac_status smc_span_send(smc_span span, cl_command_queue queue, const void *source);
sumac_status smc_span_fetch(smc_span span, cl_command_queue queue, void *destination);

/* `source` may change at once. It takes a command for each SMC_MAX_PATTERN_BYTES or less. */
sumac_status smc_span_write_small(smc_span span, const void *source);

#endif
