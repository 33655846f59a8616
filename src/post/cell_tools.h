/* What recovery, probes and files ask of one cell. */
#ifndef SUMAC_POST_CELL_TOOLS_H
#define SUMAC_POST_CELL_TOOLS_H

#include "element/finite_element.h"
#include "mesh/jacobian.h"

/* The functions that are not 0 at a point of the reference cell. At a node that is exactly one. */
smc_stencil smc_value_stencil(const smc_finite_element *element, const double point[3]);

/* That one, and then those of the three derivatives. */
void smc_slot_stencils(const smc_finite_element *element, const double point[3],
                       smc_stencil stencils[4]);

/* The greatest distance between two vertices. `coordinates` has x, y and z by node. */
double smc_vertex_diameter(const double *coordinates, sumac_cell_type type, const uint32_t *nodes);

static inline smc_vector3 smc_node_position(const double *coordinates, size_t node)
{
    return (smc_vector3){coordinates[3 * node], coordinates[3 * node + 1],
                         coordinates[3 * node + 2]};
}

#endif
