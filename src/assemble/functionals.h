/* The functionals that a plan was asked for. Stages integrate them item by item, and an exact sum
 * adds the items, so that no order needs keeping. */
#ifndef SUMAC_ASSEMBLE_FUNCTIONALS_H
#define SUMAC_ASSEMBLE_FUNCTIONALS_H

#include "assemble/value_stages.h"
#include "linalg/vector.h"

typedef struct smc_planned_functional {
    const char *name; /* the form's */
    uint32_t value_count;
    smc_value_stages stages;
} smc_planned_functional;

/* Starts zeroed. */
typedef struct smc_functionals {
    size_t count;
    smc_planned_functional *list;
    smc_column_sums sums;
} smc_functionals;

sumac_status smc_planner_add_functionals(smc_planner *planner);
void smc_functionals_release(smc_functionals *functionals);

#endif
