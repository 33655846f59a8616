/* The evenly spaced nodes of a shape, in Gmsh's order: the vertices, the inside of each edge and of
 * each face, then the inside of the cell. The inside of a face or cell is laid out as a smaller one
 * of the same shape. A serendipity type has the first nodes of the full one. */
#ifndef SUMAC_ELEMENT_NODES_H
#define SUMAC_ELEMENT_NODES_H

#include "element/cell.h"

/* A node's coordinates times the order. */
typedef struct smc_steps {
    int32_t along[3];
} smc_steps;

/* A pyramid's order is 1 in all of these. */
uint32_t smc_node_count(smc_shape shape, uint32_t order);
smc_steps smc_node_steps(smc_shape shape, uint32_t order, uint32_t node);

/* The node as a mean of the vertices, with the least whole weights; returns their sum. */
uint32_t smc_node_weights(smc_shape shape, uint32_t order, uint32_t node,
                          uint32_t weights[SMC_MAX_CELL_VERTICES]);

/* Divides out their common factor, and returns their sum. */
uint32_t smc_reduce_weights(uint32_t weights[SMC_MAX_CELL_VERTICES]);

#endif
