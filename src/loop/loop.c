/* Making a loop, and saying what it runs over. */
#include "loop/loop.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

sumac_status sumac_loop_create(sumac_code *code, sumac_loop **loop)
{
    if (loop)
        *loop = NULL;
    if (!code)
        return SUMAC_ERROR_ARGUMENT;
    sumac_context *const context = smc_code_context(code);
    SMC_CHECK_GIVEN(&context->error, loop);
    SMC_CHECK(SMC_NEW(&context->error, *loop, 1));
    (*loop)->context = context;
    (*loop)->code = smc_code_retain(code);
    for (uint32_t d = 0; d < SUMAC_MAX_RANK; d++)
        (*loop)->index_names[d].text[0] = "ijklmno"[d];
    return SUMAC_OK;
}

void sumac_loop_destroy(sumac_loop *loop)
{
    if (!loop)
        return;
    for (size_t k = 0; k < loop->reduction_count; k++)
        smc_reduction_release(&loop->reductions[k]);
    free(loop->reductions);
    free(loop->scan_statements);
    smc_loop_program_release(&loop->program);
    smc_buffer_release(&loop->partials);
    sumac_code_destroy(loop->code);
    free(loop);
}

static sumac_status check_between(const sumac_loop *loop, const char *function, const char *what,
                                  int64_t value, int64_t least, int64_t greatest)
{
    if (!loop)
        return SUMAC_ERROR_ARGUMENT;
    if (value < least || value > greatest)
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: %s is %" PRId64 ", not from %" PRId64 " to %" PRId64, function, what,
                        value, least, greatest);
    return SUMAC_OK;
}

