#include "element/nodes.h"

#include <string.h>

static const smc_cell *linear_cell(smc_shape shape)
{
    return smc_cell_of(smc_shape_linear_type(shape));
}

uint32_t smc_node_count(smc_shape shape, uint32_t order)
{
    const uint32_t line = order + 1, triangle = line * (order + 2) / 2;
    const uint32_t counts[] = {
        [SMC_POINT] = 1,
        [SMC_LINE] = line,
        [SMC_TRIANGLE] = triangle,
        [SMC_QUADRILATERAL] = line * line,
        [SMC_TETRAHEDRON] = triangle * (order + 3) / 3,
        [SMC_HEXAHEDRON] = line * line * line,
        [SMC_PRISM] = triangle * line,
        [SMC_PYRAMID] = 5,
    };
    return counts[shape];
}

/* What the order loses when the nodes on the boundary are peeled off. */
static uint32_t peeled_steps(smc_shape shape)
{
    return shape == SMC_TETRAHEDRON ? 4 : shape == SMC_TRIANGLE ? 3 : 2;
}

static uint32_t inner_count(smc_shape shape, uint32_t order)
{
    return order < peeled_steps(shape) ? 0 : smc_node_count(shape, order - peeled_steps(shape));
}

static smc_steps inner_steps(smc_shape shape, uint32_t order, uint32_t node)
{
    smc_steps steps;
    if (shape == SMC_PRISM) { /* layer by layer, which is not Gmsh's order; no cell type has it */
        const uint32_t layer = smc_node_count(SMC_TRIANGLE, order - 3);
        steps = smc_node_steps(SMC_TRIANGLE, order - 3, node % layer);
        steps.along[2] = (int32_t)(node / layer);
    } else {
        steps = smc_node_steps(shape, order - peeled_steps(shape), node);
    }
    for (uint32_t d = 0; d < linear_cell(shape)->dimension; d++)
        steps.along[d]++;
    return steps;
}

/* From one vertex, some steps towards a second and some towards a third. */
static smc_steps walk(smc_shape shape, uint32_t order, const uint32_t vertices[3], smc_steps taken)
{
    const uint8_t *const from = smc_shape_vertex(shape, vertices[0]);
    const uint8_t *const first = smc_shape_vertex(shape, vertices[1]);
    const uint8_t *const second = smc_shape_vertex(shape, vertices[2]);
    smc_steps steps;
    for (uint32_t d = 0; d < 3; d++)
        steps.along[d] = (int32_t)order * from[d] + taken.along[0] * (first[d] - from[d]) +
                         taken.along[1] * (second[d] - from[d]);
    return steps;
}

