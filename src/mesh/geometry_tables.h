/* What the check of cells works out once for each type. */
#ifndef SUMAC_MESH_GEOMETRY_TABLES_H
#define SUMAC_MESH_GEOMETRY_TABLES_H

#include "mesh/jacobian.h"

enum { SMC_MAX_CONTROLS = (SMC_MAX_ORDER + 1) * (SMC_MAX_ORDER + 1) * (SMC_MAX_ORDER + 1) };

/* Everywhere in the cell, a tangent is a convex combination of its controls. */
typedef struct smc_tangent_controls {
    uint32_t count;
    smc_stencil stencils[SMC_MAX_CONTROLS];
} smc_tangent_controls;

typedef struct smc_block_check {
    const sumac_mesh *mesh;
    smc_scaled_mesh scaled;
    const smc_block *block;
    const smc_cell *cell;
    const uint32_t *degrees;
    double round_off;     /* the relative error of a coordinate, as it reaches a tangent */
    double highest_noise; /* bounds smc_density_noise() over all cells */
    smc_jacobian centre;
    smc_tangent_controls controls[3];
    smc_jacobian *samples; /* at the points of the density's terms */
    size_t sample_capacity;
} smc_block_check;

/* The caller sets `mesh` and `scaled`, and frees `samples` after the last type. */
sumac_status smc_block_check_prepare(smc_block_check *check, sumac_cell_type type,
                                     smc_error *error);

/* The density that round-off alone can give a flat cell, whose nodes are within `reach` of its
 * first one at `origin`. Each axis has its own scale, so that a thin cell is not taken for flat. */
double smc_density_noise(const smc_block_check *check, smc_vector3 origin, smc_vector3 reach);

#endif
