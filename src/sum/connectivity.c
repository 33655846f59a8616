#include "sum/connectivity.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <inttypes.h>

enum { MAX_BLOCK_SIZE = 8, MAX_INDICES_EACH = 4096, INDICES_A_RANGE = 1 << 17 };

/* One less than 32 bits hold, since the highest number marks what is skipped. */
#define MAX_COUNT ((int64_t)SMC_SKIPPED - 1)

static sumac_status check_extent(smc_error *error, const char *name, int64_t count,
                                 int32_t block_size)
{
    if (count < 0)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "sumac_connectivity_create: %s is negative (%" PRId64 ")", name, count);
    if (count > MAX_COUNT / block_size)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "sumac_connectivity_create: %s is %" PRId64 " blocks of %" PRId32
                        ", but one device numbers at most %" PRId64 " unknowns",
                        name, count, block_size, MAX_COUNT);
    return SUMAC_OK;
}

sumac_status sumac_connectivity_create(sumac_context *context, int64_t row_count,
                                       int64_t column_count, int32_t block_size,
                                       sumac_connectivity **connectivity)
{
    if (connectivity)
        *connectivity = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &context->error;
    SMC_CHECK_GIVEN(error, connectivity);
    if (block_size < 1 || block_size > MAX_BLOCK_SIZE)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: block_size must be from 1 to %d, not %" PRId32, __func__,
                        MAX_BLOCK_SIZE, block_size);
    SMC_CHECK(check_extent(error, "row_count", row_count, block_size));
    SMC_CHECK(check_extent(error, "column_count", column_count, block_size));
    SMC_CHECK(SMC_NEW(error, *connectivity, 1));
    **connectivity = (sumac_connectivity){.context = smc_context_retain(context),
                                          .row_count = (uint32_t)row_count,
                                          .column_count = (uint32_t)column_count,
                                          .block_size = (uint32_t)block_size};
    return SUMAC_OK;
}

void sumac_connectivity_destroy(sumac_connectivity *connectivity)
{
    if (!connectivity)
        return;
    for (size_t k = 0; k < connectivity->batch_count; k++) {
        free(connectivity->batches[k].rows);
        free(connectivity->batches[k].columns);
    }
    free(connectivity->batches);
    sumac_context_destroy(connectivity->context);
    free(connectivity);
}

static sumac_status check_convention(const sumac_connectivity *connectivity, const char *function,
                                     int64_t choice, const char *choices)
{
    if (!connectivity)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &connectivity->context->error;
    if (choice != 0 && choice != 1)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s takes %s, not %" PRId64, function, choices,
                        choice);
    if (connectivity->batch_count > 0)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s must come before the first batch",
                        function);
    return SUMAC_OK;
}

sumac_status sumac_connectivity_set_index_base(sumac_connectivity *connectivity, int32_t base)
{
    SMC_CHECK(check_convention(connectivity, __func__, base, "0 or 1"));
    connectivity->index_base = (uint32_t)base;
    return SUMAC_OK;
}

sumac_status sumac_connectivity_set_value_order(sumac_connectivity *connectivity, sumac_order order)
{
    SMC_CHECK(check_convention(connectivity, __func__, (int32_t)order,
                               "SUMAC_ROW_MAJOR or SUMAC_COLUMN_MAJOR"));
    connectivity->is_column_major = order == SUMAC_COLUMN_MAJOR;
    return SUMAC_OK;
}

/* A batch as the caller gave it. */
typedef struct given_batch {
    const char *function;
    bool is_triplets;
    int64_t count, rows_each, columns_each;
    const int64_t *rows, *columns;
} given_batch;

typedef struct narrowing {
    const sumac_connectivity *connectivity;
    const given_batch *given;
    const char *side; /* "row" or "column" */
    size_t each;
    int64_t limit;
    const int64_t *from;
    uint32_t *to;
} narrowing;

/* Items are named as the caller counts them. */
static sumac_status refuse_index(const narrowing *job, size_t at, smc_error *error)
{
    const uint32_t base = job->connectivity->index_base;
    return SMC_FAIL(error, SUMAC_ERROR_INPUT,
                    "%s: batch %zu, %s %zu: %s index %" PRId64
                    " is out of range: there are %" PRId64 " %ss, counted from %" PRIu32,
                    job->given->function, job->connectivity->batch_count + base,
                    job->given->is_triplets ? "triplet" : "cell", at / job->each + base, job->side,
                    job->from[at], job->limit, job->side, base);
}

