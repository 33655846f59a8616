#include "form/kernel_mapping.h"

smc_expr smc_dot(smc_graph *graph, const smc_expr *a, const smc_expr *b, size_t b_stride,
                 size_t count)
{
    smc_expr sum = SMC_ZERO;
    for (size_t k = 0; k < count; k++)
        sum = smc_fma(graph, a[k], b[k * b_stride], sum);
    return sum;
}

/* Fills the adjugate of a square matrix, and gives its determinant. */
static smc_expr invert(smc_graph *graph, smc_expr matrix[3][3], uint32_t size,
                       smc_expr adjugate[3][3])
{
    for (uint32_t k = size; k < 3; k++)
        for (uint32_t other = 0; other < 3; other++)
            matrix[k][other] = matrix[other][k] = k == other ? SMC_ONE : SMC_ZERO;
    for (uint32_t i = 0; i < size; i++)
        for (uint32_t j = 0; j < size; j++) {
            const smc_expr *const next = matrix[(j + 1) % 3], *const last = matrix[(j + 2) % 3];
            const smc_expr minus = smc_multiply(graph, next[(i + 2) % 3], last[(i + 1) % 3]);
            adjugate[i][j] =
                smc_fma(graph, next[(i + 1) % 3], last[(i + 2) % 3], smc_negate(graph, minus));
        }
    return smc_dot(graph, matrix[0], &adjugate[0][0], 3, size);
}

static smc_expr unary(smc_graph *graph, smc_operation operation, smc_expr operand)
{
    return smc_apply(graph, operation, operand, SMC_ZERO, SMC_ZERO);
}

smc_expr smc_map_cell(smc_graph *graph, smc_expr jacobian[3][3], uint32_t axes, uint32_t directions,
                      smc_mapping *mapping)
{
    *mapping = (smc_mapping){.graph = graph, .axes = axes};
    if (directions == axes) {
        mapping->divisor = invert(graph, jacobian, axes, mapping->adjugate);
        return unary(graph, SMC_OP_ABS, mapping->divisor);
    }

    smc_expr metric[3][3] = {{0}}, metric_adjugate[3][3] = {{0}};
    for (uint32_t k = 0; k < directions; k++) {
        const smc_expr tangent[3] = {jacobian[0][k], jacobian[1][k], jacobian[2][k]};
        for (uint32_t l = 0; l < directions; l++)
            metric[k][l] = smc_dot(graph, tangent, &jacobian[0][l], 3, 3);
    }
    mapping->divisor = invert(graph, metric, directions, metric_adjugate);
    for (uint32_t k = 0; k < directions; k++)
        for (uint32_t i = 0; i < axes; i++)
            mapping->adjugate[k][i] = smc_dot(graph, metric_adjugate[k], jacobian[i], 1, 3);
    return unary(graph, SMC_OP_SQRT, mapping->divisor);
}

smc_expr smc_push_forward(const smc_mapping *mapping, const smc_expr reference[3], uint32_t axis)
{
    smc_graph *const graph = mapping->graph;
    const smc_expr scaled = smc_dot(graph, reference, &mapping->adjugate[0][axis], 3, 3);
    return smc_multiply(graph, scaled, smc_divide(graph, SMC_ONE, mapping->divisor));
}

smc_expr smc_map_facet(const smc_mapping *mapping, const smc_expr reference[3], smc_expr normal[3])
{
    smc_graph *const graph = mapping->graph;
    smc_expr outward[3] = {0};
    for (uint32_t i = 0; i < mapping->axes; i++)
        outward[i] = smc_push_forward(mapping, reference, i);
    const smc_expr length = unary(graph, SMC_OP_SQRT, smc_dot(graph, outward, outward, 1, 3));
    for (uint32_t i = 0; i < mapping->axes; i++)
        normal[i] = smc_divide(graph, outward[i], length);
    return length;
}

smc_expr smc_diameter(smc_graph *graph, smc_expr (*vertices)[3], uint32_t count)
{
    smc_expr greatest = SMC_ZERO;
    for (uint32_t a = 1; a < count; a++)
        for (uint32_t b = 0; b < a; b++) {
            smc_expr edge[3];
            for (uint32_t i = 0; i < 3; i++)
                edge[i] = smc_subtract(graph, vertices[a][i], vertices[b][i]);
            const smc_expr square = smc_dot(graph, edge, edge, 1, 3);
            const smc_expr is_less = smc_apply(graph, SMC_OP_LESS, square, greatest, SMC_ZERO);
            greatest = a == 1 ? square : smc_apply(graph, SMC_OP_SELECT, is_less, greatest, square);
        }
    return unary(graph, SMC_OP_SQRT, greatest);
}
