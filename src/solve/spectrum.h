/* Estimates of eigenvalues, and the polynomials that are fitted to them. The host's part uses only
 * correctly rounded operations, which LAPACK does not promise. */
#ifndef SUMAC_SOLVE_SPECTRUM_H
#define SUMAC_SOLVE_SPECTRUM_H

#include "solve/operator.h"

/* Of a symmetric tridiagonal matrix; beside[k] joins rows k and k + 1. */
double smc_largest_tridiagonal_eigenvalue(uint32_t size, const double *diagonal,
                                          const double *beside);

/* A number a little above the largest eigenvalue of D^-1 A, from a few steps of Lanczos's method,
 * or of the power method if A is unsymmetric. */
sumac_status smc_bound_spectrum(const sumac_operator *op, const sumac_vector *inverse_diagonal,
                                double *bound);

/* Step k, from 0, of Chebyshev's iteration for the eigenvalues of D^-1 A from `low` to `high`:
 *
 *     x[k + 1] = x[k] + momentum (x[k] - x[k - 1]) + gain D^-1 (b - A x[k])
 */
typedef struct smc_chebyshev_step {
    double momentum, gain;
} smc_chebyshev_step;

smc_chebyshev_step smc_chebyshev_step_of(double low, double high, uint32_t k);

#endif
