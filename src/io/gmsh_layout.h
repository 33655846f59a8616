/* MSH 4 gives groups to entities, not to elements. To write a mesh, the elements of a dimension
 * that are in exactly the same groups become one entity. */
#ifndef SUMAC_IO_GMSH_LAYOUT_H
#define SUMAC_IO_GMSH_LAYOUT_H

#include "mesh/mesh.h"

#include <stddef.h>

/* A set of groups: `group`, added to the set `rest`. Set 0 is empty. */
typedef struct smc_gmsh_group_set {
    uint32_t rest, group, size;
    uint32_t latest_superset; /* the latest set whose `rest` is this one */
} smc_gmsh_group_set;

typedef struct smc_gmsh_piece {
    uint32_t set;
    double low[3], high[3];
} smc_gmsh_piece;

/* The entities of one dimension; piece i is written as entity i + 1. Starts zeroed. */
typedef struct smc_gmsh_layout {
    smc_gmsh_group_set *sets;
    size_t set_count, set_capacity;
    smc_gmsh_piece *pieces;
    size_t piece_count, piece_capacity;
    size_t first_link_piece; /* from here each link has two empty ones, its slave and its master */
    uint32_t *element_pieces;
    size_t element_count;
} smc_gmsh_layout;

/* Release the layout after a failure too. */
sumac_status smc_gmsh_lay_out(const sumac_mesh *mesh, uint32_t dimension, smc_gmsh_layout *layout);
void smc_gmsh_layout_release(smc_gmsh_layout *layout);

#endif
