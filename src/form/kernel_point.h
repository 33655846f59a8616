/* The geometry at one point of a rule, and a form's leaves in terms of it. Products that are added
 * are fused here explicitly, since the device may not fuse by itself. */
#ifndef SUMAC_FORM_KERNEL_POINT_H
#define SUMAC_FORM_KERNEL_POINT_H

#include "form/kernel_emit.h"

typedef struct smc_point {
    const smc_emitter *emitter;
    const smc_cell *cell;
    smc_expr basis[SMC_MAX_CELL_NODES][SMC_SLOTS]; /* on the reference cell */
    /* The Jacobian's inverse, or a surface's pseudo-inverse, is `adjugate` over `divisor`. It is
     * indexed by reference direction, then by axis, and is zero past their counts. */
    smc_expr adjugate[3][3], divisor;
    smc_expr volume; /* the weight, times the cell's or the facet's measure there */
    smc_expr normal[3];
} smc_point;

void smc_point_create(const smc_emitter *emitter, const smc_table *table, smc_point *point);

/* Replaces position, normal, field and nodal parameters by their values at the point. */
void smc_point_substitute(const smc_point *point, const smc_expr *roots, size_t count,
                          smc_expr *results);

/* The sum over k of a[k] b[k * b_stride]. */
smc_expr smc_dot(smc_graph *graph, const smc_expr *a, const smc_expr *b, size_t b_stride,
                 size_t count);

#endif
