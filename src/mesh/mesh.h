/* A mesh, which never changes once built. Nodes are indexed by ascending input number. Cells are
 * indexed by type and then by their first place in the input, which is the order of summation. */
#ifndef SUMAC_MESH_MESH_H
#define SUMAC_MESH_MESH_H

#include "device/context.h"
#include "element/cell.h"

/* The elements of one type. */
typedef struct smc_block {
    uint32_t first; /* the index of its first element among those of its dimension */
    uint32_t count;
    uint32_t *nodes;  /* node indices, element by element */
    int64_t *numbers; /* the input's own numbers, for messages and files */
} smc_block;

typedef struct smc_group {
    char *name; /* "" if it has none */
    uint32_t dimension;
    int64_t tag;
    uint32_t count;
    uint32_t *members; /* ascending indices among the elements of its dimension */
} smc_group;

struct sumac_mesh {
    sumac_context *context;
    uint32_t references;
    char *name; /* the path, for messages */
    uint32_t dimension, space_dimension;
    uint32_t node_count, cell_count;
    int64_t unused_node_count;
    int64_t *node_numbers;
    double *coordinates; /* x, y, z; those past the space's dimension are alike at every node */
    /* Types of the mesh's dimension hold the cells; lower ones hold what groups refer to. */
    smc_block blocks[SMC_CELL_TYPES];
    uint32_t group_count;
    smc_group *groups;
};

/* Returns its argument; sumac_mesh_destroy() drops the reference. */
sumac_mesh *smc_mesh_retain(sumac_mesh *mesh);

/* The type of the element that has `index` among those of `dimension`. */
sumac_cell_type smc_mesh_element_type(const sumac_mesh *mesh, uint32_t dimension, uint32_t index);

#endif
