/* The check of moved cells, for a plan whose coordinates are parked. Each workset of its list takes
 * a run of the cells of each type, with a copy of their coordinates. */
#ifndef SUMAC_ASSEMBLE_CELL_WORKSETS_H
#define SUMAC_ASSEMBLE_CELL_WORKSETS_H

#include "assemble/form_cells.h"

/* As smc_plan_cut_passes(), with that list too if the plan needs it. */
sumac_status smc_planner_cut_fused(smc_planner *planner);

/* Follows a change in the coordinates. */
void smc_cell_worksets_refresh(const smc_form_plan *plan);

/* As smc_cells_check_run(), for all the cells. */
sumac_status smc_cell_worksets_check(const smc_form_plan *plan, bool records);

#endif
