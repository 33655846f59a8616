/* Refuses a mesh that is too large to generate, before anything is allocated for it. */
#ifndef SUMAC_MESH_CAPACITY_H
#define SUMAC_MESH_CAPACITY_H

#include "mesh/mesh.h"

/* `counts` are of the elements of each type. The message continues a sentence about the mesh. */
sumac_status smc_check_capacity(const double counts[SMC_CELL_TYPES], uint32_t dimension,
                                smc_error *error);

#endif
