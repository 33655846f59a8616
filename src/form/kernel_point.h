/* The geometry at one point of a rule, and a form's leaves in terms of it. */
#ifndef SUMAC_FORM_KERNEL_POINT_H
#define SUMAC_FORM_KERNEL_POINT_H

#include "form/kernel_emit.h"
#include "form/kernel_mapping.h"

typedef struct smc_point {
    smc_emitter *emitter;
    const smc_cell *cell;
    smc_expr coordinates[3], basis[SMC_MAX_CELL_NODES][SMC_SLOTS]; /* on the reference cell */
    smc_mapping mapping;
    smc_expr volume; /* the weight, times the cell's or the facet's measure there */
    smc_expr normal[3];
} smc_point;

/* Whether each shape function is a product of linear functions of one coordinate each. */
static inline bool smc_is_multilinear(const smc_cell *cell)
{
    return cell->order == 1 && (cell->shape == SMC_QUADRILATERAL || cell->shape == SMC_HEXAHEDRON);
}

/* Such a cell's node, with bit d set if its coordinate d is 1. */
uint32_t smc_corner_of(const smc_cell *cell, uint32_t node);

void smc_point_create(smc_emitter *emitter, const smc_table *table, smc_point *point);

/* Replaces position, normal, diameter, field and nodal parameters by their values at the point,
 * after smc_contract(). */
void smc_point_substitute(const smc_point *point, const smc_expr *roots, size_t count,
                          smc_expr *results);

#endif
