/* Where the contributions to each row of blocks go, once its slaves have passed theirs on. */
#ifndef SUMAC_ASSEMBLE_TIED_ROWS_H
#define SUMAC_ASSEMBLE_TIED_ROWS_H

#include "assemble/planner.h"

/* A row that takes a share of another. Entry (i, j) of its matrix of weights is that of its
 * component j in the other's component i. Matrix 0 is the identity. */
typedef struct smc_share {
    uint32_t row, weights;
} smc_share;

/* A row whose components follow those of one other with weight 1 is only renumbered. Any other
 * stays, since the entries of slaves are overwritten in the end, and has shares besides. */
typedef struct smc_tied_rows {
    uint32_t size;         /* of a block */
    uint32_t *renumbered;  /* by row */
    uint32_t *first_share; /* by row, and one more */
    smc_share *shares;
    double *weights; /* 1 + the count of shares matrices, row by row */
    size_t share_count, share_capacity, weight_capacity;
} smc_tied_rows;

/* Release them after a failure too. */
sumac_status smc_tied_rows_create(const smc_planner *planner, smc_tied_rows *rows);
void smc_tied_rows_release(smc_tied_rows *rows);

#endif
