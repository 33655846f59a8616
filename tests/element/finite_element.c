/* Lagrange elements of every shape and order, including those that are no cell type. */
#include "element/finite_element.h"
#include "support/tap.h"

#include <math.h>

/* Of the full degree, and in a prism of that degree along the axis as well. */
static double polynomial(const smc_finite_element *element, const double p[3], double gradient[3])
{
    const uint32_t dimension = smc_cell_of(smc_shape_linear_type(element->shape))->dimension;
    const bool is_prism = element->shape == SMC_PRISM;
    const double slopes[3] = {0.3, dimension > 1 ? -0.2 : 0, dimension > 2 && !is_prism ? 0.1 : 0};
    const double n = element->order, rise = is_prism ? 0.25 : 0, height = 1 - rise * p[2];
    const double base = 0.5 + slopes[0] * p[0] + slopes[1] * p[1] + slopes[2] * p[2];
    const double value = pow(base * height, n);
    for (uint32_t d = 0; d < 3; d++)
        gradient[d] = value * n * (slopes[d] / base - (d == 2) * rise / height);
    return value;
}

static bool interpolates(const smc_finite_element *element)
{
    static const double inside[3] = {0.21, 0.13, 0.34};
    double values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3], slope[3], unused[3];
    double error = polynomial(element, inside, slope);
    smc_finite_element_evaluate(element, inside, values, gradients);
    for (uint32_t a = 0; a < element->function_count; a++) {
        double node[3];
        smc_finite_element_node(element, a, node);
        const double at_node = polynomial(element, node, unused);
        error -= values[a] * at_node;
        for (uint32_t d = 0; d < 3; d++)
            slope[d] -= gradients[a][d] * at_node;
    }
    return fabs(error) + fabs(slope[0]) + fabs(slope[1]) + fabs(slope[2]) < 1e-14;
}

static bool is_nodal(const smc_finite_element *element)
{
    bool holds = true;
    for (uint32_t b = 0; b < element->function_count; b++) {
        double node[3], values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
        smc_finite_element_node(element, b, node);
        smc_finite_element_evaluate(element, node, values, gradients);
        for (uint32_t a = 0; a < element->function_count; a++)
            holds &= values[a] == (a == b);
    }
    return holds;
}

int main(void)
{
    static const uint32_t counts[][SMC_MAX_ORDER + 1] = {
        [SMC_LINE] = {1, 2, 3, 4, 5},
        [SMC_TRIANGLE] = {1, 3, 6, 10, 15},
        [SMC_QUADRILATERAL] = {1, 4, 9, 16, 25},
        [SMC_TETRAHEDRON] = {1, 4, 10, 20, 35},
        [SMC_HEXAHEDRON] = {1, 8, 27, 64, 125},
        [SMC_PRISM] = {1, 6, 18, 40, 75},
    };
    smc_error error = {0};
    smc_finite_element element;
    for (smc_shape shape = SMC_LINE; shape <= SMC_PRISM; shape++)
        for (uint32_t order = 0; order <= SMC_MAX_ORDER; order++)
            tap_ok(smc_finite_element_lagrange(shape, order, &element, &error) == SUMAC_OK &&
                       element.function_count == counts[shape][order] && is_nodal(&element) &&
                       interpolates(&element),
                   "order %u on a %s", order, sumac_cell_type_name(smc_shape_linear_type(shape)));
    sumac_status status = smc_finite_element_lagrange(SMC_PRISM, 5, &element, &error);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, smc_error_message(&error), "order 5",
              "there is no higher order");
    status = smc_finite_element_lagrange(SMC_PYRAMID, 2, &element, &error);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, smc_error_message(&error), "pyramid5",
              "nor a quadratic pyramid");
    smc_error_release(&error);
    return tap_done();
}
