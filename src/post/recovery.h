/* Recovers expressions at the points of a sampling. Each cell evaluates them at its own nodes, and
 * a point takes the mean over its cells, added in the mesh's order. Where a cell cannot, as on the
 * axis of a body of revolution or at a collapsed edge, it extrapolates from within. */
#ifndef SUMAC_POST_RECOVERY_H
#define SUMAC_POST_RECOVERY_H

#include "post/formulas.h"
#include "post/sampling.h"

/* Gives the means by point, and then by expression. With `is_at_points` the values are known only
 * at the plan's quadrature points, and are extrapolated from those. Release them with free(). */
sumac_status smc_recover(const smc_snapshot *snapshot, const smc_sampling *sampling,
                         const smc_expressions *values, bool is_at_points, double **means);

#endif
