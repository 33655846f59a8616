/* A view of elements in device or host memory. Slices and some mirrors share that memory. It may
 * be the caller's, so a kernel can count on no alignment beyond that of one element. */
#ifndef SUMAC_ARRAY_ARRAY_H
#define SUMAC_ARRAY_ARRAY_H

#include "device/buffer.h"

typedef struct smc_storage smc_storage;

struct sumac_array {
    sumac_context *context;
    uint32_t references;
    smc_storage *storage;
    const char *label;
    /* One of these is NULL. `offset` counts elements from the start of the other. */
    const smc_buffer *buffer;
    void *host;
    uint64_t offset;
    sumac_type type;
    uint32_t rank;
    uint64_t extents[SUMAC_MAX_RANK], strides[SUMAC_MAX_RANK];
};

/* Zeroed memory for the type, extents, strides and offset of `shape`, which are not checked.
 * Destroy the array even if this fails. */
sumac_status smc_array_allocate(sumac_context *context, const char *label, const sumac_array *shape,
                                bool is_on_device, sumac_array **array);

/* Another view of the same elements, whose shape and offset may then be narrowed. */
sumac_status smc_array_share(const sumac_array *array, sumac_array **view);

/* Returns its argument; sumac_array_destroy() drops the reference. */
sumac_array *smc_array_retain(sumac_array *array);

size_t smc_type_size(sumac_type type);

/* As OpenCL C spells it. */
const char *smc_type_name(sumac_type type);

/* Whether the elements follow each other in row-major order, with no gaps. */
bool smc_array_is_dense(const sumac_array *array);

/* The bytes of a device array, from its first element to its last. */
smc_span smc_array_span(const sumac_array *array);

/* False only if no element of one shares a byte with the other, on the device or the host. Arrays
 * that interleave, such as two columns of one table, are told apart. */
bool smc_arrays_may_overlap(const sumac_array *a, const sumac_array *b);

/* Whether each element has an address of its own, as an array that is written needs. Dimensions
 * that do not nest, each within one stride of the next, count as aliasing. */
bool smc_array_is_unaliased(const sumac_array *array);

/* Fails unless a caller's array is of this context and has `count` elements of `type`. `role`
 * starts the message, as in "the coordinates". */
sumac_status smc_array_check(const sumac_array *array, sumac_context *context, const char *role,
                             sumac_type type, uint64_t count);

#endif
