/* A view of elements in device or host memory. Slices and some mirrors share that memory. */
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

/* Returns its argument; sumac_array_destroy() drops the reference. */
sumac_array *smc_array_retain(sumac_array *array);

size_t smc_type_size(sumac_type type);

/* As OpenCL C spells it. */
const char *smc_type_name(sumac_type type);

/* Whether the elements follow each other in row-major order, with no gaps. */
bool smc_array_is_dense(const sumac_array *array);

/* The bytes of a device array, from its first element to its last. */
smc_span smc_array_span(const sumac_array *array);

/* Fails unless a caller's array is of this context and has `count` elements of `type`. `role`
 * starts the message, as in "the coordinates". */
sumac_status smc_array_check(const sumac_array *array, sumac_context *context, const char *role,
                             sumac_type type, uint64_t count);

#endif
