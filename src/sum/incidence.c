#include "sum/incidence.h"

#include "base/builtins.h"
#include "base/parallel.h"
#include "device/host_memory.h"
#include "sum/grouping.h"

#include <inttypes.h>
#include <stdatomic.h>

enum { ITEMS_A_RANGE = 1 << 15, ROWS_A_RANGE = 1 << 14 };

typedef struct sorting {
    smc_incidence *incidence;
    const uint32_t *given_rows, *given_columns; /* the columns are NULL if they are the rows */
    const uint32_t *row_order, *column_order;
    bool needs_a_column; /* an item with none adds nothing */
    uint32_t *rows;      /* by item, in the schedule's order */
    uint32_t *visits;    /* by item; at first its lowest row */
    atomic_bool repeats_nodes;
} sorting;

static uint32_t scheduled(const uint32_t *order, uint32_t index)
{
    return index == SMC_SKIPPED ? SMC_SKIPPED : order[index];
}

static bool can_add(const sorting *job, size_t item)
{
    const size_t count = job->incidence->item_columns;
    for (size_t b = 0; job->needs_a_column && b < count; b++)
        if (job->given_columns[item * count + b] != SMC_SKIPPED)
            return true;
    return !job->needs_a_column;
}

static sumac_status order_rows(void *data, const smc_range *range)
{
    const sorting *const job = data;
    const size_t item_nodes = job->incidence->item_nodes;
    for (size_t item = range->begin; item < range->end; item++) {
        const bool adds = can_add(job, item);
        uint32_t lowest = SMC_SKIPPED;
        for (size_t k = item * item_nodes; k < (item + 1) * item_nodes; k++) {
            const uint32_t row = adds ? scheduled(job->row_order, job->given_rows[k]) : SMC_SKIPPED;
            job->rows[k] = row;
            lowest = SMC_MIN(lowest, row);
        }
        job->visits[item] = lowest;
    }
    return SUMAC_OK;
}

static sumac_status fill_visits(void *data, const smc_range *range)
{
    const sorting *const job = data;
    const smc_incidence *const incidence = job->incidence;
    const size_t item_nodes = incidence->item_nodes;
    const size_t own_columns = job->given_columns ? incidence->item_columns : 0;
    for (size_t visit = range->begin; visit < range->end; visit++) {
        const size_t ahead =
            incidence->items[SMC_MIN(visit + SMC_PREFETCH_DISTANCE, range->end - 1)];
        SMC_PREFETCH(job->rows + ahead * item_nodes);
        SMC_PREFETCH(job->visits + ahead);
        const uint32_t item = incidence->items[visit];
        job->visits[item] = (uint32_t)visit;
        for (size_t a = 0; a < item_nodes; a++)
            incidence->nodes[visit * item_nodes + a] = job->rows[item * item_nodes + a];
        for (size_t b = 0; b < own_columns; b++)
            incidence->columns[visit * own_columns + b] =
                scheduled(job->column_order, job->given_columns[item * own_columns + b]);
    }
    return SUMAC_OK;
}

static sumac_status sort_visits(sorting *job, uint32_t item_count, smc_error *error)
{
    smc_incidence *const incidence = job->incidence;
    const smc_keyed_items by_lowest_row = {item_count,  1,    incidence->row_count,
                                           job->visits, NULL, 0};
    SMC_CHECK(SMC_NEW_PAGES(error, incidence->items, item_count));
    SMC_CHECK(smc_group_by_key(&by_lowest_row, incidence->starts, incidence->items, error));
    const size_t count = incidence->item_count = incidence->starts[incidence->row_count];

    SMC_CHECK(SMC_NEW_PAGES(error, incidence->nodes, count * incidence->item_nodes));
    incidence->columns = incidence->nodes;
    if (job->given_columns)
        SMC_CHECK(SMC_NEW_PAGES(error, incidence->columns, count * incidence->item_columns));
    return smc_parallel_for(count, ITEMS_A_RANGE, fill_visits, job, error);
}

