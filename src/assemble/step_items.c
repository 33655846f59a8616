#include "assemble/step_items.h"

#include "base/parallel.h"
#include "device/host_memory.h"
#include "form/kernel_source.h"

#include <stdatomic.h>

enum { GRAIN = 1 << 15 };

static uint32_t cell_of(const smc_item_run *run, size_t item)
{
    return run->facets ? run->facets->facets[item].cell : (uint32_t)item;
}

static const sumac_problem *problem_of(const smc_item_run *run)
{
    return run->regions->binding->problem;
}

smc_item_run smc_item_run_at(const smc_regions *regions, const smc_facet_list *facets,
                             sumac_cell_type type, size_t begin)
{
    smc_item_run run = {regions, facets, type, begin, begin, NULL};
    const smc_block *const block = &problem_of(&run)->mesh->blocks[type];
    if (!facets)
        run.end += block->count;
    while (facets && run.end < facets->count &&
           cell_of(&run, run.end) < block->first + block->count)
        run.end++;
    return run;
}

const uint32_t *smc_item_run_nodes(const smc_item_run *run, uint32_t cell)
{
    const smc_block *const block = &problem_of(run)->mesh->blocks[run->type];
    return block->nodes + (size_t)(cell - block->first) * smc_cell_of(run->type)->node_count;
}

sumac_status smc_item_run_study(smc_item_run *run, const smc_terms *terms, smc_constants *constants)
{
    uint32_t unknown = run->regions->count;
    SMC_CHECK(SMC_NEW(problem_of(run)->error, run->facts, unknown));
    for (size_t item = run->begin; unknown > 0 && item < run->end; item++) {
        const uint32_t region = smc_region_of(run->regions, item);
        if (run->facts[region].is_known)
            continue;
        SMC_CHECK(smc_region_study(run->regions, region, terms, cell_of(run, item), constants,
                                   &run->facts[region]));
        unknown--;
    }
    return SUMAC_OK;
}

/* The items are gone through twice: to count those of each range, and to list them. */
typedef struct listing {
    const smc_item_run *run;
    bool is_vector;
    smc_step_items *items;
    uint32_t *starts; /* by range; at first its count */
    atomic_bool lifts;
} listing;

static bool is_constrained(const smc_item_run *run, uint32_t cell)
{
    const uint8_t *const fixed = problem_of(run)->fixed;
    const uint32_t *const nodes = smc_item_run_nodes(run, cell);
    const uint32_t count = smc_cell_of(run->type)->node_count;
    uint8_t any = 0;
    for (uint32_t a = 0; a < count; a++)
        any |= fixed[nodes[a]];
    return any != 0;
}

static sumac_status list_range(void *data, const smc_range *range)
{
    listing *const job = data;
    const smc_item_run run = *job->run;
    const smc_step_items items = *job->items;
    const bool is_vector = job->is_vector, may_lift = is_vector && problem_of(&run)->fixed;
    uint32_t at = job->starts[range->begin / GRAIN];
    bool any_lifts = false;
    for (size_t item = run.begin + range->begin; item < run.begin + range->end; item++) {
        const uint32_t region = smc_region_of(run.regions, item), cell = cell_of(&run, item);
        const smc_region_facts facts = run.facts[region];
        const bool lifts = may_lift && facts.has_matrix && is_constrained(&run, cell);
        if (!(is_vector ? facts.has_load || lifts : facts.has_matrix))
            continue;
        if (items.tags) {
            items.cells[at] = cell;
            items.tags[at] =
                region << SMC_FACET_BITS | (run.facets ? run.facets->facets[item].local : 0);
        }
        any_lifts |= lifts;
        at++;
    }
    job->starts[range->begin / GRAIN] = at;
    if (any_lifts)
        atomic_store(&job->lifts, true);
    return SUMAC_OK;
}

/* Where the regions agree, no item need be looked at. */
static sumac_status count_ranges(listing *job, size_t count, smc_error *error)
{
    const smc_item_run *const run = job->run;
    const bool may_lift = job->is_vector && problem_of(run)->fixed;
    bool has_all = true, has_none = true;
    for (const smc_region_facts *own = run->facts; own < run->facts + run->regions->count; own++) {
        const bool adds = job->is_vector ? own->has_load : own->has_matrix;
        has_all &= adds || !own->is_known;
        has_none &= !adds && !(may_lift && own->has_matrix);
    }
    for (size_t first = 0; has_all && first < count; first += GRAIN)
        job->starts[first / GRAIN] = (uint32_t)SMC_MIN(GRAIN, count - first);
    return has_all || has_none ? SUMAC_OK : smc_parallel_for(count, GRAIN, list_range, job, error);
}

static bool spans_regions(const smc_step_items *items)
{
    for (uint32_t k = 1; k < items->count; k++)
        if (items->tags[k] >> SMC_FACET_BITS != items->tags[0] >> SMC_FACET_BITS)
            return true;
    return false;
}

sumac_status smc_step_items_list(const smc_item_run *run, bool is_vector, smc_step_items *items)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = problem_of(run)->error;
    const size_t count = run->end - run->begin, range_count = smc_divide_up(count, GRAIN);
    listing job = {.run = run, .is_vector = is_vector, .items = items};
    *items = (smc_step_items){0};
    SMC_TRY(SMC_NEW(error, job.starts, range_count));
    SMC_TRY(count_ranges(&job, count, error));
    for (size_t r = 0; r < range_count; r++) {
        const uint32_t own = job.starts[r];
        job.starts[r] = items->count;
        items->count += own;
    }
    if (items->count == 0)
        goto done;
    SMC_TRY(SMC_NEW_PAGES(error, items->cells, items->count));
    SMC_TRY(SMC_NEW_PAGES(error, items->tags, items->count));
    SMC_TRY(smc_parallel_for(count, GRAIN, list_range, &job, error));
    items->lifts = atomic_load(&job.lifts);
    items->by_region = run->regions->count > 1 && spans_regions(items);
done:
    free(job.starts);
    return status;
}
