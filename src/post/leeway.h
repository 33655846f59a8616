/* How far the true boundary may lie from a mesh that only approximates it. */
#ifndef SUMAC_POST_LEEWAY_H
#define SUMAC_POST_LEEWAY_H

#include "post/cell_tree.h"

/* A generous bound near one cell, from how the boundary turns there: 0 where it is flat, or has
 * only corners. `coordinates` are the tree's. */
sumac_status smc_leeway(const sumac_mesh *mesh, const double *coordinates,
                        const smc_cell_tree *tree, uint32_t cell, double *leeway);

#endif
