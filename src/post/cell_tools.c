#include "post/cell_tools.h"

#include "base/memory.h"
#include "element/lumped_rule.h"

#include <math.h>

smc_stencil smc_value_stencil(const smc_finite_element *element, const double point[3])
{
    double weights[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
    smc_stencil stencil = {0};
    smc_finite_element_evaluate(element, point, weights, gradients);
    smc_round_nodal_values(weights, element->function_count);
    for (uint32_t a = 0; a < element->function_count; a++) {
        if (weights[a] == 0)
            continue;
        stencil.nodes[stencil.count] = (uint8_t)a;
        stencil.weights[stencil.count++] = weights[a];
    }
    return stencil;
}

void smc_slot_stencils(const smc_finite_element *element, const double point[3],
                       smc_stencil stencils[4])
{
    double weights[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
    smc_finite_element_evaluate(element, point, weights, gradients);
    stencils[0] = smc_value_stencil(element, point);
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t a = 0; a < element->function_count; a++)
            weights[a] = gradients[a][axis];
        stencils[1 + axis] = smc_stencil_of(weights, element->function_count);
    }
}

double smc_vertex_diameter(const double *coordinates, sumac_cell_type type, const uint32_t *nodes)
{
    double square = 0;
    for (uint32_t a = 1; a < smc_cell_of(type)->vertex_count; a++)
        for (uint32_t b = 0; b < a; b++) {
            const smc_vector3 edge = smc_difference(smc_node_position(coordinates, nodes[a]),
                                                    smc_node_position(coordinates, nodes[b]));
            square = SMC_MAX(square, smc_dot(edge, edge));
        }
    return sqrt(square);
}
