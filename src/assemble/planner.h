/* What is needed only while a plan is being made. */
#ifndef SUMAC_ASSEMBLE_PLANNER_H
#define SUMAC_ASSEMBLE_PLANNER_H

#include "assemble/binding.h"
#include "assemble/form_plan.h"

typedef struct smc_planner {
    smc_form_plan *plan;
    const sumac_problem *problem;
    smc_error *error;
    smc_binding binding;
    smc_exterior exterior; /* if the problem has not found it */
    /* All the cells of each type that the mesh has, in the order of the types. */
    uint32_t type_count;
    sumac_cell_type types[SMC_CELL_TYPES];
    smc_incidence incidences[SMC_CELL_TYPES];
    uint8_t *prescribed; /* by device node, or NULL */
    smc_target matrix, vector;
} smc_planner;

/* Uploads the plan's arrays of values at the nodes, and fills in `prescribed`. */
sumac_status smc_planner_upload_nodes(smc_planner *planner);

/* Adds the steps of one domain's integral to K's and F's. */
sumac_status smc_planner_add_integral(smc_planner *planner, smc_domain domain);

#endif
