/* One level of refinement, which halves every edge. */
#ifndef SUMAC_MESH_REFINE_LEVEL_H
#define SUMAC_MESH_REFINE_LEVEL_H

#include "mesh/mesh.h"

/* Fills `fine`, which is new and empty. After a failure it can only be destroyed. */
sumac_status smc_refine_level(const sumac_mesh *coarse, sumac_mesh *fine);

/* Replaces the numbers of elements, by type, with those of the next level. */
void smc_count_children(double counts[SMC_CELL_TYPES]);

#endif
