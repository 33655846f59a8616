/* A node of an element as a mean of the mesh's vertices. Elements that share the node give it the
 * same key, however they are turned or collapsed. */
#ifndef SUMAC_MESH_NODE_KEY_H
#define SUMAC_MESH_NODE_KEY_H

#include "mesh/mesh.h"

typedef struct smc_node_key {
    uint32_t vertices[SMC_MAX_CELL_VERTICES]; /* distinct and ascending, then SMC_NO_INDEX */
    uint8_t weights[SMC_MAX_CELL_VERTICES];   /* the least whole ones, then 0 */
} smc_node_key;

/* Reads only the vertices that have a weight. */
smc_node_key smc_node_key_of(const uint32_t *vertices,
                             const uint32_t weights[SMC_MAX_CELL_VERTICES]);

/* By vertices, and then from the lowest vertex away. For anything that starts with a key. */
int smc_compare_node_keys(const void *first, const void *second);

#endif
