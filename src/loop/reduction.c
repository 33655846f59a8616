/* A loop's reductions, and the arrays that receive their results. */
#include "base/memory.h"
#include "loop/loop.h"

#include <inttypes.h>
#include <string.h>

/* The bits of each type's least and greatest values. */
static const struct {
    uint64_t least, greatest;
} limits[] = {
    [SUMAC_FLOAT64] = {UINT64_C(0xfff0000000000000), UINT64_C(0x7ff0000000000000)},
    [SUMAC_FLOAT32] = {0xff800000, 0x7f800000},
    [SUMAC_INT64] = {UINT64_C(1) << 63, INT64_MAX},
    [SUMAC_INT32] = {UINT64_C(1) << 31, INT32_MAX},
    [SUMAC_UINT64] = {0, UINT64_MAX},
    [SUMAC_UINT32] = {0, UINT32_MAX},
    [SUMAC_UINT8] = {0, UINT8_MAX},
};

void smc_reduction_release(smc_reduction *reduction)
{
    free(reduction->combine);
    for (int part = 0; part < SMC_RESULT_PARTS; part++) {
        sumac_array_destroy(reduction->own[part]);
        sumac_array_destroy(reduction->callers[part]);
    }
}

static sumac_status check_new(const sumac_loop *loop, const char *function, const char *name,
                              sumac_type type, int32_t width)
{
    SMC_CHECK(smc_loop_check_variable(loop, function, name, type));
    if (width < 1)
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the width of '%s' is %" PRId32 ", not at least 1", function, name,
                        width);
    int64_t values = width;
    for (size_t k = 0; k < loop->reduction_count; k++)
        values += loop->reductions[k].width;
    if (values > SMC_MAX_LOOP_VALUES)
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_UNSUPPORTED,
                        "%s: with '%s' the loop would reduce %" PRId64 " values; the most is %d",
                        function, name, values, SMC_MAX_LOOP_VALUES);
    return SUMAC_OK;
}

static sumac_status add(sumac_loop *loop, smc_reduction *added, const char *combine)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &loop->context->error;
    const int64_t width = added->width, most_indices = SUMAC_MAX_RANK;
    SMC_TRY(
        SMC_RESERVE(error, loop->reductions, loop->reduction_capacity, loop->reduction_count + 1));
    if (combine)
        SMC_TRY(smc_code_copy_text(error, combine, &added->combine));
    SMC_TRY(sumac_array_create(loop->context, "a loop's results", added->type, 1, &width,
                               SUMAC_ROW_MAJOR, &added->own[SMC_VALUES]));
    if (smc_reduction_has_location(added))
        SMC_TRY(sumac_array_create(loop->context, "a loop's results", SUMAC_INT64, 1, &most_indices,
                                   SUMAC_ROW_MAJOR, &added->own[SMC_LOCATION]));
    loop->reductions[loop->reduction_count++] = *added;
    loop->is_built = false;
done:
    if (status != SUMAC_OK)
        smc_reduction_release(added);
    return status;
}

sumac_status sumac_loop_add_reduction(sumac_loop *loop, const char *name, sumac_reduction reduction,
                                      sumac_type type, int32_t width)
{
    SMC_CHECK(check_new(loop, __func__, name, type, width));
    smc_reduction added = {
        .name = smc_name_of(name), .kind = reduction, .type = type, .width = (uint32_t)width};
    if ((uint32_t)reduction > SUMAC_REDUCE_MAX_LOCATION)
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_ARGUMENT, "%s: there is no reduction %d",
                        __func__, (int)reduction);
    if (smc_reduction_has_location(&added) && width > 1)
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: '%s' has a location, so its width must be 1", __func__, name);
    const bool is_min = reduction == SUMAC_REDUCE_MIN || reduction == SUMAC_REDUCE_MIN_LOCATION;
    for (int32_t k = 0; k < width && reduction != SUMAC_REDUCE_SUM; k++)
        added.identity[k] = is_min ? limits[type].greatest : limits[type].least;
    return add(loop, &added, NULL);
}

static uint64_t bits_of(const unsigned char *value, size_t bytes)
{
    union {
        uint8_t one;
        uint32_t four;
        uint64_t eight;
    } bits = {0};
    memcpy(&bits, value, bytes);
    return bytes == 1 ? bits.one : bytes == 4 ? bits.four : bits.eight;
}

sumac_status sumac_loop_add_operator(sumac_loop *loop, const char *name, const char *combine,
                                     sumac_type type, const void *identity, int32_t width)
{
    SMC_CHECK(check_new(loop, __func__, name, type, width));
    SMC_CHECK_GIVEN(&loop->context->error, combine);
    SMC_CHECK_GIVEN(&loop->context->error, identity);
    smc_reduction added = {.name = smc_name_of(name), .type = type, .width = (uint32_t)width};
    const size_t bytes = smc_type_size(type);
    for (size_t k = 0; k < added.width; k++)
        added.identity[k] = bits_of((const unsigned char *)identity + k * bytes, bytes);
    return add(loop, &added, combine);
}

