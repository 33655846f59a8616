/* A form's leaves at one point of an item, in terms of the inputs that the kernel gathers. Only
 * what is interpolated in the loop over points is a variable, so all else leaves that loop. */
#include "base/memory.h"
#include "form/stage_builder.h"
#include "form/transform.h"

#include <inttypes.h>

/* Not for functions that are listed facet first. */
static smc_expr at_node(smc_stage_builder *builder, const smc_interpolant *own, uint32_t node,
                        uint32_t component)
{
    uint32_t k = smc_stage_first_input(builder, own) + component;
    while (k < builder->source->input_count && builder->source->inputs[k].node != node)
        k += own->components;
    return smc_leaf_of(builder->graph, SMC_LEAF_INPUT, k);
}

/* One slot of one component, on the reference cell. */
static smc_expr reference_slot(smc_stage_term *term, const smc_interpolant *own, uint32_t component,
                               uint32_t slot)
{
    smc_stage_builder *const builder = term->builder;
    const smc_finite_element *const element = &own->functions.element;
    if (element->order == 0)
        return slot == 0 ? at_node(builder, own, 0, component) : SMC_ZERO;
    if (slot > 0 && smc_stage_is_linear_simplex(builder, element)) {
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
    const smc_interpolant position =
        smc_stage_interpolant_of(builder, side, SMC_INTERPOLANT_POSITION);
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
    const smc_interpolant own = smc_stage_interpolant_of(term->builder, side, which);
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
    if (rate != SMC_DIRECTION && !request->has_rate[rate])
        return SMC_ZERO;
    return slot_in_space(term, side, SMC_FIRST_FIELD_INTERPOLANT + field * SMC_FIELD_SOURCES + rate,
                         index - request->form->first_components[field] * SMC_SLOTS);
}

static smc_expr diameter(smc_stage_builder *builder, uint32_t side)
{
    const smc_interpolant position =
        smc_stage_interpolant_of(builder, side, SMC_INTERPOLANT_POSITION);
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
