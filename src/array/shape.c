#include "array/shape.h"

#include "base/memory.h"

#include <inttypes.h>

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [SUMAC_FLOAT64] = {"double", 8}, [SUMAC_FLOAT32] = {"float", 4}, [SUMAC_INT64] = {"long", 8},
    [SUMAC_INT32] = {"int", 4},      [SUMAC_UINT64] = {"ulong", 8},  [SUMAC_UINT32] = {"uint", 4},
    [SUMAC_UINT8] = {"uchar", 1},
};

size_t smc_type_size(sumac_type type)
{
    return types[type].size;
}

const char *smc_type_name(sumac_type type)
{
    return types[type].name;
}

static sumac_status check_kind(const smc_given_shape *shape, smc_error *error)
{
    if ((size_t)shape->type >= SMC_LENGTH(types))
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%d is not a type", (int)shape->type);
    if (shape->order != SUMAC_ROW_MAJOR && shape->order != SUMAC_COLUMN_MAJOR)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%d is not an order", (int)shape->order);
    if (shape->rank < 0 || shape->rank > SUMAC_MAX_RANK)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "the rank is %" PRId32 ", not from 0 to %d",
                        shape->rank, SUMAC_MAX_RANK);
    if (shape->rank > 0 && !shape->extents)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "extents is NULL");
    return SUMAC_OK;
}

sumac_status smc_shape_accept(const smc_given_shape *shape, sumac_array *array, smc_error *error)
{
    SMC_CHECK(check_kind(shape, error));
    array->type = shape->type;
    array->rank = (uint32_t)shape->rank;
    /* An empty dimension counts as 1, so that the strides of the others cannot overflow. */
    const int64_t limit = PTRDIFF_MAX / 2 / (int64_t)smc_type_size(shape->type);
    int64_t size = 1, reach = 1;
    for (int32_t d = 0; d < shape->rank; d++) {
        const int64_t extent = shape->extents[d], stride = shape->strides ? shape->strides[d] : 0;
        if (extent < 0 || stride < 0)
            return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                            "dimension %" PRId32 " has the negative %s %" PRId64, d,
                            extent < 0 ? "extent" : "stride", extent < 0 ? extent : stride);
        if (extent > limit / size || (extent > 1 && stride > (limit - reach) / (extent - 1)))
            return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "the size overflows at dimension %" PRId32,
                            d);
        size *= SMC_MAX(extent, 1);
        reach += SMC_MAX(extent - 1, 0) * stride;
        array->extents[d] = (uint64_t)extent;
        array->strides[d] = (uint64_t)stride;
    }
    if (!shape->strides)
        smc_shape_pack(array, shape->order);
    return SUMAC_OK;
}

void smc_shape_pack(sumac_array *array, sumac_order order)
{
    uint64_t stride = 1;
    for (uint32_t k = 0; k < array->rank; k++) {
        const uint32_t d = order == SUMAC_COLUMN_MAJOR ? k : array->rank - 1 - k;
        array->strides[d] = stride;
        stride *= SMC_MAX(array->extents[d], 1);
    }
}

int64_t sumac_array_size(const sumac_array *array)
{
    if (!array)
        return 0;
    uint64_t size = 1;
    for (uint32_t d = 0; d < array->rank; d++)
        size *= array->extents[d];
    return (int64_t)size;
}

uint64_t smc_shape_reach(const sumac_array *array)
{
    if (sumac_array_size(array) == 0)
        return 0;
    uint64_t reach = 1;
    for (uint32_t d = 0; d < array->rank; d++)
        reach += (array->extents[d] - 1) * array->strides[d];
    return reach;
}

smc_span smc_array_span(const sumac_array *array)
{
    const size_t size = smc_type_size(array->type);
    return (smc_span){array->buffer, array->offset * size, smc_shape_reach(array) * size};
}

uint32_t smc_shape_sort(const sumac_array *array, uint32_t dimensions[SUMAC_MAX_RANK])
{
    uint32_t count = 0;
    for (uint32_t d = 0; d < array->rank; d++) {
        if (array->extents[d] <= 1)
            continue;
        uint32_t place = count++;
        for (; place > 0 && array->strides[dimensions[place - 1]] > array->strides[d]; place--)
            dimensions[place] = dimensions[place - 1];
        dimensions[place] = d;
    }
    return count;
}

bool smc_array_is_dense(const sumac_array *array)
{
    sumac_array packed = *array;
    smc_shape_pack(&packed, SUMAC_ROW_MAJOR);
    for (uint32_t d = 0; d < array->rank; d++)
        if (array->extents[d] > 1 && array->strides[d] != packed.strides[d])
            return sumac_array_size(array) == 0;
    return true;
}

bool smc_array_is_unaliased(const sumac_array *array)
{
    uint32_t dimensions[SUMAC_MAX_RANK];
    const uint32_t count = smc_shape_sort(array, dimensions);
    uint64_t reach = 1;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t d = dimensions[k];
        if (array->strides[d] < reach)
            return sumac_array_size(array) == 0;
        reach += (array->extents[d] - 1) * array->strides[d];
    }
    return true;
}
