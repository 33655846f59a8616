/* What follows from the coordinates: whether cells are sound, and their measure. */
#ifndef SUMAC_MESH_GEOMETRY_H
#define SUMAC_MESH_GEOMETRY_H

#include "mesh/mesh.h"

/* Fails, naming the first such cell, if one is flat or its Jacobian changes sign. A cell that is
 * reversed throughout is sound, and so is one collapsed by repeating a node. */
sumac_status smc_mesh_check_cells(const sumac_mesh *mesh);

#endif