smc_steps smc_node_steps(smc_shape shape, uint32_t order, uint32_t node)
{
    const smc_cell *const cell = linear_cell(shape);
    if (node < cell->vertex_count)
        return walk(shape, order, (uint32_t[]){node, node, node}, (smc_steps){{0}});
    node -= cell->vertex_count;
    uint32_t ends[3] = {0};
    for (uint32_t edge = 0; smc_shape_edge(shape, edge, ends); edge++) {
        if (node < order - 1)
            return walk(shape, order, ends, (smc_steps){{(int32_t)node + 1}});
        node -= order - 1;
    }
    for (uint32_t facet = 0; cell->dimension == 3 && facet < cell->facet_count; facet++) {
        const uint8_t *corners = NULL;
        const smc_shape face = smc_shape_facet(shape, facet, &corners);
        const uint32_t axes[3] = {corners[0], corners[1], corners[face == SMC_TRIANGLE ? 2 : 3]};
        if (node < inner_count(face, order))
            return walk(shape, order, axes, inner_steps(face, order, node));
        node -= inner_count(face, order);
    }
    return inner_steps(shape, order, node);
}

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b)
{
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

uint32_t smc_reduce_weights(uint32_t weights[SMC_MAX_CELL_VERTICES])
{
    uint32_t divisor = 0, sum = 0;
    for (uint32_t v = 0; v < SMC_MAX_CELL_VERTICES && divisor != 1; v++)
        divisor = greatest_common_divisor(weights[v], divisor);
    for (uint32_t v = 0; v < SMC_MAX_CELL_VERTICES; v++) {
        if (divisor > 1)
            weights[v] /= divisor;
        sum += weights[v];
    }
    return sum;
}

/* The vertex's first-order function at the node, times a power of the order. The first simplex of
 * the shape spans `joined` axes; each other axis is a line. */
static uint32_t vertex_weight(smc_shape shape, uint32_t order, uint32_t vertex, smc_steps steps)
{
    const smc_cell *const cell = linear_cell(shape);
    const uint32_t joined = cell->is_simplex ? cell->dimension : shape == SMC_PRISM ? 2 : 1;
    const uint8_t *const at = smc_shape_vertex(shape, vertex);
    int32_t weight = (int32_t)order;
    for (uint32_t d = 0; d < joined; d++)
        weight -= steps.along[d];
    for (uint32_t d = 0; d < joined; d++)
        weight = at[d] ? steps.along[d] : weight;
    for (uint32_t d = joined; d < cell->dimension; d++)
        weight *= at[d] ? steps.along[d] : (int32_t)order - steps.along[d];
    return (uint32_t)weight;
}

uint32_t smc_node_weights(smc_shape shape, uint32_t order, uint32_t node,
                          uint32_t weights[SMC_MAX_CELL_VERTICES])
{
    const uint32_t vertex_count = linear_cell(shape)->vertex_count;
    memset(weights, 0, SMC_MAX_CELL_VERTICES * sizeof *weights);
    if (node < vertex_count)
        return weights[node] = 1;
    const smc_steps steps = smc_node_steps(shape, order, node);
    for (uint32_t v = 0; v < vertex_count; v++)
        weights[v] = vertex_weight(shape, order, v, steps);
    return smc_reduce_weights(weights);
}

void smc_cell_node(sumac_cell_type type, uint32_t node, double point[3])
{
    const smc_cell *const cell = smc_cell_of(type);
    const smc_steps steps = smc_node_steps(cell->shape, cell->order, node);
    for (uint32_t d = 0; d < 3; d++)
        point[d] = (double)steps.along[d] / cell->order;
}

/* Appends the nodes inside the edge, as met on the way from one vertex to the other. */
static uint32_t *list_edge(const smc_cell *cell, uint32_t from, uint32_t to, uint32_t *nodes)
{
    const uint32_t count = cell->order - 1;
    uint32_t first = cell->vertex_count, ends[2] = {0};
    for (uint32_t edge = 0; smc_shape_edge(cell->shape, edge, ends); edge++, first += count)
        if ((ends[0] == from && ends[1] == to) || (ends[0] == to && ends[1] == from))
            break;
    for (uint32_t k = 0; k < count; k++)
        *nodes++ = first + (ends[0] == from ? k : count - 1 - k);
    return nodes;
}

/* The cell has the inside of a face in the face's own order. */
static uint32_t *list_face(const smc_cell *cell, uint32_t facet, uint32_t *nodes)
{
    const uint8_t *corners = NULL;
    uint32_t first = cell->vertex_count, ends[2] = {0};
    for (uint32_t edge = 0; smc_shape_edge(cell->shape, edge, ends); edge++)
        first += cell->order - 1;
    for (uint32_t earlier = 0; earlier < facet; earlier++)
        first += inner_count(smc_shape_facet(cell->shape, earlier, &corners), cell->order);
    const uint32_t count = inner_count(smc_shape_facet(cell->shape, facet, &corners), cell->order);
    for (uint32_t node = first; node < first + count && node < cell->node_count; node++)
        *nodes++ = node;
    return nodes;
}

sumac_cell_type smc_cell_facet(sumac_cell_type type, uint32_t facet, uint32_t *nodes)
{
    const smc_cell *const cell = smc_cell_of(type);
    const uint8_t *corners = NULL;
    const smc_shape shape = smc_shape_facet(cell->shape, facet, &corners);
    sumac_cell_type facet_type = smc_shape_linear_type(shape);
    uint32_t *end = nodes, ends[2];
    for (uint32_t v = 0; v < smc_cell_of(facet_type)->vertex_count; v++)
        *end++ = corners[v];
    if (cell->order == 1)
        return facet_type;
    for (uint32_t edge = 0; smc_shape_edge(shape, edge, ends); edge++)
        end = list_edge(cell, corners[ends[0]], corners[ends[1]], end);
    if (cell->dimension == 3)
        end = list_face(cell, facet, end);
    while (smc_cell_of(facet_type)->shape != shape ||
           smc_cell_of(facet_type)->node_count != end - nodes)
        facet_type++;
    return facet_type;
}
