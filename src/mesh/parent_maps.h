/* Where refinement puts new nodes: on the map of the coarse cell that holds them. */
#ifndef SUMAC_MESH_PARENT_MAPS_H
#define SUMAC_MESH_PARENT_MAPS_H

#include "mesh/high_order.h"

typedef struct smc_parent_maps {
    const sumac_mesh *coarse;
    uint8_t *diagonals[SMC_CELL_TYPES];  /* by parent, for the caller to set in tetrahedra */
    smc_blend *lattices[SMC_CELL_TYPES]; /* by lattice point */
    smc_blend *children[SMC_CELL_TYPES]; /* of curved cells: by diagonal, child and its node */
    uint32_t child_counts[SMC_CELL_TYPES];
} smc_parent_maps;

/* Starts zeroed, and must be released either way. */
sumac_status smc_parent_maps_create(const sumac_mesh *coarse, smc_parent_maps *maps);
void smc_parent_maps_release(smc_parent_maps *maps);

/* The data of these are the maps. The first takes a coarse cell, and the others a fine one. */
smc_node_placer smc_place_lattice_point, smc_place_child_node;
smc_node_finder smc_find_child_node;

#endif
