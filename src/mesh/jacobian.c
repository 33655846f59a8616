#include "mesh/jacobian.h"

#include "base/memory.h"
#include "element/basis.h"

#include <float.h>
#include <math.h>

smc_scaled_mesh smc_mesh_scaled(const sumac_mesh *mesh)
{
    double low[3], high[3], largest = DBL_MIN, scales[3] = {0};
    smc_mesh_bounds(mesh, low, high);
    for (uint32_t d = 0; d < 3; d++)
        if (d < mesh->space_dimension)
            largest = SMC_MAX(largest, SMC_MAX(high[d], -low[d]));
    int exponent = 0;
    (void)frexp(largest, &exponent);
    for (uint32_t d = 0; d < mesh->space_dimension; d++)
        scales[d] = ldexp(1, -exponent);
    return (smc_scaled_mesh){mesh->coordinates, {scales[0], scales[1], scales[2]}, exponent};
}

smc_stencil smc_stencil_of(const double *weights, uint32_t node_count)
{
    smc_stencil stencil = {0};
    for (uint32_t a = 1; a < node_count; a++) { /* the first offset is zero */
        if (weights[a] == 0)
            continue;
        stencil.nodes[stencil.count] = (uint8_t)a;
        stencil.weights[stencil.count++] = weights[a];
    }
    return stencil;
}

void smc_jacobian_at(sumac_cell_type type, const double point[3], smc_jacobian *jacobian)
{
    const uint32_t node_count = smc_cell_of(type)->node_count;
    double weights[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
    smc_basis_evaluate(type, point, weights, gradients);
    for (uint32_t d = 0; d < 3; d++) {
        for (uint32_t a = 0; a < node_count; a++)
            weights[a] = gradients[a][d];
        jacobian->tangents[d] = smc_stencil_of(weights, node_count);
    }
}

smc_vector3 smc_density_at(const smc_jacobian *jacobian, uint32_t dimension,
                           const smc_vector3 *offsets)
{
    smc_vector3 tangents[3];
    for (uint32_t d = 0; d < 3; d++)
        tangents[d] = smc_stencil_apply(&jacobian->tangents[d], offsets);
    return smc_density_of(tangents, dimension);
}

const uint32_t *smc_density_degrees(sumac_cell_type type)
{
    static const uint32_t degrees[SMC_CELL_TYPES][3] = {
        [SUMAC_CELL_LINE3] = {1},           [SUMAC_CELL_TRI6] = {2, 2},
        [SUMAC_CELL_QUAD4] = {1, 1},        [SUMAC_CELL_QUAD8] = {3, 3},
        [SUMAC_CELL_QUAD9] = {3, 3},        [SUMAC_CELL_TET10] = {3, 3, 3},
        [SUMAC_CELL_HEX8] = {2, 2, 2},      [SUMAC_CELL_HEX20] = {5, 5, 5},
        [SUMAC_CELL_HEX27] = {5, 5, 5},     [SUMAC_CELL_PRISM6] = {1, 1, 2},
        [SUMAC_CELL_PRISM15] = {4, 4, 5},   [SUMAC_CELL_PRISM18] = {4, 4, 5},
        [SUMAC_CELL_PYRAMID5] = {1, 1, 0},  [SUMAC_CELL_LINE4] = {2},
        [SUMAC_CELL_LINE5] = {3},           [SUMAC_CELL_TRI10] = {4, 4},
        [SUMAC_CELL_TRI15] = {6, 6},        [SUMAC_CELL_QUAD16] = {5, 5},
        [SUMAC_CELL_QUAD25] = {7, 7},       [SUMAC_CELL_TET20] = {6, 6, 6},
        [SUMAC_CELL_TET35] = {9, 9, 9},     [SUMAC_CELL_HEX64] = {8, 8, 8},
        [SUMAC_CELL_HEX125] = {11, 11, 11},
    };
    return degrees[type];
}
