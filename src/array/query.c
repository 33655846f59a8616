/* What an array tells of itself. */
#include "array/array.h"

#include <inttypes.h>
#include <sumac_cl.h>

void *sumac_array_data(const sumac_array *array)
{
    return array && array->host ? (char *)array->host + array->offset * smc_type_size(array->type)
                                : NULL;
}

sumac_status sumac_array_buffer(const sumac_array *array, cl_mem *buffer, int64_t *offset)
{
    if (!array)
        return SUMAC_ERROR_ARGUMENT;
    if (!array->buffer)
        return SMC_FAIL(&array->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: '%s' is on the host; its mirror has a buffer", __func__, array->label);
    if (buffer)
        *buffer = array->buffer->memory;
    if (offset)
        *offset = (int64_t)array->offset;
    return SUMAC_OK;
}

const char *sumac_array_label(const sumac_array *array)
{
    return array ? array->label : NULL;
}

sumac_type sumac_array_type(const sumac_array *array)
{
    return array ? array->type : SUMAC_FLOAT64;
}

int32_t sumac_array_rank(const sumac_array *array)
{
    return array ? (int32_t)array->rank : -1;
}

static bool has_dimension(const sumac_array *array, int32_t dimension)
{
    return dimension >= 0 && dimension < sumac_array_rank(array);
}

int64_t sumac_array_extent(const sumac_array *array, int32_t dimension)
{
    return has_dimension(array, dimension) ? (int64_t)array->extents[dimension] : -1;
}

int64_t sumac_array_stride(const sumac_array *array, int32_t dimension)
{
    return has_dimension(array, dimension) ? (int64_t)array->strides[dimension] : -1;
}

sumac_status smc_array_check(const sumac_array *array, sumac_context *context, const char *role,
                             sumac_type type, uint64_t count)
{
    smc_error *const error = &context->error;
    if (!array)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: the array is NULL", role);
    if (array->context != context)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: array '%s' belongs to another context",
                        role, array->label);
    if (array->type != type)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: array '%s' is of type %s, not %s", role,
                        array->label, smc_type_name(array->type), smc_type_name(type));
    if ((uint64_t)sumac_array_size(array) != count)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: array '%s' has %" PRId64 " elements, not %" PRIu64, role, array->label,
                        sumac_array_size(array), count);
    return SUMAC_OK;
}
