/* Chebyshev smoothing of one level, on D^-1 A, where D has the diagonal blocks. */
#ifndef SUMAC_SOLVE_MULTIGRID_SMOOTHER_H
#define SUMAC_SOLVE_MULTIGRID_SMOOTHER_H

#include "solve/multigrid_device.h"

/* Zeroed, it may be released. */
typedef struct smc_smoother {
    smc_device_blocks matrix;
    smc_buffer inverse_diagonal;
    sumac_vector *other; /* iterates go back and forth between this and the result */
    double radius;       /* an estimate, from below, of the largest eigenvalue of D^-1 A */
    uint32_t degree;
} smc_smoother;

/* Of the diagonal blocks, by node and row. An unknown that has no effect gets zeros. */
typedef struct smc_diagonal {
    double *inverse;
    double magnitude;    /* the geometric mean of the extremes */
    uint64_t first_zero; /* the lowest row in the file order with a zero; UINT64_MAX for none */
} smc_diagonal;

/* Fails at a value that is not finite. Free `inverse` in any case. */
sumac_status smc_diagonal_invert(const smc_blocks *matrix, const smc_numbering *numbering,
                                 smc_diagonal *diagonal, smc_error *error);

/* For the first values, or for new ones. */
sumac_status smc_smoother_prepare(smc_smoother *smoother, const smc_cycle_target *target,
                                  const smc_blocks *matrix, const smc_numbering *numbering,
                                  const smc_diagonal *diagonal);
void smc_smoother_release(smc_smoother *smoother);

/* Both enqueue. The first starts from zero. The iterate is in `*x`, which trades places with
 * `*spare` at each product. */
sumac_status smc_smooth_from_zero(const smc_smoother *smoother, const sumac_vector *b,
                                  sumac_vector **x, sumac_vector **spare);
sumac_status smc_smooth(const smc_smoother *smoother, const sumac_vector *b, sumac_vector **x,
                        sumac_vector **spare);

/* One column in no particular numbering. */
sumac_status smc_cycle_vector_create(const smc_cycle_target *target, const smc_numbering *numbering,
                                     sumac_vector **vector);

#endif
