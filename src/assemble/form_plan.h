/* The plan of a problem: everything that assembling its form needs, on the device. */
#ifndef SUMAC_ASSEMBLE_FORM_PLAN_H
#define SUMAC_ASSEMBLE_FORM_PLAN_H

#include "assemble/plan.h"
#include "form/form.h"
#include "mesh/mesh.h"

/* One integral on one type of cell, or the constraints. */
typedef struct smc_step {
    smc_pass pass;
    smc_buffer settings, tables;
} smc_step;

/* The steps that make K or F, in the order of summation. */
typedef struct smc_steps {
    uint32_t count;
    bool overwrites;     /* the first step; else the values are zeroed before it */
    bool is_unsymmetric; /* some step so far */
    smc_step steps[SMC_DOMAINS * SMC_CELL_TYPES + 1];
} smc_steps;

/* Values at the nodes, in the device's numbering and in the order of ELEMENT_PARAMETERS. */
typedef enum smc_node_array {
    SMC_COORDINATES,
    SMC_STATE,
    SMC_NODAL_PARAMETERS,
    SMC_INCREMENTS, /* g - u where prescribed, else 0 */
    SMC_NODE_ARRAYS,
} smc_node_array;

typedef struct smc_form_plan {
    sumac_plan base;
    sumac_mesh *mesh;
    smc_buffer node_arrays[SMC_NODE_ARRAYS];
    smc_steps matrix, vector;
} smc_form_plan;

extern const smc_way smc_form_way;

#endif
