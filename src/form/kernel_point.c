#include "form/kernel_point.h"

#include "form/transform.h"

smc_expr smc_dot(smc_graph *graph, const smc_expr *a, const smc_expr *b, size_t b_stride,
                 size_t count)
{
    smc_expr sum = SMC_ZERO;
    for (size_t k = 0; k < count; k++)
        sum = smc_fma(graph, a[k], b[k * b_stride], sum);
    return sum;
}

/* One slot, on the reference cell, of the function with one of the inputs as its nodal values.
 * Derivatives take differences from the first node, which lose nothing far from the origin. */
static smc_expr interpolate(const smc_point *point, uint32_t input, uint32_t slot)
{
    smc_graph *const graph = point->emitter->graph;
    const uint32_t node_inputs = point->emitter->source->node_inputs;
    const smc_expr base = slot > 0 ? smc_leaf_of(graph, SMC_LEAF_INPUT, input) : SMC_ZERO;
    smc_expr sum = SMC_ZERO;
    for (uint32_t a = slot > 0; a < point->cell->node_count; a++) {
        const smc_expr value = smc_leaf_of(graph, SMC_LEAF_INPUT, a * node_inputs + input);
        sum = smc_fma(graph, point->basis[a][slot], smc_subtract(graph, value, base), sum);
    }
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

/* Fills the adjugate and the divisor, and gives the cell's measure for a unit of reference. */
static smc_expr map_cell(smc_point *point)
{
    smc_graph *const graph = point->emitter->graph;
    const uint32_t axes = point->emitter->request->dimension, directions = point->cell->dimension;
    smc_expr jacobian[3][3] = {{0}};
    for (uint32_t i = 0; i < axes; i++)
        for (uint32_t k = 0; k < directions; k++)
            jacobian[i][k] = interpolate(point, i, 1 + k);
    if (directions == axes) {
        point->divisor = invert(graph, jacobian, axes, point->adjugate);
        return unary(graph, SMC_OP_ABS, point->divisor);
    }

    smc_expr metric[3][3] = {{0}}, metric_adjugate[3][3] = {{0}};
    for (uint32_t k = 0; k < directions; k++) {
        const smc_expr tangent[3] = {jacobian[0][k], jacobian[1][k], jacobian[2][k]};
        for (uint32_t l = 0; l < directions; l++)
            metric[k][l] = smc_dot(graph, tangent, &jacobian[0][l], 3, axes);
    }
    point->divisor = invert(graph, metric, directions, metric_adjugate);
    for (uint32_t k = 0; k < directions; k++)
        for (uint32_t i = 0; i < axes; i++)
            point->adjugate[k][i] = smc_dot(graph, metric_adjugate[k], jacobian[i], 1, directions);
    return unary(graph, SMC_OP_SQRT, point->divisor);
}

/* One component of a reference gradient, or of a reference normal, in space. */
static smc_expr push_forward(const smc_point *point, const smc_expr *reference, uint32_t axis)
{
    smc_graph *const graph = point->emitter->graph;
    const smc_expr scaled = smc_dot(graph, reference, &point->adjugate[0][axis], 3, 3);
    return smc_multiply(graph, scaled, smc_divide(graph, SMC_ONE, point->divisor));
}

/* Fills the normal, which points outward in a reversed cell too, and gives the ratio of the facet's
 * measure to the cell's. */
static smc_expr map_facet(smc_point *point, const smc_table *table)
{
    smc_graph *const graph = point->emitter->graph;
    const uint32_t axes = point->emitter->request->dimension;
    smc_expr reference[3], outward[3] = {0};
    for (uint32_t k = 0; k < 3; k++)
        reference[k] = smc_table_column(table, SMC_TABLE_NORMAL + k, graph);
    for (uint32_t i = 0; i < axes; i++)
        outward[i] = push_forward(point, reference, i);
    const smc_expr length = unary(graph, SMC_OP_SQRT, smc_dot(graph, outward, outward, 1, axes));
    for (uint32_t i = 0; i < axes; i++)
        point->normal[i] = smc_divide(graph, outward[i], length);
    return length;
}

void smc_point_create(const smc_emitter *emitter, const smc_table *table, smc_point *point)
{
    smc_graph *const graph = emitter->graph;
    *point = (smc_point){.emitter = emitter, .cell = smc_cell_of(emitter->request->type)};
    for (uint32_t a = 0; a < point->cell->node_count; a++)
        for (uint32_t slot = 0; slot < SMC_SLOTS; slot++)
            point->basis[a][slot] =
                smc_table_column(table, SMC_TABLE_BASIS + a * SMC_SLOTS + slot, graph);
    smc_expr measure = map_cell(point);
    if (emitter->request->domain == SMC_BOUNDARY)
        measure = smc_multiply(graph, measure, map_facet(point, table));
    point->volume = smc_multiply(graph, smc_table_column(table, SMC_TABLE_WEIGHT, graph), measure);
}

static smc_expr function_slot(const smc_point *point, uint32_t first_input, uint32_t index)
{
    const uint32_t input = first_input + index / SMC_SLOTS, slot = index % SMC_SLOTS;
    if (slot == 0)
        return interpolate(point, input, 0);
    smc_expr reference[3] = {0};
    for (uint32_t k = 0; k < point->cell->dimension; k++)
        reference[k] = interpolate(point, input, 1 + k);
    return push_forward(point, reference, slot - 1);
}

static smc_expr leaf_at_point(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    const smc_point *const point = *(const smc_point **)data;
    const smc_kernel_request *const request = point->emitter->request;
    switch (leaf) {
    case SMC_LEAF_POSITION:
        return index < request->dimension ? interpolate(point, index, 0)
                                          : smc_constant(request->graph, request->plane[index]);
    case SMC_LEAF_NORMAL:
        return point->normal[index];
    case SMC_LEAF_FIELD:
        return function_slot(point, request->dimension, index);
    case SMC_LEAF_NODAL:
        return function_slot(point, request->dimension + point->emitter->source->field_inputs,
                             index);
    default:
        return self;
    }
}

void smc_point_substitute(const smc_point *point, const smc_expr *roots, size_t count,
                          smc_expr *results)
{
    smc_graph_substitute(point->emitter->graph, roots, count, leaf_at_point, &point, results);
}
