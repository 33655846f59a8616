/* A model's mass M and its shifted stiffness A = K + shift M, for vectors on the host. Those are in
 * the caller's numbering, and zero in the held rows. */
#ifndef SUMAC_SOLVE_MODES_PENCIL_H
#define SUMAC_SOLVE_MODES_PENCIL_H

#include "solve/model.h"

typedef struct smc_pencil {
    sumac_model *model;
    size_t size;
    size_t free_count, massive_count; /* of rows; the latter are free and have mass */
    uint8_t *is_held;
    double *masses, *stiffnesses; /* the diagonals of M and K */
    double typical;               /* of their ratios: near the highest eigenvalues */
    double shift;
    sumac_matrix *mass; /* NULL if the model has no matrix */
    sumac_vector *x, *y;
    int64_t solves;
} smc_pencil;

/* Leaves a shift of 0. Release it after a failure too. */
sumac_status smc_pencil_create(sumac_model *model, smc_pencil *pencil);
void smc_pencil_release(smc_pencil *pencil);
sumac_status smc_pencil_shift(smc_pencil *pencil, double shift);

/* y is M x, A x, or the solution of A y = x. It may be x. */
sumac_status smc_pencil_mass(const smc_pencil *pencil, const double *x, double *y);
sumac_status smc_pencil_stiffness(const smc_pencil *pencil, const double *x, double *y);
sumac_status smc_pencil_solve(smc_pencil *pencil, const double *x, double *y);

/* Columns of the pencil's size, with a value for each. */
typedef struct smc_eigenpairs {
    size_t count;
    double *vectors, *values;
} smc_eigenpairs;

static inline double smc_host_dot(const double *x, const double *y, size_t size)
{
    double sum = 0;
    for (size_t k = 0; k < size; k++)
        sum += x[k] * y[k];
    return sum;
}

/* Fills the pairs' vectors with those of the eigenvalues of A that lie nearest 0. */
sumac_status smc_lanczos_modes(smc_pencil *pencil, const smc_eigenpairs *pairs);

/* Replaces the vectors by the best that they span, orthonormal in M, and gives their eigenvalues of
 * A, ascending. */
sumac_status smc_rayleigh_ritz(const smc_pencil *pencil, const smc_eigenpairs *pairs);

#endif
