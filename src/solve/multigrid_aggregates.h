/* Groups of strongly coupled nodes, each of which becomes a node of the next level. */
#ifndef SUMAC_SOLVE_MULTIGRID_AGGREGATES_H
#define SUMAC_SOLVE_MULTIGRID_AGGREGATES_H

#include "solve/multigrid_transfer.h"

#define SMC_NO_AGGREGATE UINT32_MAX

typedef struct smc_aggregates {
    uint32_t count;
    uint32_t *of_node; /* none for a node that is held, or that smoothing alone deals with */
    uint32_t *to_file; /* by aggregate: its place in an order that no numbering changes */
    uint8_t *grades;   /* by block of the matrix: 0 unless its row depends strongly on it */
} smc_aggregates;

/* Aggregates have two nodes or more, and are numbered as their first nodes are. Release them even
 * if this fails. */
sumac_status smc_aggregates_find(const smc_blocks *matrix, const smc_grid *grid,
                                 smc_aggregates *aggregates, smc_error *error);
void smc_aggregates_release(smc_aggregates *aggregates);

#endif
