/* A form's leaves at one point of an item, in terms of the inputs that the kernel gathers. Only
 * what is interpolated in the loop over points is a variable, so all else leaves that loop. */
#include "base/memory.h"
#include "form/stage_builder.h"
#include "form/transform.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct interpolant {
    uint32_t index, components;
    smc_stage_input input; /* of its first component at its first node */
    smc_sided_element functions;
} interpolant;

static bool is_linear_simplex(const smc_stage_builder *builder, const smc_finite_element *element)
{
    return element->function_count == builder->directions + 1;
}

/* A facet's position and a linear simplex's gradient read nodes by their place in the element. */
static smc_sided_element functions_of(const smc_stage_builder *builder, smc_finite_element element,
                                      uint32_t side, uint32_t index)
{
    if (builder->request->domain == SMC_CELLS)
        return smc_cell_functions(element);
    if (index == SMC_INTERPOLANT_POSITION || element.order == 0 ||
        is_linear_simplex(builder, &element))
        return smc_all_functions(element, side);
    return (smc_sided_element){element, side, element.function_count, SMC_FACET_FIRST};
}

static interpolant interpolant_of(const smc_stage_builder *builder, uint32_t side, uint32_t index)
{
    const smc_stage_request *const request = builder->request;
    const smc_sided_element geometry =
        functions_of(builder, smc_finite_element_of(request->types[side]), side, index);
    if (index == SMC_INTERPOLANT_POSITION)
        return (interpolant){
            index, request->dimension, {.origin = SMC_FROM_COORDINATES, .side = side}, geometry};
    if (index == SMC_INTERPOLANT_NODAL)
        return (interpolant){index,
                             request->nodal_components,
                             {.origin = SMC_FROM_NODAL_PARAMETERS, .side = side},
                             geometry};
    const uint32_t field = (index - SMC_FIRST_FIELD_INTERPOLANT) / SMC_RATES;
    const uint32_t rate = (index - SMC_FIRST_FIELD_INTERPOLANT) % SMC_RATES;
    const uint32_t *const firsts = request->form->first_components;
    return (interpolant){
        index,
        firsts[field + 1] - firsts[field],
        {.origin = (smc_origin)(SMC_FROM_STATE + rate), .side = side, .field = field},
        functions_of(builder, request->elements[side][field], side, index)};
}

uint32_t smc_stage_add_input(smc_stage_builder *builder, smc_stage_input input)
{
    smc_stage_source *const source = builder->source;
    if (!SMC_STAGE_RESERVE(builder, source->inputs, builder->input_capacity,
                           source->input_count + 1))
        return 0;
    source->inputs[source->input_count] = input;
    return (uint32_t)source->input_count++;
}

/* Those that its values need. They are the first of those that its gradients do. */
static smc_sided_element functions_for_values(const interpolant *own)
{
    return own->functions.listing == SMC_FACET_FIRST
               ? smc_facet_functions(own->functions.element, own->functions.side)
               : own->functions;
}

/* Its inputs run by listed function and then by component. How many a facet has is known only when
 * all terms have been substituted. */
static uint32_t first_input(smc_stage_builder *builder, const interpolant *own)
{
    uint32_t *const first = &builder->first_inputs[own->input.side][own->index];
    if (*first > 0)
        return *first - 1;
    *first = (uint32_t)builder->source->input_count + 1;
    const uint32_t count = builder->has_gradients[own->input.side][own->index]
                               ? own->functions.count
                               : functions_for_values(own).count;
    const bool is_facet_first = own->functions.listing == SMC_FACET_FIRST;
    uint8_t list[SMC_MAX_CELL_NODES] = {0};
    smc_stage_input input = own->input;
    input.listed_nodes = is_facet_first ? count : 0;
    if (!is_facet_first)
        smc_list_functions(&own->functions, (smc_stage_variant){0}, list);
    for (uint32_t a = 0; a < count; a++) {
        input.node = is_facet_first ? a : list[a];
        for (input.component = 0; input.component < own->components; input.component++)
            smc_stage_add_input(builder, input);
    }
    return *first - 1;
}

/* Not for functions that are listed facet first. */
static smc_expr at_node(smc_stage_builder *builder, const interpolant *own, uint32_t node,
                        uint32_t component)
{
    uint32_t k = first_input(builder, own) + component;
    while (k < builder->source->input_count && builder->source->inputs[k].node != node)
        k += own->components;
    return smc_leaf_of(builder->graph, SMC_LEAF_INPUT, k);
}

/* One slot of one component, on the reference cell. */
static smc_expr reference_slot(smc_stage_term *term, const interpolant *own, uint32_t component,
                               uint32_t slot)
{
    smc_stage_builder *const builder = term->builder;
    const smc_finite_element *const element = &own->functions.element;
    if (element->order == 0)
        return slot == 0 ? at_node(builder, own, 0, component) : SMC_ZERO;
    if (slot > 0 && is_linear_simplex(builder, element)) {
        const smc_expr origin = at_node(builder, own, 0, component);
        return smc_subtract(builder->graph, at_node(builder, own, slot, component), origin);
    }
    builder->has_gradients[own->input.side][own->index] |= slot > 0;
    term->interpolates[own->input.side][own->index][slot > 0] = true;
    return smc_emit_leaf(&builder->emitter, "%s_%" PRIu32 "_%" PRIu32 "[%" PRIu32 "]",
                         slot == 0 ? "values" : "gradients", own->input.side, own->index,
                         slot == 0 ? component : component * builder->directions + slot - 1);
}

