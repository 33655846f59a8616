#include "io/vtk_cells.h"

#include "element/nodes.h"

#include <string.h>

_Static_assert(SMC_MAX_ORDER <= 4, "past order 4, VTK lists a triangle's inside in rings");

typedef struct vtk_shape {
    uint8_t linear, serendipity, quadratic, lagrange; /* the types */
    /* The parts whose inner nodes VTK lists in turn. Each is a vertex, and then the vertices at the
     * far ends of its axes, the fastest first. After "t" two axes span a triangle, and after "T"
     * three span a tetrahedron. */
    const char *parts;
} vtk_shape;

static const vtk_shape shapes[] = {
    [SMC_POINT] = {1, 1, 1, 1, "0"},
    [SMC_LINE] = {3, 21, 21, 68, "0 1 01"},
    [SMC_TRIANGLE] = {5, 22, 22, 69, "0 1 2 01 12 20 t012"},
    [SMC_QUADRILATERAL] = {9, 23, 28, 70, "0 1 2 3 01 12 32 03 013"},
    [SMC_TETRAHEDRON] = {10, 24, 24, 71, "0 1 2 3 01 12 20 03 13 23 t013 t231 t032 t021 T0123"},
    [SMC_HEXAHEDRON] = {12, 25, 29, SMC_VTK_LAGRANGE_HEXAHEDRON,
                        "0 1 2 3 4 5 6 7 01 12 32 03 45 56 76 47 04 15 26 37 "
                        "034 125 014 327 013 457 0134"},
    [SMC_PRISM] = {13, 26, 32, 73,
                   "0 1 2 3 4 5 01 12 20 34 45 53 03 14 25 t012 t345 013 124 205 t0123"},
    [SMC_PYRAMID] = {14, 14, 14, 14, "0 1 2 3 4"},
};

/* The element's count of functions, if none has its node there. */
static uint32_t function_at(const smc_finite_element *element, smc_steps place)
{
    uint32_t function = 0;
    for (; function < element->function_count; function++) {
        const smc_steps steps = smc_node_steps(element->shape, element->order, function);
        if (memcmp(&steps, &place, sizeof steps) == 0)
            break;
    }
    return function;
}

/* Appends the functions whose nodes are inside a part. */
static uint8_t *list_part(const smc_finite_element *element, const char *part, uint8_t *functions)
{
    const uint32_t joined = *part == 'T' ? 3 : *part == 't' ? 2 : 0;
    part += joined > 0;
    const uint32_t axes = (uint32_t)strcspn(part, " ") - 1;
    const int32_t order = (int32_t)element->order;
    const uint8_t *const origin = smc_shape_vertex(element->shape, (uint32_t)(part[0] - '0'));
    int32_t count = 1;
    for (uint32_t axis = 0; axis < axes; axis++)
        count *= order - 1;
    for (int32_t index = 0; index < count; index++) {
        smc_steps place = {{order * origin[0], order * origin[1], order * origin[2]}};
        int32_t rest = index, joined_steps = 0;
        for (uint32_t axis = 0; axis < axes; axis++, rest /= order - 1) {
            const uint8_t *const end =
                smc_shape_vertex(element->shape, (uint32_t)(part[1 + axis] - '0'));
            const int32_t steps = 1 + rest % (order - 1);
            joined_steps += axis < joined ? steps : 0;
            for (uint32_t d = 0; d < 3; d++)
                place.along[d] += steps * (end[d] - origin[d]);
        }
        const uint32_t function = function_at(element, place);
        if (joined_steps < order && function < element->function_count)
            *functions++ = (uint8_t)function;
    }
    return functions;
}

smc_vtk_cell smc_vtk_cell_of(const smc_finite_element *element)
{
    const vtk_shape *const shape = &shapes[element->shape];
    const bool is_full = element->function_count == smc_node_count(element->shape, element->order);
    smc_vtk_cell cell = {.type = element->order == 1  ? shape->linear
                                 : element->order > 2 ? shape->lagrange
                                 : is_full            ? shape->quadratic
                                                      : shape->serendipity};
    uint8_t *end = cell.functions;
    for (const char *part = shape->parts; *part; part += strspn(part, " ")) {
        end = list_part(element, part, end);
        part += strcspn(part, " ");
    }
    for (uint32_t k = 0; element->shape != SMC_LINE && k < element->function_count; k++) {
        const smc_steps own = smc_node_steps(element->shape, element->order, cell.functions[k]);
        cell.mirrored[k] =
            (uint8_t)function_at(element, (smc_steps){{own.along[1], own.along[0], own.along[2]}});
    }
    return cell;
}
