/* The levels of multigrid. Its entry is smc_multigrid, in preconditioner.h. */
#ifndef SUMAC_SOLVE_MULTIGRID_H
#define SUMAC_SOLVE_MULTIGRID_H

#include "solve/multigrid_smoother.h"
#include "solve/multigrid_transfer.h"
#include "solve/preconditioner.h"

/* Two go to lower orders, and each of the others at least halves the nodes. */
enum { SMC_MAX_LEVELS = 36 };

typedef struct smc_level {
    smc_grid grid;
    smc_smoother smoother;
    sumac_vector *b, *x; /* NULL on the first level, where they are the caller's */
    /* To and from the next level: */
    smc_transfer_map map;
    smc_blocks coarse_matrix; /* P^T A P, emptied between set-ups */
    smc_device_blocks prolongator, restrictor;
} smc_level;

typedef struct smc_hierarchy {
    sumac_operator *op; /* borrowed */
    smc_cycle_target target;
    uint32_t level_count;
    smc_level levels[SMC_MAX_LEVELS];
    /* The last level is solved directly, unless nothing in it is strongly coupled. */
    bool has_bottom;
    smc_device_blocks bottom;
} smc_hierarchy;

/* The first level's. Release it after a failure too. */
sumac_status smc_grid_of_operator(sumac_operator *op, smc_grid *grid);

smc_cycle_target smc_cycle_target_of(const sumac_operator *op, const smc_solver_choices *choices);

/* Takes the operator's present values. The first call, or the first after the levels have been
 * released, also chooses the levels. */
sumac_status smc_hierarchy_set_up(smc_hierarchy *hierarchy);
void smc_hierarchy_release_levels(smc_hierarchy *hierarchy);

#endif
