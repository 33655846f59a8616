/* A plan's history. It is the first of the parameters at the points, so assembling reads it as it
 * does those, and only accepting a step or the caller writes it. */
#ifndef SUMAC_ASSEMBLE_HISTORY_H
#define SUMAC_ASSEMBLE_HISTORY_H

#include "assemble/value_stages.h"

/* A zeroed one is that of a form with no history. */
typedef struct smc_history {
    smc_value_stages updates;
    /* The stages that gave the first values. They stay, since the plan's constants write to them.
     */
    smc_value_stages first;
    smc_buffer next; /* by point, the values that are not yet known to be finite */
    smc_data_kernel take;
} smc_history;

/* Gives the history its first values, and plans its updates. */
sumac_status smc_planner_add_history(smc_planner *planner);
void smc_history_release(smc_history *history);

/* Describes a history's columns as if they were a parameter's, or fails with a list of names. */
sumac_status smc_find_history(const smc_form_plan *plan, const char *name, smc_supply *columns);

#endif
