/* How a shape is split when its edges are halved. */
#ifndef SUMAC_ELEMENT_CHILDREN_H
#define SUMAC_ELEMENT_CHILDREN_H

#include "element/cell.h"

enum { SMC_MAX_CHILDREN = 8, SMC_DIAGONALS = 3 };

/* Each child's vertices, as points of the parent's lattice. They keep its orientation. */
typedef struct smc_children {
    uint32_t count;
    uint8_t vertices[SMC_MAX_CHILDREN][SMC_MAX_CELL_VERTICES];
} smc_children;

/* The children that have `child_shape`: the parent's own or, in a pyramid, the tetrahedron. Those
 * at the corners come first. A tetrahedron's other four surround one of three diagonals. */
smc_children smc_children_of(smc_shape shape, smc_shape child_shape, uint32_t diagonal);

/* The two lattice points of a tetrahedron that a diagonal joins. */
const uint8_t *smc_diagonal_ends(uint32_t diagonal);

#endif
