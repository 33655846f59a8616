#include "form/kernel_point.h"

#include "form/kernel_contraction.h"
#include "form/transform.h"

uint32_t smc_corner_of(const smc_cell *cell, uint32_t node)
{
    const uint8_t *const vertex = smc_shape_vertex(cell->shape, node);
    return (uint32_t)(vertex[0] | vertex[1] << 1 | vertex[2] << 2);
}

/* Differences along the edges give the function's monomials, once for all the points. Horner's rule
 * then takes a third of the operations that the shape functions would. */
static smc_expr multilinear_slope(const smc_point *point, uint32_t input, uint32_t direction)
{
    smc_graph *const graph = point->emitter->graph;
    const uint32_t corners = point->cell->node_count, along = 1U << direction;
    smc_expr terms[SMC_MAX_CELL_VERTICES] = {SMC_ZERO};
    for (uint32_t a = 0; a < corners; a++)
        terms[smc_corner_of(point->cell, a)] =
            smc_leaf_of(graph, SMC_LEAF_INPUT, a * point->emitter->source->node_inputs + input);
    for (uint32_t bit = 1; bit < corners; bit *= 2)
        for (uint32_t k = 0; k < corners; k++)
            if (k & bit)
                terms[k] = smc_subtract(graph, terms[k], terms[k ^ bit]);
    for (uint32_t d = point->cell->dimension; d-- > 0;)
        for (uint32_t k = 0; d != direction && k < corners; k++)
            if (k & along && !(k >> d & 1))
                terms[k] = smc_fma(graph, point->coordinates[d], terms[k | 1U << d], terms[k]);
    return terms[along];
}

/* One slot, on the reference cell, of the function with one of the inputs as its nodal values.
 * Derivatives take differences from the first node, which lose nothing far from the origin. */
static smc_expr interpolate(const smc_point *point, uint32_t input, uint32_t slot)
{
    if (slot > 0 && smc_is_multilinear(point->cell))
        return multilinear_slope(point, input, slot - 1);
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

static smc_expr map_cell(smc_point *point)
{
    const uint32_t axes = point->emitter->request->dimension, directions = point->cell->dimension;
    smc_expr jacobian[3][3] = {{0}};
    for (uint32_t i = 0; i < axes; i++)
        for (uint32_t k = 0; k < directions; k++)
            jacobian[i][k] = interpolate(point, i, 1 + k);
    return smc_map_cell(point->emitter->graph, jacobian, axes, directions, &point->mapping);
}

static smc_expr map_facet(smc_point *point, const smc_table *table)
{
    smc_expr reference[3];
    for (uint32_t k = 0; k < 3; k++)
        reference[k] = smc_table_column(table, SMC_TABLE_NORMAL + k, point->emitter->graph);
    return smc_map_facet(&point->mapping, reference, point->normal);
}

void smc_point_create(smc_emitter *emitter, const smc_table *table, smc_point *point)
{
    smc_graph *const graph = emitter->graph;
    *point = (smc_point){.emitter = emitter, .cell = smc_cell_of(emitter->request->type)};
    for (uint32_t d = 0; d < 3; d++)
        point->coordinates[d] = smc_table_column(table, SMC_TABLE_POINT + d, graph);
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
    return smc_push_forward(&point->mapping, reference, slot - 1);
}

static smc_expr diameter(const smc_point *point)
{
    const smc_emitter *const emitter = point->emitter;
    smc_expr vertices[SMC_MAX_CELL_VERTICES][3] = {{0}};
    for (uint32_t a = 0; a < point->cell->vertex_count; a++)
        for (uint32_t i = 0; i < emitter->request->dimension; i++)
            vertices[a][i] =
                smc_leaf_of(emitter->graph, SMC_LEAF_INPUT, a * emitter->source->node_inputs + i);
    return smc_diameter(emitter->graph, vertices, point->cell->vertex_count);
}

static smc_expr leaf_at_point(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    const smc_point *const point = *(const smc_point **)data;
    const smc_kernel_request *const request = point->emitter->request;
    const smc_kernel_source *const source = point->emitter->source;
    switch (leaf) {
    case SMC_LEAF_POSITION:
        return index < request->dimension ? interpolate(point, index, 0)
                                          : smc_constant(request->graph, request->plane[index]);
    case SMC_LEAF_NORMAL:
        return point->normal[index];
    case SMC_LEAF_DIAMETER:
        return diameter(point);
    case SMC_LEAF_FIELD:
        return function_slot(point, source->first_state_inputs[smc_rate_of(index)],
                             smc_unmarked(index));
    case SMC_LEAF_NODAL:
        return function_slot(point, source->first_nodal_input, index);
    default:
        return self;
    }
}

void smc_point_substitute(const smc_point *point, const smc_expr *roots, size_t count,
                          smc_expr *results)
{
    smc_emitter *const emitter = point->emitter;
    smc_emit_proceed(emitter, smc_contract(emitter->graph, roots, count, results, emitter->error));
    smc_graph_substitute(emitter->graph, results, count, leaf_at_point, &point, results);
}
