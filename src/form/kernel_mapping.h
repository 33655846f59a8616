/* The map from a reference cell into space at one point, as expressions. Products that are added
 * are fused here explicitly, since the device may not fuse by itself. */
#ifndef SUMAC_FORM_KERNEL_MAPPING_H
#define SUMAC_FORM_KERNEL_MAPPING_H

#include "form/graph.h"

typedef struct smc_mapping {
    smc_graph *graph;
    uint32_t axes;
    /* The Jacobian's inverse, or a surface's pseudo-inverse, is `adjugate` over `divisor`. It is
     * indexed by reference direction, then by axis, and is zero past their counts. */
    smc_expr adjugate[3][3], divisor;
} smc_mapping;

/* Takes the Jacobian by axis and then by direction, zero past their counts, and may overwrite it.
 * Gives the cell's measure for a unit of reference. */
smc_expr smc_map_cell(smc_graph *graph, smc_expr jacobian[3][3], uint32_t axes, uint32_t directions,
                      smc_mapping *mapping);

/* One component of a reference gradient, or of a reference normal, in space. */
smc_expr smc_push_forward(const smc_mapping *mapping, const smc_expr reference[3], uint32_t axis);

/* Fills the normal, which points outward in a reversed cell too, and gives the ratio of the facet's
 * measure to the cell's. */
smc_expr smc_map_facet(const smc_mapping *mapping, const smc_expr reference[3], smc_expr normal[3]);

/* The greatest distance between two vertices. */
smc_expr smc_diameter(smc_graph *graph, smc_expr (*vertices)[3], uint32_t count);

/* The sum over k of a[k] b[k * b_stride]. */
smc_expr smc_dot(smc_graph *graph, const smc_expr *a, const smc_expr *b, size_t b_stride,
                 size_t count);

#endif