const smc_mapping *smc_stage_mapping(smc_stage_term *term, uint32_t side)
{
    const smc_stage_builder *const builder = term->builder;
    const uint32_t axes = builder->request->dimension;
    smc_mapping *const mapping = &term->mappings[side];
    if (term->is_mapped[side])
        return mapping;
    term->is_mapped[side] = true;
    const interpolant position = interpolant_of(builder, side, SMC_INTERPOLANT_POSITION);
    smc_expr jacobian[3][3] = {{0}}, reference[3] = {0};
    for (uint32_t i = 0; i < axes; i++)
        for (uint32_t k = 0; k < builder->directions; k++)
            jacobian[i][k] = reference_slot(term, &position, i, 1 + k);
    const smc_expr measure =
        smc_map_cell(builder->graph, jacobian, axes, builder->directions, mapping);
    if (side > 0)
        return mapping;
    term->measure = measure;
    if (builder->request->domain == SMC_CELLS)
        return mapping;
    for (uint32_t k = 0; k < builder->directions; k++)
        reference[k] = smc_leaf_of(builder->graph, SMC_LEAF_NORMAL, k);
    term->measure =
        smc_multiply(builder->graph, measure, smc_map_facet(mapping, reference, term->normal));
    return mapping;
}

/* `index` counts slots through the components. */
static smc_expr slot_in_space(smc_stage_term *term, uint32_t side, uint32_t which, uint32_t index)
{
    const interpolant own = interpolant_of(term->builder, side, which);
    const uint32_t component = index / SMC_SLOTS, slot = index % SMC_SLOTS;
    smc_expr reference[3] = {0};
    if (slot == 0)
        return reference_slot(term, &own, component, 0);
    for (uint32_t k = 0; k < term->builder->directions; k++)
        reference[k] = reference_slot(term, &own, component, 1 + k);
    return smc_push_forward(smc_stage_mapping(term, side), reference, slot - 1);
}

static smc_expr field_slot(smc_stage_term *term, uint32_t side, uint32_t rate, uint32_t index)
{
    const smc_stage_request *const request = term->builder->request;
    const uint32_t field = smc_field_of_slot(request->form, index);
    if (!request->has_rate[rate])
        return SMC_ZERO;
    return slot_in_space(term, side, SMC_FIRST_FIELD_INTERPOLANT + field * SMC_RATES + rate,
                         index - request->form->first_components[field] * SMC_SLOTS);
}

static smc_expr diameter(smc_stage_builder *builder, uint32_t side)
{
    const interpolant position = interpolant_of(builder, side, SMC_INTERPOLANT_POSITION);
    const uint32_t count = smc_cell_of(builder->request->types[side])->vertex_count;
    smc_expr vertices[SMC_MAX_CELL_VERTICES][3] = {{0}};
    for (uint32_t a = 0; a < count; a++)
        for (uint32_t i = 0; i < position.components; i++)
            vertices[a][i] = at_node(builder, &position, a, i);
    return smc_diameter(builder->graph, vertices, count);
}

/* An input that no node has. */
static smc_expr single_input(smc_stage_builder *builder, smc_origin origin, uint32_t side,
                             uint32_t component)
{
    const smc_stage_source *const source = builder->source;
    uint32_t k = 0;
    while (k < source->input_count &&
           (source->inputs[k].origin != origin || source->inputs[k].side != side ||
            source->inputs[k].component != component))
        k++;
    if (k == source->input_count)
        k = smc_stage_add_input(
            builder, (smc_stage_input){.origin = origin, .side = side, .component = component});
    return smc_leaf_of(builder->graph, SMC_LEAF_INPUT, k);
}

/* The host evaluates expressions for one region at a time, so those that take the minus side's
 * settings are left to the kernel. */
static smc_expr minus_setting(smc_stage_builder *builder, uint32_t index)
{
    const smc_expr unmarked = smc_leaf_of(builder->graph, SMC_LEAF_SETTING, index);
    return single_input(builder, SMC_FROM_SETTINGS, 1,
                        smc_emit_setting(&builder->emitter, unmarked));
}

