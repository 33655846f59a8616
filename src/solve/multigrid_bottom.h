/* The direct solve of multigrid's last level. */
#ifndef SUMAC_SOLVE_MULTIGRID_BOTTOM_H
#define SUMAC_SOLVE_MULTIGRID_BOTTOM_H

#include "solve/multigrid_smoother.h"

/* Uploads the dense inverse, or new values of it. If the matrix is singular, as a body's without
 * supports is, this still solves every system that has a solution. */
sumac_status smc_bottom_invert(const smc_cycle_target *target, const smc_blocks *matrix,
                               const smc_numbering *numbering, const smc_diagonal *diagonal,
                               smc_device_blocks *inverse);

#endif
