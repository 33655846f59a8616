#include "element/finite_element.h"

#include "element/basis.h"
#include "element/nodes.h"

#include <inttypes.h>

smc_finite_element smc_finite_element_of(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    return (smc_finite_element){SMC_LAGRANGE, cell->shape, cell->order, cell->node_count, type};
}

sumac_status smc_finite_element_lagrange(smc_shape shape, uint32_t order,
                                         smc_finite_element *element, smc_error *error)
{
    *element = (smc_finite_element){SMC_LAGRANGE, shape, 0, 1, SUMAC_CELL_POINT};
    /* A serendipity type has the same order as the full one, and fewer nodes. */
    for (sumac_cell_type type = SUMAC_CELL_LINE2; type <= SMC_LAST_CELL_TYPE; type++) {
        const smc_cell *const cell = smc_cell_of(type);
        if (cell->shape == shape && cell->order == order &&
            cell->node_count > element->function_count)
            *element = smc_finite_element_of(type);
    }
    if (shape == SMC_PRISM && order > 2 && order <= SMC_MAX_ORDER) {
        element->order = order;
        element->function_count = smc_node_count(shape, order);
    }
    if (element->order == order)
        return SUMAC_OK;
    return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                    "there is no field of order %" PRIu32 " on cells of the shape of %s", order,
                    smc_cell_of(smc_shape_linear_type(shape))->name);
}

void smc_finite_element_evaluate(const smc_finite_element *element, const double point[3],
                                 double *values, double (*gradients)[3])
{
    if (element->order > 2) {
        smc_basis_evaluate_high_order(element->shape, element->order, point, values, gradients);
    } else if (element->order > 0) {
        smc_basis_evaluate(element->type, point, values, gradients);
    } else {
        values[0] = 1;
        gradients[0][0] = gradients[0][1] = gradients[0][2] = 0;
    }
}

uint32_t smc_finite_element_weights(const smc_finite_element *element, uint32_t function,
                                    uint32_t weights[SMC_MAX_CELL_VERTICES])
{
    if (element->order > 0)
        return smc_node_weights(element->shape, element->order, function, weights);
    const uint32_t vertex_count = smc_cell_of(smc_shape_linear_type(element->shape))->vertex_count;
    for (uint32_t k = 0; k < SMC_MAX_CELL_VERTICES; k++)
        weights[k] = k < vertex_count;
    return vertex_count;
}

void smc_finite_element_node(const smc_finite_element *element, uint32_t function, double point[3])
{
    uint32_t weights[SMC_MAX_CELL_VERTICES];
    const uint32_t sum = smc_finite_element_weights(element, function, weights);
    point[0] = point[1] = point[2] = 0;
    for (uint32_t k = 0; k < SMC_MAX_CELL_VERTICES; k++) {
        double vertex[3] = {0};
        if (weights[k] > 0)
            smc_lattice_point(element->shape, k, vertex);
        for (uint32_t axis = 0; axis < 3; axis++)
            point[axis] += weights[k] * vertex[axis];
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        point[axis] /= sum;
}