static sumac_status find(const sumac_loop *loop, const char *function, const char *name,
                         bool needs_location, smc_reduction **found)
{
    if (!loop)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &loop->context->error;
    if (!name)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: name is NULL", function);
    for (size_t k = 0; k < loop->reduction_count; k++) {
        *found = &loop->reductions[k];
        if (strcmp((*found)->name.text, name) != 0)
            continue;
        if (needs_location && !smc_reduction_has_location(*found))
            return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: the reduction '%s' has no location",
                            function, name);
        return SUMAC_OK;
    }
    return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: the loop '%s' has no reduction '%s'",
                    function, smc_code_name(loop->code), name);
}

static sumac_status read_part(const sumac_loop *loop, const char *function, const char *name,
                              smc_result_part part, void *values, int64_t count)
{
    smc_reduction *reduction = NULL;
    SMC_CHECK(find(loop, function, name, part == SMC_LOCATION, &reduction));
    smc_error *const error = &loop->context->error;
    if (reduction->result_rank == 0)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: no run has left a result for '%s'",
                        function, name);
    const uint32_t needed = part == SMC_VALUES ? reduction->width : reduction->result_rank;
    if (!values || count != needed)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: '%s' needs room for exactly %" PRIu32 ", not %" PRId64, function, name,
                        needed, values ? count : 0);
    const sumac_array *const array = smc_reduction_result(reduction, part);
    uint64_t all[SMC_MAX_LOOP_VALUES];
    SMC_CHECK(sumac_array_read(array, all, sumac_array_size(array)));
    memcpy(values, all, needed * smc_type_size(array->type));
    return SUMAC_OK;
}

sumac_status sumac_loop_read(const sumac_loop *loop, const char *name, void *values, int64_t count)
{
    return read_part(loop, __func__, name, SMC_VALUES, values, count);
}

sumac_status sumac_loop_read_location(const sumac_loop *loop, const char *name, int64_t *indices,
                                      int64_t count)
{
    return read_part(loop, __func__, name, SMC_LOCATION, indices, count);
}

/* Why a kernel cannot leave a result in the array; NULL if it can. */
static const char *find_flaw(const sumac_loop *loop, const smc_reduction *reduction,
                             const sumac_array *array)
{
    if (!array->buffer)
        return "is on the host, not the device";
    if (array->rank > 1)
        return "has more than one dimension";
    if (array->buffer->flags & CL_MEM_READ_ONLY)
        return "is read-only";
    if (!smc_array_is_unaliased(array))
        return "has elements that share memory";
    for (size_t k = 0; k < loop->reduction_count; k++)
        for (int part = 0; part < SMC_RESULT_PARTS; part++) {
            const sumac_array *const other = loop->reductions[k].callers[part];
            if (&loop->reductions[k] != reduction && other && smc_arrays_may_overlap(array, other))
                return "overlaps another result";
        }
    return NULL;
}

static sumac_status check_result(const sumac_loop *loop, const smc_reduction *reduction,
                                 const sumac_array *array, const char *role, sumac_type type,
                                 uint64_t count)
{
    if (!array)
        return SUMAC_OK;
    SMC_CHECK(smc_array_check(array, loop->context, role, type, count));
    const char *const flaw = find_flaw(loop, reduction, array);
    if (flaw)
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_ARGUMENT, "%s: the array '%s' %s", role,
                        array->label, flaw);
    return SUMAC_OK;
}

sumac_status sumac_loop_set_result(sumac_loop *loop, const char *name, sumac_array *values,
                                   sumac_array *location)
{
    smc_reduction *reduction = NULL;
    SMC_CHECK(find(loop, __func__, name, location != NULL, &reduction));
    SMC_CHECK(check_result(loop, reduction, values, "sumac_loop_set_result: the values",
                           reduction->type, reduction->width));
    SMC_CHECK(check_result(loop, reduction, location, "sumac_loop_set_result: the location",
                           SUMAC_INT64, SMC_MAX(loop->rank, 1)));
    if (values && location && smc_arrays_may_overlap(values, location))
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the values overlap the location", __func__);
    sumac_array *const arrays[SMC_RESULT_PARTS] = {values, location};
    for (int part = 0; part < SMC_RESULT_PARTS; part++) {
        if (arrays[part] == reduction->callers[part])
            continue;
        sumac_array_destroy(reduction->callers[part]);
        reduction->callers[part] = arrays[part] ? smc_array_retain(arrays[part]) : NULL;
        reduction->result_rank = 0;
    }
    return SUMAC_OK;
}
