/* An order of the nodes in which every run is compact in space. */
#ifndef SUMAC_MESH_ORDERING_H
#define SUMAC_MESH_ORDERING_H

#include "mesh/mesh.h"

/* Fills `order` with the node indices along a Hilbert curve. */
sumac_status smc_mesh_order_nodes(const sumac_mesh *mesh, uint32_t *order);

#endif
