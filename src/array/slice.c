/* Views of a part of an array. */
#include "array/array.h"

#include <inttypes.h>

/* Takes the range of dimension `d` into `part`, which has the earlier dimensions. */
static sumac_status take(const sumac_array *array, uint32_t d, int64_t begin, int64_t end,
                         int64_t step, sumac_array *part)
{
    const int64_t extent = (int64_t)array->extents[d];
    smc_error *const error = &array->context->error;
    if (step < 0)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "the step %" PRId64 " is negative", step);
    if (step == 0 && (begin < 0 || begin >= extent))
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "the index %" PRId64 " is outside the extent %" PRId64, begin, extent);
    if (step > 0 && (begin < 0 || begin > end || end > extent))
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%" PRId64 " up to %" PRId64 " is not a range within the extent %" PRId64,
                        begin, end, extent);
    part->offset += (uint64_t)begin * array->strides[d];
    if (step > 0) {
        const uint64_t count = begin < end ? (uint64_t)((end - begin - 1) / step) + 1 : 0;
        part->extents[part->rank] = count;
        part->strides[part->rank++] = array->strides[d] * (count > 1 ? (uint64_t)step : 1);
    }
    return SUMAC_OK;
}

sumac_status sumac_array_slice(const sumac_array *array, const int64_t *begins, const int64_t *ends,
                               const int64_t *steps, sumac_array **slice)
{
    if (slice)
        *slice = NULL;
    if (!array)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &array->context->error;
    SMC_CHECK_GIVEN(error, slice);
    sumac_array part = *array;
    part.rank = 0;
    for (uint32_t d = 0; d < array->rank; d++) {
        const sumac_status status =
            take(array, d, begins ? begins[d] : 0, ends ? ends[d] : (int64_t)array->extents[d],
                 steps ? steps[d] : 1, &part);
        if (status != SUMAC_OK) {
            smc_error_prefix(error, "%s: dimension %" PRIu32 " of '%s': ", __func__, d,
                             array->label);
            return status;
        }
    }
    /* An empty range may begin past the memory's end. */
    if (sumac_array_size(&part) == 0)
        part.offset = array->offset;
    return smc_array_share(&part, slice);
}
