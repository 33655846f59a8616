/* From the blocks that stages store to K and F. It holds the stored values, takes the prescribed
 * unknowns out of them, and sums them in the order of the sources and then of their items. */
#ifndef SUMAC_ASSEMBLE_BLOCK_SUM_H
#define SUMAC_ASSEMBLE_BLOCK_SUM_H

#include "assemble/contributions.h"

/* One stage. Its chosen items are the constrained ones. */
typedef struct smc_block_source {
    const smc_items *items;
    const smc_contributions *contributions;
    const smc_stage_layout *layout;
} smc_block_source;

typedef struct smc_block_sum smc_block_sum;

/* Gives the plan its pattern too, unless it assembles F alone. The sources are not kept. Destroy
 * the sum after a failure too. */
sumac_status smc_block_sum_create(smc_planner *planner, const smc_block_source *sources,
                                  size_t count, smc_block_sum **sum);

/* Accepts NULL. */
void smc_block_sum_destroy(smc_block_sum *sum);

/* Where a source is to store its values. */
smc_span smc_block_sum_matrices(const smc_block_sum *sum, size_t source);
smc_span smc_block_sum_vectors(const smc_block_sum *sum, size_t source);

/* These do not block. F uses up the stored vectors, and reads the constrained items' matrices. */
sumac_status smc_block_sum_matrix(const smc_block_sum *sum, smc_span matrix);
sumac_status smc_block_sum_vector(const smc_block_sum *sum, smc_span vector);

#endif
