/* Whether two views may have a byte in common. */
#include "array/storage.h"

/* Bytes that follow each other. */
typedef struct interval {
    uint64_t first, length;
} interval;

/* Host memory, or else the buffer that sub-buffers and other wrappings lead to. */
static const void *host_of(const smc_storage *storage)
{
    return storage->host ? storage->host : storage->buffer.host;
}

static cl_mem root_of(const smc_storage *storage)
{
    return host_of(storage) ? NULL : storage->buffer.root;
}

/* Where the array's bytes fall modulo `period`: strides that are its multiples move nothing. */
static interval footprint(const sumac_array *array, uint64_t period)
{
    const uint64_t size = smc_type_size(array->type);
    const smc_storage *const storage = array->storage;
    const uint64_t origin =
        host_of(storage) ? (uintptr_t)host_of(storage) : storage->buffer.root_offset;
    interval bytes = {(origin + array->offset * size) % period, size};
    for (uint32_t d = 0; d < array->rank; d++)
        bytes.length += (array->extents[d] - 1) * (array->strides[d] * size % period);
    return bytes;
}

static bool are_apart(const sumac_array *a, const sumac_array *b, uint64_t period)
{
    const interval one = footprint(a, period), other = footprint(b, period);
    const interval low = one.first < other.first ? one : other;
    const interval high = one.first < other.first ? other : one;
    const uint64_t distance = high.first - low.first;
    return low.length <= distance && high.length <= period - distance;
}

static bool a_stride_parts(const sumac_array *a, const sumac_array *b)
{
    for (uint32_t d = 0; d < a->rank; d++)
        if (a->extents[d] > 1 && a->strides[d] > 0 &&
            are_apart(a, b, a->strides[d] * smc_type_size(a->type)))
            return true;
    return false;
}

bool smc_arrays_may_overlap(const sumac_array *a, const sumac_array *b)
{
    if (root_of(a->storage) != root_of(b->storage) || sumac_array_size(a) == 0 ||
        sumac_array_size(b) == 0)
        return false;
    return !are_apart(a, b, UINT64_MAX) && !a_stride_parts(a, b) && !a_stride_parts(b, a);
}
