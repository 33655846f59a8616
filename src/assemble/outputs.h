/* The outputs that a plan was asked for, which stages evaluate at its quadrature points. */
#ifndef SUMAC_ASSEMBLE_OUTPUTS_H
#define SUMAC_ASSEMBLE_OUTPUTS_H

#include "assemble/value_stages.h"

typedef struct smc_planned_output {
    const char *name; /* the form's */
    smc_tensor_shape shape;
    smc_value_stages stages;
} smc_planned_output;

/* Starts zeroed. */
typedef struct smc_outputs {
    size_t count;
    smc_planned_output *list;
    smc_buffer values; /* of the latest that was evaluated, by point */
    smc_data_kernel take;
} smc_outputs;

sumac_status smc_planner_add_outputs(smc_planner *planner);
void smc_outputs_release(smc_outputs *outputs);

#endif
