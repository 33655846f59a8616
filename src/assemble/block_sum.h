/* From the blocks that stages store to K and F. It holds the stored values, takes the prescribed
 * unknowns out of them, and sums them in the order of the sources and then of their items. */
#ifndef SUMAC_ASSEMBLE_BLOCK_SUM_H
#define SUMAC_ASSEMBLE_BLOCK_SUM_H

#include "assemble/contributions.h"
#include "assemble/tied_rows.h"

/* One stage. Its chosen items are the constrained ones. */
typedef struct smc_block_source {
    const smc_items *items;
    const smc_contributions *contributions;
    const smc_stage_layout *layout;
} smc_block_source;

typedef struct smc_block_sum smc_block_sum;

typedef struct smc_block_request {
    const smc_planner *planner;
    const smc_block_source *sources; /* they are not kept */
    size_t count;
    const smc_tied_rows *tied; /* NULL if there are no ties */
    /* For the sum of one workset, which leaves F's prescribed rows to its caller. */
    const smc_workset *workset;
    const smc_target *matrix; /* its part of K, if that has prescribed rows */
} smc_block_request;

/* The sum of the whole gives the plan its pattern too, unless it assembles F alone. Destroy the sum
 * after a failure too. */
sumac_status smc_block_sum_create(const smc_block_request *request, smc_block_sum **sum);

/* Gives the plan that pattern alone. */
sumac_status smc_block_sum_find_pattern(const smc_block_request *request);

/* Accepts NULL. */
void smc_block_sum_destroy(smc_block_sum *sum);

/* Where a source is to store its values. */
smc_span smc_block_sum_matrices(const smc_block_sum *sum, size_t source);
smc_span smc_block_sum_vectors(const smc_block_sum *sum, size_t source);

/* These do not block. F uses up the stored vectors, and reads the constrained items' matrices. */
sumac_status smc_block_sum_matrix(const smc_block_sum *sum, smc_span matrix);
sumac_status smc_block_sum_vector(const smc_block_sum *sum, smc_span vector);

#endif
