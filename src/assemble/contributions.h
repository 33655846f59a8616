/* What each item of a list adds to K and F, given the parameters that hold in its region. */
#ifndef SUMAC_ASSEMBLE_CONTRIBUTIONS_H
#define SUMAC_ASSEMBLE_CONTRIBUTIONS_H

#include "assemble/items.h"

/* Sets of fields, with a bit for each. */
typedef struct smc_contribution {
    uint32_t loads;                   /* those with a load */
    uint32_t columns[SMC_MAX_FIELDS]; /* by row field: those that it is coupled to */
} smc_contribution;

typedef struct smc_contributions {
    smc_contribution *kinds;
    size_t kind_count, kind_capacity;
    uint32_t *kind_of_item;
    uint32_t constrained_count;
    uint32_t *constrained; /* ascending items whose matrices have a prescribed column */
} smc_contributions;

/* Checks the parameters of each region, and drops the items that add nothing to what the plan
 * assembles. Release the result after a failure too. */
sumac_status smc_contributions_find(smc_planner *planner, const smc_rule_terms *terms,
                                    smc_items *items, smc_contributions *found);

/* Accepts a zeroed one. */
void smc_contributions_release(smc_contributions *found);

static inline bool smc_item_couples(const smc_contributions *found, uint32_t item,
                                    const smc_stage_block *block)
{
    const smc_contribution *const kind = &found->kinds[found->kind_of_item[item]];
    return kind->columns[block->row_field] >> block->column_field & 1;
}

#endif
