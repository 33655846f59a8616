/* The place in one cell, straight or curved, that is nearest to a point. */
#ifndef SUMAC_POST_NEAREST_H
#define SUMAC_POST_NEAREST_H

#include "element/cell.h"

typedef struct smc_nearest {
    double distance; /* infinite if none was found */
    double reference[3];
} smc_nearest;

/* `coordinates` has x, y and z for each of the mesh's nodes. The first is quick, and looks only for
 * the point itself or, from a surface or curve, for the foot of its normal. */
smc_nearest smc_nearest_within(sumac_cell_type type, const uint32_t *nodes,
                               const double *coordinates, const double point[3]);
smc_nearest smc_nearest_anywhere(sumac_cell_type type, const uint32_t *nodes,
                                 const double *coordinates, const double point[3]);

#endif