#define CHECK_BETWEEN(loop, value, least, greatest)                                                \
    SMC_CHECK(check_between((loop), __func__, #value, (value), (least), (greatest)))

sumac_status sumac_loop_set_precision(sumac_loop *loop, sumac_precision precision)
{
    CHECK_BETWEEN(loop, precision, SUMAC_PRECISION_DOUBLE, SUMAC_PRECISION_SINGLE);
    const smc_precision chosen = precision == SUMAC_PRECISION_SINGLE ? SMC_SINGLE : SMC_DOUBLE;
    loop->is_built &= loop->precision == chosen;
    loop->precision = chosen;
    return SUMAC_OK;
}

/* Indices and counts stay far enough from overflow that a kernel may step past them. */
static const int64_t largest_index = INT64_C(1) << 61;

sumac_status sumac_loop_set_range(sumac_loop *loop, int32_t rank, const int64_t *begins,
                                  const int64_t *ends)
{
    CHECK_BETWEEN(loop, rank, 1, SUMAC_MAX_RANK);
    SMC_CHECK_GIVEN(&loop->context->error, ends);
    int64_t firsts[SUMAC_MAX_RANK] = {0}, extents[SUMAC_MAX_RANK] = {0}, count = 1;
    for (int32_t d = 0; d < rank; d++) {
        firsts[d] = begins ? begins[d] : 0;
        SMC_CHECK(
            check_between(loop, __func__, "a beginning", firsts[d], -largest_index, largest_index));
        SMC_CHECK(check_between(loop, __func__, "an end", ends[d], firsts[d], largest_index));
        extents[d] = ends[d] - firsts[d];
        count = extents[d] && count > largest_index / extents[d] ? INT64_MAX : count * extents[d];
    }
    if (count > largest_index)
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the range has more than 2^61 indices", __func__);
    loop->is_built &= !loop->has_teams && loop->rank == (uint32_t)rank;
    loop->has_teams = false;
    loop->rank = (uint32_t)rank;
    loop->count = (uint64_t)count;
    memcpy(loop->begins, firsts, sizeof firsts);
    memcpy(loop->extents, extents, sizeof extents);
    return SUMAC_OK;
}

sumac_status sumac_loop_set_index_name(sumac_loop *loop, int32_t dimension, const char *name)
{
    CHECK_BETWEEN(loop, dimension, 0, SUMAC_MAX_RANK - 1);
    SMC_CHECK(smc_name_check(name, __func__, &loop->context->error));
    loop->is_built &= strcmp(loop->index_names[dimension].text, name) == 0;
    loop->index_names[dimension] = smc_name_of(name);
    return SUMAC_OK;
}

sumac_status sumac_loop_set_order(sumac_loop *loop, sumac_order order)
{
    CHECK_BETWEEN(loop, order, SUMAC_ROW_MAJOR, SUMAC_COLUMN_MAJOR);
    loop->is_built &= loop->has_order && loop->order == order;
    loop->has_order = true;
    loop->order = order;
    return SUMAC_OK;
}

sumac_status sumac_loop_set_group_size(sumac_loop *loop, int32_t group_size)
{
    CHECK_BETWEEN(loop, group_size, 0, INT32_MAX);
    const uint32_t size = (uint32_t)group_size;
    if (size & (size - 1))
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: %" PRIu32 " is not a power of two", __func__, size);
    loop->is_built &= loop->group_size == size;
    loop->group_size = size;
    return SUMAC_OK;
}

sumac_status sumac_loop_set_teams(sumac_loop *loop, int64_t league_size, int32_t team_size)
{
    CHECK_BETWEEN(loop, league_size, 0, largest_index);
    CHECK_BETWEEN(loop, team_size, 0, INT32_MAX);
    loop->is_built &= loop->has_teams && loop->team_size == (uint32_t)team_size;
    loop->has_teams = true;
    loop->team_size = (uint32_t)team_size;
    loop->rank = 1;
    loop->count = (uint64_t)league_size;
    return SUMAC_OK;
}

int32_t sumac_loop_team_size(const sumac_loop *loop)
{
    return loop ? (int32_t)loop->program.shape.group_size : 0;
}

static size_t find_scratch(const sumac_loop *loop, const char *name)
{
    size_t k = 0;
    while (k < loop->scratch_count && strcmp(loop->scratches[k].name.text, name) != 0)
        k++;
    return k;
}

sumac_status smc_loop_check_variable(const sumac_loop *loop, const char *function, const char *name,
                                     sumac_type type)
{
    SMC_CHECK(check_between(loop, function, "type", type, SUMAC_FLOAT64, SUMAC_UINT8));
    SMC_CHECK(smc_name_check(name, function, &loop->context->error));
    bool is_taken = find_scratch(loop, name) < loop->scratch_count;
    for (size_t k = 0; k < loop->reduction_count; k++)
        is_taken = is_taken || strcmp(loop->reductions[k].name.text, name) == 0;
    if (is_taken)
        return SMC_FAIL(&loop->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the loop already has a reduction or a scratch called '%s'", function,
                        name);
    return smc_device_require(loop->context, type == SUMAC_FLOAT64 ? SMC_DOUBLE : SMC_SINGLE);
}

sumac_status sumac_loop_set_scratch(sumac_loop *loop, const char *name, sumac_type type,
                                    int64_t count)
{
    CHECK_BETWEEN(loop, count, 0, INT32_MAX);
    CHECK_BETWEEN(loop, type, SUMAC_FLOAT64, SUMAC_UINT8);
    smc_error *const error = &loop->context->error;
    SMC_CHECK_GIVEN(error, name);
    const size_t k = find_scratch(loop, name);
    const bool is_new = k == loop->scratch_count;
    if (is_new)
        SMC_CHECK(smc_loop_check_variable(loop, __func__, name, type));
    if (k == SMC_MAX_SCRATCHES)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED, "%s: a loop has at most %d scratch arrays",
                        __func__, SMC_MAX_SCRATCHES);
    uint64_t bytes = (uint64_t)count * smc_type_size(type);
    for (size_t other = 0; other < loop->scratch_count; other++)
        if (other != k)
            bytes += loop->scratches[other].count * smc_type_size(loop->scratches[other].type);
    const smc_device *const device = loop->context->device;
    if (bytes > device->traits.local_bytes)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "%s: with '%s' a team needs %" PRIu64
                        " bytes of local memory, but '%s' has %" PRIu64,
                        __func__, name, bytes, device->name, device->traits.local_bytes);
    loop->is_built &= !is_new && loop->scratches[k].type == type;
    loop->scratches[k] = (smc_scratch){smc_name_of(name), type, (uint64_t)count};
    loop->scratch_count += is_new;
    return SUMAC_OK;
}

sumac_status sumac_loop_set_scan(sumac_loop *loop, sumac_scan scan, const char *statements)
{
    CHECK_BETWEEN(loop, scan, SUMAC_SCAN_EXCLUSIVE, SUMAC_SCAN_INCLUSIVE);
    SMC_CHECK_GIVEN(&loop->context->error, statements);
    char *copy = NULL;
    SMC_CHECK(smc_code_copy_text(&loop->context->error, statements, &copy));
    free(loop->scan_statements);
    loop->scan_statements = copy;
    loop->scan = scan;
    loop->is_built = false;
    return SUMAC_OK;
}