static smc_expr leaf_at_point(void *data, smc_expr self, smc_leaf leaf, uint32_t marked)
{
    smc_stage_term *const term = data;
    smc_stage_builder *const builder = term->builder;
    const smc_stage_request *const request = builder->request;
    const uint32_t side = (marked & SMC_MINUS_SIDE) != 0, index = smc_unmarked(marked);
    switch (leaf) {
    case SMC_LEAF_SETTING:
        return side == 0 ? self : minus_setting(builder, index);
    case SMC_LEAF_POSITION:
        return index < request->dimension
                   ? slot_in_space(term, side, SMC_INTERPOLANT_POSITION, index * SMC_SLOTS)
                   : smc_constant(builder->graph, request->plane[index]);
    case SMC_LEAF_NORMAL:
        smc_stage_mapping(term, 0);
        return term->normal[index];
    case SMC_LEAF_DIAMETER:
        return diameter(builder, side);
    case SMC_LEAF_FIELD:
        return field_slot(term, side, smc_rate_of(marked), index);
    case SMC_LEAF_NODAL:
        return slot_in_space(term, side, SMC_INTERPOLANT_NODAL, index);
    case SMC_LEAF_CELL:
        return single_input(builder, SMC_FROM_CELL_PARAMETERS, side, index / SMC_SLOTS);
    default:
        builder->source->uses_plan_points = true;
        return self;
    }
}

void smc_stage_substitute(smc_stage_term *term, const smc_expr *roots, size_t count,
                          smc_expr *results)
{
    smc_graph_substitute(term->builder->graph, roots, count, leaf_at_point, term, results);
}

/* An interpolant's values or its gradients, in one term. */
typedef struct interpolation {
    interpolant whole;
    smc_sided_element functions;
    const char *name;
    uint32_t slots, axes;
} interpolation;

/* Gives false if the term has no such one. */
static bool find_interpolation(const smc_stage_term *term, uint32_t number, interpolation *found)
{
    const uint32_t side = number / 2 / SMC_INTERPOLANTS, index = number / 2 % SMC_INTERPOLANTS;
    const bool is_gradient = number % 2 == 1;
    if (!term->interpolates[side][index][is_gradient])
        return false;
    found->whole = interpolant_of(term->builder, side, index);
    found->functions = is_gradient ? found->whole.functions : functions_for_values(&found->whole);
    found->name = is_gradient ? "gradients" : "values";
    found->slots = is_gradient ? term->builder->directions : 1;
    found->axes = smc_stage_factored_axes(term, &found->functions);
    return true;
}

static void emit_interpolation(smc_stage_term *term, uint32_t number, const interpolation *own)
{
    smc_stage_builder *const builder = term->builder;
    const uint32_t first = first_input(builder, &own->whole), components = own->whole.components;
    char results[sizeof "gradients_4294967295_4294967295"];
    (void)snprintf(results, sizeof results, "%s_%" PRIu32 "_%" PRIu32, own->name,
                   own->functions.side, own->whole.index);
    smc_emit_line(&builder->emitter, "lanes %s[%" PRIu32 "];", results, components * own->slots);
    if (own->axes == 0)
        smc_emit_line(&builder->emitter,
                      "interpolate_%s(&INPUT(%" PRIu32 "), %" PRIu32 ", %" PRIu32
                      ", tables + %" PRIu32 ", q, %s);",
                      own->name, first, own->functions.count, components,
                      smc_stage_function_table(term, SMC_PLAIN_TABLE, own->functions), results);
    else
        smc_emit_line(&builder->emitter,
                      "lattice_%s(&INPUT(%" PRIu32 "), %" PRIu32 ", %" PRIu32 ", %" PRIu32
                      ", tables + %" PRIu32 ", q, partial_%" PRIu32 "_%" PRIu32 ", %s);",
                      own->name, first, own->axes, own->functions.element.order + 1, components,
                      smc_stage_function_table(term, SMC_PLAIN_LINE_TABLE, own->functions),
                      term->number, number, results);
}

void smc_stage_open_points(smc_stage_term *term)
{
    smc_emitter *const emitter = &term->builder->emitter;
    const uint32_t count = term->builder->sides * SMC_INTERPOLANTS * 2;
    interpolation own;
    for (uint32_t k = 0; k < count; k++)
        if (find_interpolation(term, k, &own) && own.axes > 0)
            smc_emit_line(emitter,
                          "lanes partial_%" PRIu32 "_%" PRIu32 "[PARTIAL_SUMS(%" PRIu32 ", %" PRIu32
                          ", %" PRIu32 ", %" PRIu32 ")];",
                          term->number, k, own.axes, own.functions.element.order + 1,
                          own.whole.components, own.slots);
    smc_emit_open(emitter, "FOR_OWN(q, %" PRIu32 ")", term->points);
    for (uint32_t k = 0; k < count; k++)
        if (find_interpolation(term, k, &own))
            emit_interpolation(term, k, &own);
}

/* After substitution, a normal's leaf stands for the reference normal. */
void smc_stage_write_leaf(smc_emitter *emitter, smc_leaf leaf, uint32_t index)
{
    if (leaf == SMC_LEAF_INPUT)
        smc_text_add(&emitter->text, "INPUT(%" PRIu32 ")", index);
    else if (leaf == SMC_LEAF_NORMAL)
        smc_text_add(&emitter->text, "(lanes)(tables[%" PRIu32 "])", index);
    else
        smc_text_add(&emitter->text, "read_point(by_point, first_points, q, %" PRIu32 ")",
                     index / SMC_SLOTS);
}
