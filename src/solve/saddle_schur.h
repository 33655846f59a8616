/* Approximates, from K's values alone, what eliminating some fields adds to another's block:
 * -C A^-1 B, where A is the block of those fields, and B and C couple them to it.
 *
 * Where A is a stiffness that is like a mass matrix, and where A is a mass it is like a Laplacian.
 * Cahouet and Chabard (1988) add the inverses of the two. Convection adds a third, as in
 * the least-squares commutator of Elman and others (2006). */
#ifndef SUMAC_SOLVE_SADDLE_SCHUR_H
#define SUMAC_SOLVE_SADDLE_SCHUR_H

#include "solve/saddle_blocks.h"

typedef struct smc_elimination {
    const smc_blocks *matrix; /* K */
    const smc_anatomy *anatomy;
    uint32_t field, eliminated; /* the latter has a bit for each field */
    const double *pivots;       /* by row of K: A's diagonal, or 0 to leave the row out */
    double rounding;            /* of K's values */
    smc_error *error;
} smc_elimination;

/* By row of the field: the diagonal of -C D^-1 B, where D has the pivots. */
void smc_schur_diagonal(const smc_elimination *job, double *diagonal);

/* A mass matrix of the field, in scalar rows, with the magnitudes of that diagonal. Release it
 * after a failure too, and the next likewise. */
sumac_status smc_schur_mass(const smc_elimination *job, const double *diagonal, smc_blocks *mass);

/* Its matrices have K's numbers for their columns, and stay zeroed where they are not needed. */
typedef struct smc_inertia {
    bool has_mass; /* a share of the pivots does not vanish on constants */
    /* -C W B, where W is the inverse of that share, or else of the pivots. */
    smc_blocks laplacian;
    smc_blocks convection; /* -C W N W B, where N is the skew part of A */
} smc_inertia;

sumac_status smc_schur_inertia(const smc_elimination *job, bool convects, smc_inertia *inertia);

#endif
