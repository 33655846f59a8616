/* The level of order 1 below an operator that has no matrix. Its matrix, P^T K P, is probed: K is
 * applied to sums of coarse functions that lie far enough apart to be told from each other. */
#ifndef SUMAC_SOLVE_MATRIX_FREE_COARSE_H
#define SUMAC_SOLVE_MATRIX_FREE_COARSE_H

#include "solve/multigrid.h"

/* Zeroed, it may be released. */
typedef struct smc_coarse_level {
    smc_device_blocks prolongator, restrictor;
    sumac_operator *op; /* with the matrix, and the near null space */
    sumac_vector *b, *x;
    uint32_t colour_count, *colours; /* by node; no row has two columns of one colour */
} smc_coarse_level;

/* Gives it all but the matrix's values. The operator's one field has a lower space. */
sumac_status smc_coarse_level_create(sumac_operator *fine, const smc_cycle_target *target,
                                     smc_coarse_level *level);
void smc_coarse_level_release(smc_coarse_level *level);

/* Takes the operator's present values, and overwrites two vectors of its space. */
sumac_status smc_coarse_level_probe(const smc_coarse_level *level, const sumac_operator *fine,
                                    sumac_vector *x, sumac_vector *y);

/* Gives the pattern, in which nodes are coupled if their functions meet in a cell. */
sumac_status smc_coarse_pattern_create(const sumac_operator *fine, const smc_blocks *prolongator,
                                       smc_pattern **pattern);

/* Gives the level its colours. */
sumac_status smc_coarse_pattern_colour(const smc_pattern *pattern, smc_coarse_level *level);

#endif