/* An item's touches of one row follow each other. */
static sumac_status find_repeats(void *data, const smc_range *range)
{
    sorting *const job = data;
    const smc_incidence *const incidence = job->incidence;
    bool repeats = false;
    for (size_t row = range->begin; row < range->end; row++)
        for (uint32_t touch = incidence->starts[row] + 1; touch < incidence->starts[row + 1];
             touch++)
            repeats |= smc_touch_visit(incidence, touch) == smc_touch_visit(incidence, touch - 1);
    if (repeats)
        atomic_store(&job->repeats_nodes, true);
    return SUMAC_OK;
}

/* Going through the items in their own order is what gives each touch its rank. */
static sumac_status list_touches(sorting *job, uint32_t item_count, smc_error *error)
{
    smc_incidence *const incidence = job->incidence;
    const smc_keyed_items by_row = {item_count, incidence->item_nodes, incidence->row_count,
                                    job->rows,  job->visits,           incidence->node_bits};
    SMC_CHECK(SMC_NEW_PAGES(error, incidence->touches,
                            (size_t)incidence->item_count * incidence->item_nodes));
    SMC_CHECK(smc_group_by_key(&by_row, incidence->starts, incidence->touches, error));
    SMC_CHECK(smc_parallel_for(incidence->row_count, ROWS_A_RANGE, find_repeats, job, error));
    incidence->repeats_nodes = atomic_load(&job->repeats_nodes);
    return SUMAC_OK;
}

static sumac_status create(sorting *job, uint64_t item_count, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    smc_incidence *const incidence = job->incidence;
    incidence->node_bits = smc_bits_for(incidence->item_nodes);
    const uint64_t limit = (uint64_t)(UINT32_MAX - 1) >> incidence->node_bits;
    if (item_count > limit)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "%" PRIu64 " cells of %" PRIu32
                        " nodes are too many; the limit is %" PRIu64,
                        item_count, incidence->item_nodes, limit);

    SMC_TRY(SMC_NEW_PAGES(error, job->visits, item_count));
    SMC_TRY(SMC_NEW_PAGES(error, job->rows, item_count * incidence->item_nodes));
    SMC_TRY(SMC_NEW_PAGES(error, incidence->starts, (size_t)incidence->row_count + 1));
    SMC_TRY(smc_parallel_for(item_count, ITEMS_A_RANGE, order_rows, job, error));
    SMC_TRY(sort_visits(job, (uint32_t)item_count, error));
    SMC_TRY(list_touches(job, (uint32_t)item_count, error));
done:
    free(job->visits);
    free(job->rows);
    if (status != SUMAC_OK)
        smc_incidence_release(incidence);
    return status;
}

sumac_status smc_incidence_create(uint32_t item_count, uint32_t item_nodes, const uint32_t *nodes,
                                  uint32_t row_count, const uint32_t *rows,
                                  smc_incidence *incidence, smc_error *error)
{
    sorting job = {.incidence = incidence, .given_rows = nodes, .row_order = rows};
    *incidence = (smc_incidence){.row_count = row_count,
                                 .column_count = row_count,
                                 .item_nodes = item_nodes,
                                 .item_columns = item_nodes};
    return create(&job, item_count, error);
}

sumac_status smc_incidence_from_batch(const smc_batch *batch, const smc_numbering *row_order,
                                      const smc_numbering *column_order, smc_incidence *incidence,
                                      smc_error *error)
{
    sorting job = {.incidence = incidence,
                   .given_rows = batch->rows,
                   .row_order = row_order->to_device,
                   .column_order = column_order->to_device};
    if (batch->adds_to_matrix && (batch->columns || column_order != row_order))
        job.given_columns = batch->columns ? batch->columns : batch->rows;
    job.needs_a_column = job.given_columns && !batch->adds_to_vector;
    *incidence = (smc_incidence){.row_count = row_order->node_count,
                                 .column_count = column_order->node_count,
                                 .item_nodes = batch->rows_each,
                                 .item_columns = batch->adds_to_matrix ? batch->columns_each : 0};
    return create(&job, batch->count, error);
}

void smc_incidence_release(smc_incidence *incidence)
{
    if (incidence->columns != incidence->nodes)
        free(incidence->columns);
    free(incidence->items);
    free(incidence->nodes);
    free(incidence->starts);
    free(incidence->touches);
    *incidence = (smc_incidence){0};
}
