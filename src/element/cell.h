/* Reference cells. Simplices have their corner at the origin and unit legs; the quadrilateral and
 * the hexahedron are [0, 1]^d; the prism is the triangle times [0, 1]; the pyramid has the base
 * [0, 1]^2 and its apex at (0, 0, 1). Nodes are in Gmsh's order. */
#ifndef SUMAC_ELEMENT_CELL_H
#define SUMAC_ELEMENT_CELL_H

#include <stdbool.h>
#include <sumac.h>

#define SMC_LAST_CELL_TYPE SUMAC_CELL_HEX125

enum {
    SMC_CELL_TYPES = SMC_LAST_CELL_TYPE + 1,
    SMC_MAX_ORDER = 4,
    SMC_MAX_CELL_NODES = 125,
    SMC_MAX_CELL_VERTICES = 8,
    SMC_MAX_CELL_FACETS = 6,
    SMC_MAX_FACET_NODES = 25,
    SMC_MAX_LATTICE_POINTS = 27, /* also the most nodes of a type of order 1 or 2 */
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

/* The cell's nodes on a facet, in the order of the facet's own type, which is returned. That order
 * runs anticlockwise as seen from outside. */
sumac_cell_type smc_cell_facet(sumac_cell_type type, uint32_t facet, uint32_t *nodes);

/* Where a node lies in the reference cell. */
void smc_cell_node(sumac_cell_type type, uint32_t node, double point[3]);

/* A vertex's three coordinates. */
const uint8_t *smc_shape_vertex(smc_shape shape, uint32_t vertex);

/* An edge's vertices. To be called on edges 0, 1, ... until it returns false. */
bool smc_shape_edge(smc_shape shape, uint32_t edge, uint32_t ends[2]);

/* A facet's shape and vertices. */
smc_shape smc_shape_facet(smc_shape shape, uint32_t facet, const uint8_t **vertices);

/* The first-order type of a shape. */
sumac_cell_type smc_shape_linear_type(smc_shape shape);

/* A shape's lattice is its vertices, then the middles of its edges, of its quadrilaterals and, in a
 * hexahedron, of the cell. The nodes of a type of order 1 or 2 are its first points. */
uint32_t smc_lattice_size(smc_shape shape);
void smc_lattice_point(smc_shape shape, uint32_t index, double point[3]);

/* The vertices that a lattice point is the mean of, as a set of bits. */
uint32_t smc_lattice_vertices(smc_shape shape, uint32_t index);

/* Maps [0, 1]^d onto the reference cell, and returns that map's Jacobian determinant. */
double smc_shape_from_cube(smc_shape shape, const double cube[3], double point[3]);

#endif