static sumac_status narrow_range(void *data, const smc_range *range)
{
    const narrowing *const job = data;
    const int64_t base = job->connectivity->index_base, beyond = base + job->limit;
    const int64_t *const from = job->from;
    uint32_t *const to = job->to;
    for (size_t at = range->begin, end = range->end; at < end; at++) {
        if (from[at] >= beyond)
            return refuse_index(job, at, range->error);
        to[at] = from[at] < base ? SMC_SKIPPED : (uint32_t)(from[at] - base);
    }
    return SUMAC_OK;
}

static sumac_status narrow(narrowing job, uint32_t **narrowed)
{
    smc_error *const error = &job.connectivity->context->error;
    const size_t count = (size_t)job.given->count * job.each;
    SMC_CHECK(SMC_NEW(error, *narrowed, count));
    job.to = *narrowed;
    return smc_parallel_for(count, INDICES_A_RANGE, narrow_range, &job, error);
}

static sumac_status check_shape(const given_batch *given, smc_error *error)
{
    const char *const items = given->is_triplets ? "triplets" : "cells";
    if (given->count < 0)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: the count of %s is negative (%" PRId64 ")", given->function, items,
                        given->count);
    if (given->count > MAX_COUNT)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "%s: %" PRId64 " %s are too many: a batch holds at most %" PRId64,
                        given->function, given->count, items, MAX_COUNT);
    if (given->rows_each < 1 || given->rows_each > MAX_INDICES_EACH || given->columns_each < 0 ||
        given->columns_each > MAX_INDICES_EACH)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: a cell has 1 to %d rows and 0 to %d columns, not %" PRId64
                        " and %" PRId64,
                        given->function, MAX_INDICES_EACH, MAX_INDICES_EACH, given->rows_each,
                        given->columns_each);
    if (!given->columns && given->count > 0 && given->columns_each != 0 &&
        given->columns_each != given->rows_each)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: columns is NULL, which means the rows again, but a cell has %" PRId64
                        " rows and %" PRId64 " columns",
                        given->function, given->rows_each, given->columns_each);
    if (!given->rows && given->count > 0)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: rows is NULL", given->function);
    return SUMAC_OK;
}

static sumac_status narrow_batch(const sumac_connectivity *connectivity, const given_batch *given,
                                 smc_batch *batch)
{
    narrowing job = {connectivity, given, "row", batch->rows_each, connectivity->row_count,
                     given->rows,  NULL};
    SMC_CHECK(narrow(job, &batch->rows));
    const bool are_rows = (!given->columns || given->columns == given->rows) &&
                          batch->columns_each == batch->rows_each;
    /* Rows that stand for columns must be checked as such if there are fewer of those. */
    if (!batch->adds_to_matrix || (are_rows && connectivity->column_count >= job.limit))
        return SUMAC_OK;
    job.side = "column";
    job.each = batch->columns_each;
    job.limit = connectivity->column_count;
    job.from = are_rows ? given->rows : given->columns;
    return narrow(job, &batch->columns);
}

static sumac_status add_batch(sumac_connectivity *connectivity, const given_batch *given)
{
    smc_error *const error = &connectivity->context->error;
    SMC_CHECK(check_shape(given, error));
    SMC_CHECK(SMC_RESERVE(error, connectivity->batches, connectivity->batch_capacity,
                          connectivity->batch_count + 1));
    smc_batch batch = {.count = (uint64_t)given->count,
                       .rows_each = (uint32_t)given->rows_each,
                       .columns_each = (uint32_t)given->columns_each,
                       .adds_to_matrix = given->columns_each > 0,
                       .adds_to_vector = given->columns_each == 0 || !given->is_triplets};
    smc_context_start_timer(connectivity->context, "connectivity");
    const sumac_status status = narrow_batch(connectivity, given, &batch);
    smc_context_stop_timer(connectivity->context);
    if (status == SUMAC_OK) {
        connectivity->batches[connectivity->batch_count++] = batch;
    } else {
        free(batch.rows);
        free(batch.columns);
    }
    return status;
}

sumac_status sumac_connectivity_add_cells(sumac_connectivity *connectivity, int64_t cell_count,
                                          int32_t rows_each, const int64_t *rows,
                                          int32_t columns_each, const int64_t *columns)
{
    if (!connectivity)
        return SUMAC_ERROR_ARGUMENT;
    const given_batch given = {__func__, false, cell_count, rows_each, columns_each, rows, columns};
    return add_batch(connectivity, &given);
}

sumac_status sumac_connectivity_add_triplets(sumac_connectivity *connectivity, int64_t count,
                                             const int64_t *rows, const int64_t *columns)
{
    if (!connectivity)
        return SUMAC_ERROR_ARGUMENT;
    const given_batch given = {__func__, true, count, 1, columns != NULL, rows, columns};
    return add_batch(connectivity, &given);
}
