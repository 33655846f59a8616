/* The functions that a stage interpolates from nodes: their inputs, and the calls that give their
 * values and gradients at a point. */
#include "form/stage_builder.h"

#include <inttypes.h>
#include <stdio.h>

bool smc_stage_is_linear_simplex(const smc_stage_builder *builder,
                                 const smc_finite_element *element)
{
    return element->function_count == builder->directions + 1;
}

/* A facet's position and a linear simplex's gradient read nodes by their place in the element. */
static smc_sided_element functions_of(const smc_stage_builder *builder, smc_finite_element element,
                                      uint32_t side, uint32_t index)
{
    if (builder->request->domain == SMC_CELLS)
        return builder->is_by_axes ? smc_lattice_functions(element) : smc_cell_functions(element);
    if (index == SMC_INTERPOLANT_POSITION || element.order == 0 ||
        smc_stage_is_linear_simplex(builder, &element))
        return smc_all_functions(element, side);
    return (smc_sided_element){element, side, element.function_count, .listing = SMC_FACET_FIRST};
}

smc_interpolant smc_stage_interpolant_of(const smc_stage_builder *builder, uint32_t side,
                                         uint32_t index)
{
    const smc_stage_request *const request = builder->request;
    const smc_sided_element geometry =
        functions_of(builder, smc_finite_element_of(request->types[side]), side, index);
    if (index == SMC_INTERPOLANT_POSITION)
        return (smc_interpolant){
            index, request->dimension, {.origin = SMC_FROM_COORDINATES, .side = side}, geometry};
    if (index == SMC_INTERPOLANT_NODAL)
        return (smc_interpolant){index,
                                 request->nodal_components,
                                 {.origin = SMC_FROM_NODAL_PARAMETERS, .side = side},
                                 geometry};
    const uint32_t field = (index - SMC_FIRST_FIELD_INTERPOLANT) / SMC_FIELD_SOURCES;
    const uint32_t rate = (index - SMC_FIRST_FIELD_INTERPOLANT) % SMC_FIELD_SOURCES;
    const uint32_t *const firsts = request->form->first_components;
    return (smc_interpolant){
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
static smc_sided_element functions_for_values(const smc_interpolant *own)
{
    return own->functions.listing == SMC_FACET_FIRST
               ? smc_facet_functions(own->functions.element, own->functions.side)
               : own->functions;
}

/* Its inputs run by listed function and then by component. How many a facet has is known only when
 * all terms have been substituted. */
uint32_t smc_stage_first_input(smc_stage_builder *builder, const smc_interpolant *own)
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

/* An interpolant's values or its gradients, in one term. */
typedef struct interpolation {
    smc_interpolant whole;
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
    found->whole = smc_stage_interpolant_of(term->builder, side, index);
    found->functions = is_gradient ? found->whole.functions : functions_for_values(&found->whole);
    found->name = is_gradient ? "gradients" : "values";
    found->slots = is_gradient ? term->builder->directions : 1;
    found->axes = smc_stage_factored_axes(term, &found->functions);
    return true;
}

static void emit_interpolation(smc_stage_term *term, uint32_t number, const interpolation *own)
{
    smc_stage_builder *const builder = term->builder;
    const uint32_t first = smc_stage_first_input(builder, &own->whole),
                   components = own->whole.components;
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
