/* The back-end of a form's plan that serves any fields, spaces and integrals. A stage for each
 * domain and type of cell stores element matrices and vectors, and a block sum adds them up. */
#ifndef SUMAC_ASSEMBLE_STAGED_H
#define SUMAC_ASSEMBLE_STAGED_H

#include "assemble/form_data.h"

typedef struct smc_staged smc_staged;

/* Gives the plan its `staged` and its pattern. Its data must have been uploaded. */
sumac_status smc_planner_add_stages(smc_planner *planner);

/* Accepts NULL. */
void smc_staged_destroy(smc_staged *staged);

/* Enqueues K and F, either of which may be NULL. */
sumac_status smc_staged_assemble(const smc_form_plan *plan, const sumac_matrix *matrix,
                                 const sumac_vector *vector);

#endif
