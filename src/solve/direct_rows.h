/* A matrix made ready for a factorisation that keeps its pivots on the diagonal. */
#ifndef SUMAC_SOLVE_DIRECT_ROWS_H
#define SUMAC_SOLVE_DIRECT_ROWS_H

#include "base/error.h"

#include <stdbool.h>

/* In the caller's numbering. Each row starts with its diagonal entry, and has no other zero. */
typedef struct smc_direct_rows {
    int size;
    int *starts, *columns;
    double *values;
} smc_direct_rows;

/* The entries must be few enough for an int. Release the rows after a failure too. */
sumac_status smc_direct_rows_create(const sumac_matrix *matrix, smc_direct_rows *rows);
void smc_direct_rows_release(smc_direct_rows *rows);

/* Finds the diagonal S that takes the units out of S A S: its diagonal entries are near 1, as is
 * the largest entry of a multiplier's row. False if the diagonal is too weak for that. */
bool smc_scale_by_diagonal(const smc_direct_rows *rows, double *scales);

/* For scaled rows. `places` has each one's place in the order of elimination. Moves a row with a
 * zero diagonal to behind a neighbour of its own, whose elimination fills that in. */
sumac_status smc_delay_zero_pivots(const smc_direct_rows *rows, int *places, smc_error *error);

#endif
