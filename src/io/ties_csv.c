/* A plan's resolved ties, as CSV. Master 0 stands for the constant 1. */
#include "io/results.h"

#include "assemble/ties.h"
#include "io/chunked.h"

#include <inttypes.h>

enum { SLAVES_A_CHUNK = 4096 };

static sumac_status format_slaves(const void *data, const smc_range *range, smc_chunk *chunk)
{
    const smc_equations *const slaves = data;
    for (size_t s = range->begin; s < range->end; s++) {
        const smc_equation *const own = &slaves->list[s];
        const smc_master *const masters = smc_masters_of(slaves, own);
        for (uint32_t k = 0; k < own->master_count; k++)
            smc_chunk_add(chunk, "%" PRIu32 ",%" PRIu32 ",%.17g\n", own->slave + 1,
                          masters[k].unknown + 1, masters[k].weight);
        smc_chunk_add(chunk, "%" PRIu32 ",0,%.17g\n", own->slave + 1, own->gap);
    }
    return SUMAC_OK;
}

sumac_status smc_write_ties_csv(smc_pending_file *file, const sumac_plan *plan, smc_error *error)
{
    const smc_equations *const slaves = smc_plan_slaves(plan);
    (void)fputs("slave,master,weight\n", file->stream);
    return smc_write_chunked(file, slaves->count, SLAVES_A_CHUNK, format_slaves, slaves, error);
}
