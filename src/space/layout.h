/* Where an element's functions lie on a type of cell: which it shares, and how it places them. */
#ifndef SUMAC_SPACE_LAYOUT_H
#define SUMAC_SPACE_LAYOUT_H

#include "element/finite_element.h"
#include "mesh/entities.h"
#include "mesh/midpoints.h"

enum {
    SMC_MAX_SHARED_ENTITIES = 18, /* the edges and faces of a hexahedron */
    SMC_MAX_ENTITY_FUNCTIONS = (SMC_MAX_ORDER - 1) * (SMC_MAX_ORDER - 1),
    SMC_ORIENTATIONS = 64,
};

/* An edge or face that neighbours may share, and the functions inside it. */
typedef struct smc_shared_entity {
    uint32_t vertices; /* as a set of bits */
    smc_corners corners;
    uint32_t function_count;
    uint8_t functions[SMC_MAX_ENTITY_FUNCTIONS];
    /* Each function's place in an order on which all cells agree: nearest the lowest vertex first.
     */
    uint8_t ranks[SMC_ORIENTATIONS][SMC_MAX_ENTITY_FUNCTIONS];
} smc_shared_entity;

typedef struct smc_layout {
    uint32_t function_count;
    uint32_t mesh_nodes[SMC_MAX_CELL_NODES]; /* the cell's node at each function, or SMC_NO_INDEX */
    smc_blend blends[SMC_MAX_CELL_NODES];    /* each function's position, from the cell's nodes */
    uint32_t entity_count;
    smc_shared_entity entities[SMC_MAX_SHARED_ENTITIES];
    uint32_t private_count; /* the functions that are the cell's alone, and have no mesh node */
    uint8_t privates[SMC_MAX_CELL_NODES];
} smc_layout;

/* Fills a zeroed layout. A discontinuous element shares nothing, and uses no mesh node. */
void smc_layout_fill(smc_layout *layout, sumac_cell_type type, const smc_finite_element *element,
                     bool is_discontinuous);

/* The vertices of the edge, face or cell that a function lies inside, as a set of bits. */
uint32_t smc_function_vertices(const smc_finite_element *element, uint32_t function);

/* At most four vertices, given as a set of bits. */
smc_corners smc_corners_of_set(uint32_t vertices);

/* One bit for each pair of corners: whether the later has the lower node. */
static inline uint32_t smc_orientation(const uint32_t *nodes, smc_corners corners)
{
    uint32_t orientation = 0, bit = 0;
    for (uint32_t j = 1; j < SMC_MAX_ENTITY_VERTICES; j++)
        for (uint32_t i = 0; i < j; i++)
            orientation |= (uint32_t)(nodes[corners.places[j]] < nodes[corners.places[i]]) << bit++;
    return orientation;
}

#endif
