/* Finds cells that a large displacement turns inside out. Many materials stay finite there, and the
 * others give a NaN that does not say why. */
#ifndef SUMAC_ASSEMBLE_INVERSION_H
#define SUMAC_ASSEMBLE_INVERSION_H

#include "assemble/value_stages.h"

/* Plans the search, if the plan is a model's and its form that of a solid at finite strain. */
sumac_status smc_planner_watch_inversion(smc_planner *planner);

/* As sumac_plan_wait(), but an inverted cell is a failure too, and is named as such. */
sumac_status smc_plan_wait_upright(smc_form_plan *plan);

/* An iteration can fold a cell between the points at which the form is evaluated. This looks at
 * others, which are nearer to its corners. Waits, and fails with SUMAC_ERROR_INPUT. */
sumac_status smc_plan_look_closer(smc_form_plan *plan);

#endif
