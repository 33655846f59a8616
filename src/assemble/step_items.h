/* The items that contribute to one step of a fused plan. */
#ifndef SUMAC_ASSEMBLE_STEP_ITEMS_H
#define SUMAC_ASSEMBLE_STEP_ITEMS_H

#include "assemble/regions.h"
#include "mesh/facets.h"

/* The items of a domain that are cells of one type, or exterior facets of such cells. */
typedef struct smc_item_run {
    const smc_regions *regions;
    const smc_facet_list *facets; /* NULL for cells */
    sumac_cell_type type;
    size_t begin, end;       /* among the domain's */
    smc_region_facts *facts; /* by region */
} smc_item_run;

typedef struct smc_step_items {
    uint32_t count;
    uint32_t *cells;
    uint32_t *tags; /* the region, above SMC_FACET_BITS for the local facet */
    bool lifts, by_region;
} smc_step_items;

/* The run of the type whose items start at `begin`, with no facts. */
smc_item_run smc_item_run_at(const smc_regions *regions, const smc_facet_list *facets,
                             sumac_cell_type type, size_t begin);
const uint32_t *smc_item_run_nodes(const smc_item_run *run, uint32_t cell);

/* Finds the facts of the regions that the run has. Free `facts` either way. */
sumac_status smc_item_run_study(smc_item_run *run, const smc_terms *terms,
                                smc_constants *constants);

/* Lists those that add to F, or else to K. Free `cells` and `tags` either way. */
sumac_status smc_step_items_list(const smc_item_run *run, bool is_vector, smc_step_items *items);

#endif
