#include "sum/incidence.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

enum { ITEMS_A_RANGE = 1 << 15 };

typedef struct sorting {
    smc_incidence *incidence;
    const uint32_t *nodes, *rows;
    uint32_t *visits; /* by item; at first its lowest row */
    atomic_bool repeats_nodes;
} sorting;

static sumac_status find_lowest_rows(void *data, const smc_range *range)
{
    sorting *const job = data;
    const uint32_t item_nodes = job->incidence->item_nodes;
    bool repeats = false;
    for (size_t item = range->begin; item < range->end; item++) {
        const uint32_t *const nodes = job->nodes + item * item_nodes;
        uint32_t lowest = UINT32_MAX;
        for (uint32_t a = 0; a < item_nodes; a++) {
            lowest = SMC_MIN(lowest, job->rows[nodes[a]]);
            for (uint32_t b = 0; b < a; b++)
                repeats |= nodes[a] == nodes[b];
        }
        job->visits[item] = lowest;
    }
    if (repeats)
        atomic_store(&job->repeats_nodes, true);
    return SUMAC_OK;
}

static sumac_status copy_rows(void *data, const smc_range *range)
{
    const sorting *const job = data;
    const smc_incidence *const incidence = job->incidence;
    const size_t item_nodes = incidence->item_nodes;
    for (size_t visit = range->begin; visit < range->end; visit++)
        for (size_t a = 0; a < item_nodes; a++)
            incidence->nodes[visit * item_nodes + a] =
                job->rows[job->nodes[incidence->items[visit] * item_nodes + a]];
    return SUMAC_OK;
}

/* Turns counts kept at [k + 1] into the start of each k, still kept at [k + 1]. Filling through
 * those cursors then leaves the start of each k at [k]. */
static void counts_to_cursors(uint32_t *counts, uint32_t length)
{
    uint32_t total = 0;
    for (size_t k = 1; k <= length; k++) {
        const uint32_t count = counts[k];
        counts[k] = total;
        total += count;
    }
}

static void sort_visits(smc_incidence *incidence, uint32_t *visits)
{
    uint32_t *const cursors = incidence->starts;
    for (uint32_t item = 0; item < incidence->item_count; item++)
        cursors[visits[item] + 1]++;
    counts_to_cursors(cursors, incidence->row_count);
    for (uint32_t item = 0; item < incidence->item_count; item++) {
        visits[item] = cursors[visits[item] + 1]++;
        incidence->items[visits[item]] = item;
    }
    memset(cursors, 0, ((size_t)incidence->row_count + 1) * sizeof *cursors);
}

/* Going through the items in their own order is what gives each touch its rank. */
static void list_touches(smc_incidence *incidence, const sorting *job)
{
    uint32_t *const cursors = incidence->starts;
    const uint32_t item_nodes = incidence->item_nodes;
    for (size_t k = 0; k < (size_t)incidence->item_count * item_nodes; k++)
        cursors[incidence->nodes[k] + 1]++;
    counts_to_cursors(cursors, incidence->row_count);
    const uint32_t *node = job->nodes;
    for (uint32_t item = 0; item < incidence->item_count; item++)
        for (uint32_t a = 0; a < item_nodes; a++)
            incidence->touches[cursors[job->rows[*node++] + 1]++] =
                job->visits[item] << incidence->node_bits | a;
}

sumac_status smc_incidence_create(uint32_t item_count, uint32_t item_nodes, const uint32_t *nodes,
                                  uint32_t row_count, const uint32_t *rows,
                                  smc_incidence *incidence, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    sorting job = {.incidence = incidence, .nodes = nodes, .rows = rows};
    *incidence =
        (smc_incidence){.row_count = row_count, .item_count = item_count, .item_nodes = item_nodes};
    while (1U << incidence->node_bits < item_nodes)
        incidence->node_bits++;
    if (item_count > UINT32_MAX >> incidence->node_bits)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "%" PRIu32 " cells of %" PRIu32
                        " nodes are too many; the limit is %" PRIu32,
                        item_count, item_nodes, UINT32_MAX >> incidence->node_bits);

    SMC_TRY(SMC_NEW(error, job.visits, item_count));
    SMC_TRY(SMC_NEW(error, incidence->items, item_count));
    SMC_TRY(SMC_NEW(error, incidence->nodes, (size_t)item_count * item_nodes));
    SMC_TRY(SMC_NEW(error, incidence->starts, (size_t)row_count + 1));
    SMC_TRY(SMC_NEW(error, incidence->touches, (size_t)item_count * item_nodes));
    SMC_TRY(smc_parallel_for(item_count, ITEMS_A_RANGE, find_lowest_rows, &job, error));
    incidence->repeats_nodes = atomic_load(&job.repeats_nodes);
    sort_visits(incidence, job.visits);
    SMC_TRY(smc_parallel_for(item_count, ITEMS_A_RANGE, copy_rows, &job, error));
    list_touches(incidence, &job);
done:
    free(job.visits);
    if (status != SUMAC_OK)
        smc_incidence_release(incidence);
    return status;
}

void smc_incidence_release(smc_incidence *incidence)
{
    free(incidence->items);
    free(incidence->nodes);
    free(incidence->starts);
    free(incidence->touches);
    *incidence = (smc_incidence){0};
}
