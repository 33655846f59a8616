#include "form/stage_functions.h"

#include "base/memory.h"
#include "element/basis.h"
#include "element/nodes.h"

bool smc_is_lattice(const smc_finite_element *element)
{
    const uint32_t line = element->order + 1;
    return (element->shape == SMC_QUADRILATERAL && element->function_count == line * line) ||
           (element->shape == SMC_HEXAHEDRON && element->function_count == line * line * line);
}

smc_sided_element smc_lattice_functions(smc_finite_element element)
{
    return (smc_sided_element){element, 0, element.function_count,
                               .listing = element.order > 0 ? SMC_AS_LATTICE : SMC_AS_IN_ELEMENT};
}

static bool is_product(const smc_finite_element *element)
{
    return element->order >= 2 && smc_is_lattice(element);
}

static bool is_on_facet(const smc_finite_element *element, uint32_t facet, uint32_t function)
{
    if (element->order == 0)
        return true;
    const uint8_t *vertices = NULL;
    const smc_shape shape = smc_shape_facet(element->shape, facet, &vertices);
    uint32_t weights[SMC_MAX_CELL_VERTICES];
    uint32_t rest = smc_finite_element_weights(element, function, weights);
    for (uint32_t k = 0; k < smc_cell_of(smc_shape_linear_type(shape))->vertex_count; k++)
        rest -= weights[vertices[k]];
    return rest == 0;
}

smc_sided_element smc_cell_functions(smc_finite_element element)
{
    return is_product(&element) ? smc_lattice_functions(element) : smc_all_functions(element, 0);
}

smc_sided_element smc_facet_functions(smc_finite_element element, uint32_t side)
{
    smc_sided_element functions = {element, side, .listing = SMC_FACET_FIRST};
    for (uint32_t facet = 0; facet < smc_cell_of(smc_shape_linear_type(element.shape))->facet_count;
         facet++) {
        uint32_t count = 0;
        for (uint32_t a = 0; a < element.function_count; a++)
            count += is_on_facet(&element, facet, a);
        functions.count = SMC_MAX(functions.count, count);
    }
    return functions;
}

static bool has_lattice_facets(const smc_finite_element *element)
{
    return is_product(element) && element->shape == SMC_HEXAHEDRON;
}

uint32_t smc_lattice_axes(const smc_sided_element *functions)
{
    const smc_finite_element *const element = &functions->element;
    if (functions->listing == SMC_AS_LATTICE)
        return element->shape == SMC_HEXAHEDRON ? 3 : 2;
    const bool is_facet =
        functions->listing == SMC_FACET_FIRST && functions->count < element->function_count;
    return is_facet && has_lattice_facets(element) ? 2 : 0;
}

static uint32_t place_in_cell(const smc_finite_element *element, uint32_t function)
{
    const smc_steps steps = smc_node_steps(element->shape, element->order, function);
    const int32_t line = (int32_t)element->order + 1;
    return (uint32_t)(steps.along[0] + line * (steps.along[1] + line * steps.along[2]));
}

/* The facet's axes run from its first corner to its second and to its last. */
static uint32_t place_in_facet(const smc_sided_element *functions, smc_stage_variant variant,
                               uint32_t function)
{
    const smc_finite_element *const element = &functions->element;
    const smc_steps steps = smc_node_steps(element->shape, element->order, function);
    const int32_t order = (int32_t)element->order;
    const uint8_t *vertices = NULL, *corners[4];
    smc_shape_facet(element->shape, variant.facets[functions->side], &vertices);
    for (uint32_t k = 0; k < SMC_LENGTH(corners); k++)
        corners[k] = smc_shape_vertex(
            element->shape,
            vertices[functions->side == 0 ? k : (uint32_t)variant.corners >> 2 * k & 3U]);
    int32_t place = 0;
    for (uint32_t d = 0; d < 3; d++)
        place += (steps.along[d] - order * corners[0][d]) *
                 (corners[1][d] - corners[0][d] + (order + 1) * (corners[3][d] - corners[0][d]));
    return (uint32_t)place;
}

static void list_facet_first(const smc_finite_element *element, uint32_t facet, uint8_t *list)
{
    for (uint32_t round = 0; round < 2; round++)
        for (uint32_t a = 0; a < element->function_count; a++)
            if (is_on_facet(element, facet, a) == (round == 0))
                *list++ = (uint8_t)a;
}

void smc_list_functions(const smc_sided_element *functions, smc_stage_variant variant,
                        uint8_t list[SMC_MAX_CELL_NODES])
{
    const smc_finite_element *const element = &functions->element;
    if (functions->listing != SMC_FACET_FIRST) {
        for (uint32_t a = 0; a < element->function_count; a++)
            list[functions->listing == SMC_AS_LATTICE ? place_in_cell(element, a) : a] = (uint8_t)a;
        return;
    }
    const uint32_t facet = variant.facets[functions->side];
    list_facet_first(element, facet, list);
    for (uint32_t a = 0; has_lattice_facets(element) && a < element->function_count; a++)
        if (is_on_facet(element, facet, a))
            list[place_in_facet(functions, variant, a)] = (uint8_t)a;
}

void smc_sort_functions(const smc_sided_element *functions, uint32_t facet, uint8_t *sorted)
{
    uint8_t list[SMC_MAX_CELL_NODES] = {0};
    bool is_listed[SMC_MAX_CELL_NODES] = {false};
    smc_list_functions(&(smc_sided_element){functions->element, .listing = functions->listing},
                       (smc_stage_variant){.facets = {(uint8_t)facet}}, list);
    for (uint32_t k = 0; k < functions->count; k++)
        is_listed[list[k]] = true;
    for (uint32_t a = 0; a < functions->element.function_count; a++)
        if (is_listed[a])
            *sorted++ = (uint8_t)a;
}

void smc_evaluate_line(uint32_t order, double point, double factors[2][SMC_MAX_ORDER + 1])
{
    double values[SMC_MAX_ORDER + 1], gradients[SMC_MAX_ORDER + 1][3];
    if (order == 0) {
        factors[0][0] = 1;
        factors[1][0] = 0;
        return;
    }
    smc_basis_evaluate_high_order(SMC_LINE, order, (const double[3]){point}, values, gradients);
    for (uint32_t a = 0; a <= order; a++) {
        const int32_t step = smc_node_steps(SMC_LINE, order, a).along[0];
        factors[0][step] = values[a];
        factors[1][step] = gradients[a][0];
    }
}
