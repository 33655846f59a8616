/* Reference cells. Simplices have their corner at the origin and unit legs; the quadrilateral and
 * the hexahedron are [0, 1]^d; the prism is the triangle times [0, 1]. Nodes are in Gmsh's order. */
#ifndef SUMAC_ELEMENT_CELL_H
#define SUMAC_ELEMENT_CELL_H

#include <stdbool.h>
#include <sumac.h>

enum {
    SMC_CELL_TYPES = SUMAC_CELL_PYRAMID5 + 1,
    SMC_MAX_CELL_NODES = 27,
    SMC_MAX_CELL_FACETS = 6,
};

typedef enum smc_shape {
    SMC_POINT,
    SMC_LINE,
    SMC_TRIANGLE,
    SMC_QUADRILATERAL,
    SMC_TETRAHEDRON,
    SMC_HEXAHEDRON,
    SMC_PRISM,
    SMC_PYRAMID,
} smc_shape;

typedef struct smc_cell {
    const char *name;
    smc_shape shape;
    uint32_t dimension, order;
    uint32_t node_count, vertex_count, facet_count; /* the vertices are the first nodes */
    bool is_simplex;
} smc_cell;

const smc_cell *smc_cell_of(sumac_cell_type type);

/* The cell's nodes on a facet, in the order of the facet's own type, which is returned. */
sumac_cell_type smc_cell_facet(sumac_cell_type type, uint32_t facet, uint32_t *nodes);

#endif
