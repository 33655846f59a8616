#include "sum/ranks.h"

#include "base/memory.h"
#include "base/parallel.h"

enum { ROWS_A_RANGE = 2048 };

/* Counts each summation's contributions and, once they have room, stores them too. */
static void deal(smc_row_ranks *ranks, const smc_target *target, const smc_incidence *incidence,
                 bool stores)
{
    const uint32_t column_nodes = smc_column_nodes(target, incidence);
    const uint32_t end = incidence->starts[ranks->row + 1];
    for (uint32_t touch = incidence->starts[ranks->row]; touch < end; touch++) {
        const uint32_t visit = smc_touch_visit(incidence, touch);
        const uint32_t *const columns = smc_columns_of(target, incidence, visit);
        for (uint32_t b = 0; b < column_nodes; b++) {
            if (columns[b] == SMC_SKIPPED)
                continue;
            smc_summation *const sum = &ranks->summations[ranks->entry_of_column[columns[b]]];
            if (stores)
                sum->contributions[sum->length] = (smc_contribution){touch, b};
            sum->length++;
        }
    }
}

sumac_status smc_row_ranks_find(smc_row_ranks *ranks, const smc_target *target,
                                const smc_incidence *incidence, uint32_t row, smc_error *error)
{
    const size_t touch_count = incidence->starts[row + 1] - incidence->starts[row];
    ranks->row = row;
    ranks->count = 0;
    if (touch_count == 0)
        return SUMAC_OK;
    const uint32_t entry_count = smc_target_row_length(target, row);
    if (entry_count == 0)
        return SUMAC_OK;
    if (!ranks->entry_of_column)
        SMC_CHECK(
            SMC_NEW_SPARSE(error, ranks->entry_of_column, smc_column_count(target, incidence)));
    SMC_CHECK(SMC_RESERVE(error, ranks->summations, ranks->summation_capacity, entry_count));
    SMC_CHECK(SMC_RESERVE(error, ranks->contributions, ranks->contribution_capacity,
                          touch_count * smc_column_nodes(target, incidence)));

    for (uint32_t k = 0; k < entry_count; k++) {
        ranks->entry_of_column[smc_target_column(target, row, k)] = k;
        ranks->summations[k] = (smc_summation){.entry = k};
    }
    deal(ranks, target, incidence, false);
    smc_contribution *room = ranks->contributions;
    for (uint32_t k = 0; k < entry_count; k++) {
        ranks->summations[k].contributions = room;
        room += ranks->summations[k].length;
        ranks->summations[k].length = 0;
    }
    deal(ranks, target, incidence, true);
    for (uint32_t k = 0; k < entry_count; k++)
        if (ranks->summations[k].length > 0)
            ranks->summations[ranks->count++] = ranks->summations[k];
    return SUMAC_OK;
}

void smc_row_ranks_release(smc_row_ranks *ranks)
{
    free(ranks->summations);
    free(ranks->contributions);
    free(ranks->entry_of_column);
    *ranks = (smc_row_ranks){0};
}

typedef struct row_loop {
    const smc_target *target;
    const smc_incidence *incidence;
    smc_row_body *body;
    void *data;
    smc_row_ranks ranks[SMC_MAX_WORKERS];
} row_loop;

static sumac_status visit_rows(void *data, const smc_range *range)
{
    sumac_status status = SUMAC_OK;
    row_loop *const loop = data;
    /* A copy, so that workers do not write to one cache line. */
    smc_row_ranks ranks = loop->ranks[range->worker];
    for (size_t row = range->begin; row < range->end; row++) {
        SMC_TRY(
            smc_row_ranks_find(&ranks, loop->target, loop->incidence, (uint32_t)row, range->error));
        loop->body(loop->data, &ranks);
    }
done:
    loop->ranks[range->worker] = ranks;
    return status;
}

sumac_status smc_for_each_row(const smc_target *target, const smc_incidence *incidence,
                              smc_row_body *body, void *data, smc_error *error)
{
    row_loop loop = {.target = target, .incidence = incidence, .body = body, .data = data};
    const sumac_status status =
        smc_parallel_for(target->row_count, ROWS_A_RANGE, visit_rows, &loop, error);
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++)
        smc_row_ranks_release(&loop.ranks[worker]);
    return status;
}
