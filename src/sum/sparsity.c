#include "sum/sparsity.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

enum { ROWS_A_RANGE = 2048, SHORT_ROW = 256 };

typedef struct column_list {
    uint32_t *columns;
    size_t count, capacity;
} column_list;

typedef struct search {
    const smc_incidence *incidences;
    size_t incidence_count;
    smc_axis row_axis, column_axis;
    uint64_t *row_starts;
    uint32_t *columns;
    column_list *lists;                 /* by range */
    uint32_t *seen_in[SMC_MAX_WORKERS]; /* by column: one more than the last row that had it */
} search;

static int compare_columns(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Rows are short and many: counting the smaller columns beats qsort, and never mispredicts. */
static void sort_columns(uint32_t *columns, size_t count)
{
    if (count > SHORT_ROW) {
        qsort(columns, count, sizeof *columns, compare_columns);
        return;
    }
    uint32_t unsorted[SHORT_ROW];
    memcpy(unsorted, columns, count * sizeof *columns);
    for (size_t k = 0; k < count; k++) {
        uint32_t smaller = 0;
        for (size_t other = 0; other < count; other++)
            smaller += unsorted[other] < unsorted[k];
        columns[smaller] = unsorted[k];
    }
}

static sumac_status add_neighbours(const smc_incidence *incidence, uint32_t row, uint32_t *seen_in,
                                   column_list *list, smc_error *error)
{
    const uint32_t begin = incidence->starts[row], end = incidence->starts[row + 1];
    const uint32_t item_columns = incidence->item_columns;
    size_t count = list->count;
    SMC_CHECK(SMC_RESERVE(error, list->columns, list->capacity,
                          count + (size_t)(end - begin) * item_columns));
    for (uint32_t touch = begin; touch < end; touch++) {
        const uint32_t *const columns =
            smc_visit_columns(incidence, smc_touch_visit(incidence, touch));
        for (uint32_t b = 0; b < item_columns; b++) {
            const uint32_t column = columns[b];
            if (column == SMC_SKIPPED)
                continue;
            list->columns[count] = column;
            count += seen_in[column] != row + 1;
            seen_in[column] = row + 1;
        }
    }
    list->count = count;
    return SUMAC_OK;
}

static void renumber(const uint32_t *numbers, uint32_t *columns, size_t count)
{
    for (size_t k = 0; k < count; k++)
        columns[k] = numbers[columns[k]];
}

/* Takes a row's columns from the schedule's numbering to the stored one, by way of the caller's. */
static void order_columns(smc_axis axis, uint32_t *columns, size_t count)
{
    if (!axis.order->is_identity)
        renumber(axis.order->to_file, columns, count);
    sort_columns(columns, count);
    if (!axis.stored->is_identity)
        renumber(axis.stored->to_device, columns, count);
}

static size_t stored_row(const search *job, size_t row)
{
    return smc_axis_is_permuted(job->row_axis) ? job->row_axis.order->to_file[row] : row;
}

static sumac_status find_rows(void *data, const smc_range *range)
{
    search *const job = data;
    column_list *const list = &job->lists[range->begin / ROWS_A_RANGE];
    uint32_t **const seen_in = &job->seen_in[range->worker];
    if (!*seen_in)
        SMC_CHECK(SMC_NEW(range->error, *seen_in, job->column_axis.order->node_count));
    SMC_CHECK(SMC_RESERVE(range->error, list->columns, list->capacity, ROWS_A_RANGE));
    for (size_t row = range->begin; row < range->end; row++) {
        const size_t start = list->count;
        for (size_t k = 0; k < job->incidence_count; k++)
            SMC_CHECK(
                add_neighbours(&job->incidences[k], (uint32_t)row, *seen_in, list, range->error));
        order_columns(job->column_axis, list->columns + start, list->count - start);
        job->row_starts[stored_row(job, row) + 1] = list->count - start;
    }
    return SUMAC_OK;
}

static sumac_status join_rows(void *data, const smc_range *range)
{
    const search *const job = data;
    const uint32_t *found = job->lists[range->begin / ROWS_A_RANGE].columns;
    for (size_t row = range->begin; row < range->end; row++) {
        const uint64_t *const start = &job->row_starts[stored_row(job, row)];
        memcpy(job->columns + start[0], found, (start[1] - start[0]) * sizeof *found);
        found += start[1] - start[0];
    }
    return SUMAC_OK;
}

sumac_status smc_sparsity_find(const smc_incidence *incidences, size_t count, smc_axis row_axis,
                               smc_axis column_axis, uint64_t **row_starts, uint32_t **columns,
                               smc_error *error)
{
    sumac_status status = SUMAC_OK;
    search job = {.incidences = incidences,
                  .incidence_count = count,
                  .row_axis = row_axis,
                  .column_axis = column_axis};
    const uint32_t row_count = row_axis.order->node_count;
    const size_t range_count = smc_divide_up(row_count, ROWS_A_RANGE);
    SMC_TRY(SMC_NEW(error, job.row_starts, (size_t)row_count + 1));
    SMC_TRY(SMC_NEW(error, job.lists, range_count));
    SMC_TRY(smc_parallel_for(row_count, ROWS_A_RANGE, find_rows, &job, error));
    for (size_t row = 0; row < row_count; row++)
        job.row_starts[row + 1] += job.row_starts[row];
    SMC_TRY(SMC_NEW(error, job.columns, job.row_starts[row_count]));
    SMC_TRY(smc_parallel_for(row_count, ROWS_A_RANGE, join_rows, &job, error));
    *row_starts = job.row_starts;
    *columns = job.columns;
done:
    for (size_t k = 0; job.lists && k < range_count; k++)
        free(job.lists[k].columns);
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++)
        free(job.seen_in[worker]);
    free(job.lists);
    if (status != SUMAC_OK) {
        free(job.row_starts);
        free(job.columns);
    }
    return status;
}
