/* Points of a reference cell, as the stencils that kernels/form_data.cl applies to its nodes. */
#ifndef SUMAC_ASSEMBLE_CELL_SAMPLES_H
#define SUMAC_ASSEMBLE_CELL_SAMPLES_H

#include "assemble/plan.h"

typedef struct smc_samples {
    uint32_t count;
    uint32_t first_count; /* of those that are enough for a cell that is hardly distorted */
    smc_buffer stencils;
} smc_samples;

/* Where a moved cell is checked: its centre and nodes, and then the grid on which the host bounds
 * its density. */
sumac_status smc_samples_for_check(const sumac_plan *plan, sumac_cell_type type,
                                   smc_samples *samples);

/* The points of a rule. */
sumac_status smc_samples_of_rule(const sumac_plan *plan, sumac_cell_type type, uint32_t degree,
                                 smc_samples *samples);

#endif
