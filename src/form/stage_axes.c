/* Lays out the scratch of a stage that goes by axes. It has no strands: a task only stores one
 * field's vector. */
#include "form/stage_axes.h"

#include "element/gauss.h"

#include <inttypes.h>

/* Longer lines would unroll into too much code. */
enum { MOST_LINE_POINTS = 8 };

_Static_assert(SMC_MAX_ORDER + 1 == 5, "kernels/stage_axes.cl has this as MAX_LINE");

static bool has_loads(const smc_expr *loads)
{
    return !smc_all_zero(loads, SMC_SIDE_SLOTS);
}

bool smc_stage_suits_axes(const smc_stage_request *request)
{
    const smc_finite_element geometry = smc_finite_element_of(request->types[0]);
    bool suits = request->stored_slots && !request->makes_diagonal &&
                 request->domain == SMC_CELLS && smc_is_lattice(&geometry);
    for (uint32_t f = 0; suits && f < request->form->field_count; f++)
        suits = smc_is_lattice(&request->elements[0][f]);
    for (size_t k = 0; suits && k < request->terms->count; k++) {
        const smc_rule_term *const term = &request->terms->terms[k];
        suits = !has_loads(term->load) ||
                (!term->is_lumped && smc_gauss_rule_of(term->degree, 0).count <= MOST_LINE_POINTS);
    }
    return suits;
}

/* Scaling the load, and not the inverse Jacobian, takes fewer products. */
static void pull_back(smc_stage_term *term, const smc_expr *slots, smc_expr *pulled)
{
    smc_graph *const graph = term->builder->graph;
    const smc_mapping *const mapping = smc_stage_mapping(term, 0);
    const smc_expr is_reversed =
        smc_apply(graph, SMC_OP_LESS, mapping->divisor, SMC_ZERO, SMC_ZERO);
    const smc_expr factor =
        term->builder->directions == term->builder->request->dimension
            ? smc_apply(graph, SMC_OP_SELECT, is_reversed, smc_constant(graph, -1), SMC_ONE)
            : smc_divide(graph, term->measure, mapping->divisor);
    pulled[0] = smc_multiply(graph, slots[0], term->measure);
    for (size_t k = 0; k < 3; k++)
        pulled[1 + k] =
            smc_multiply(graph, smc_dot(graph, mapping->adjugate[k], slots + 1, 1, 3), factor);
}

/* The first term writes every stored field, if only with zeros. */
static void list_tested(smc_axis_passes *own, bool is_first)
{
    const smc_stage_request *const request = own->term->builder->request;
    const uint32_t *const firsts = request->form->first_components;
    for (uint32_t f = 0; f < request->form->field_count; f++) {
        smc_lattice tested = {f, request->elements[0][f].order,
                              .components = firsts[f + 1] - firsts[f]};
        for (size_t slot = (size_t)firsts[f] * SMC_SLOTS; slot < (size_t)firsts[f + 1] * SMC_SLOTS;
             slot += SMC_SLOTS) {
            pull_back(own->term, own->term->loads + slot, own->loads + slot);
            tested.has_values |= own->loads[slot] != SMC_ZERO;
            tested.has_gradients |= tested.order > 0 && !smc_all_zero(own->loads + slot + 1, 3);
        }
        if (!tested.has_values && !tested.has_gradients && !(is_first && request->stored_slots[f]))
            continue;
        tested.places = smc_stage_function_table(own->term, SMC_PLACE_TABLE,
                                                 smc_lattice_functions(request->elements[0][f]));
        own->tested.list[own->tested.count++] = tested;
    }
}

static void list_given(smc_axis_passes *own)
{
    smc_stage_builder *const builder = own->term->builder;
    for (uint32_t index = 0; index < SMC_INTERPOLANTS; index++) {
        const bool *const wanted = own->term->interpolates[0][index];
        if (!wanted[0] && !wanted[1])
            continue;
        const smc_interpolant whole = smc_stage_interpolant_of(builder, 0, index);
        own->given.list[own->given.count++] = (smc_lattice){index,
                                                            whole.functions.element.order,
                                                            whole.components,
                                                            smc_stage_first_input(builder, &whole),
                                                            .has_values = wanted[0],
                                                            .has_gradients = wanted[1]};
    }
}

/* Odd steps spread a team's accesses over the banks, and a CPU's over the sets of its cache. */
static void make_room(smc_axis_passes *own, const smc_lattices *all)
{
    uint32_t plane = 0, row = 0;
    for (uint32_t k = 0; k < all->count; k++) {
        plane += smc_plane_size(own, &all->list[k]);
        row += smc_row_size(own, &all->list[k]);
    }
    own->plane_step = SMC_MAX(own->plane_step, plane | 1);
    own->row_step = SMC_MAX(own->row_step, row | 1);
}

static void study(smc_stage_term *term, bool is_first, smc_axis_passes *own)
{
    smc_stage_source *const source = term->builder->source;
    *own = (smc_axis_passes){term, smc_gauss_rule_of(term->degree, 0).count, .given.name = "given",
                             .tested.name = "tested"};
    own->rows = smc_line_count(term->builder->directions, own->points);
    list_tested(own, is_first);
    list_given(own);
    make_room(own, &own->given);
    make_room(own, &own->tested);
    own->first_row = own->points * own->plane_step;
    source->coefficient_count =
        SMC_MAX(source->coefficient_count, own->first_row + own->rows * own->row_step);
    source->most_rows = SMC_MAX(source->most_rows, own->rows);
}

/* The vectors lie in the scratch from `place` on. */
static void add_stores(smc_stage_builder *builder, uint32_t place)
{
    smc_stage_source *const source = builder->source;
    for (size_t b = 0; b < source->layout.vector_count; b++) {
        const smc_stage_block *const block = &source->layout.vectors[b];
        smc_text_add(&builder->constants, "#define VECTOR_%" PRIu32 " %" PRIu32 "\n",
                     block->row_field, place);
        smc_stage_add_task(builder, &(smc_stage_task){.first_place = place,
                                                      .targets = {{block->first, block->rows, 1}}});
        place += block->rows;
    }
    source->vector_task_count = source->task_count;
    source->coefficient_count = SMC_MAX(source->coefficient_count, place);
}

/* The vectors of one term in 3D take the place of its rows. */
void smc_stage_emit_axes(smc_stage_builder *builder)
{
    uint32_t count = 0, first_row = 0;
    for (size_t k = 0; k < builder->term_count; k++) {
        smc_axis_passes own;
        if (!has_loads(builder->request->terms->terms[k].load))
            continue;
        study(&builder->terms[k], count == 0, &own);
        smc_stage_emit_passes(&own, count++ == 0);
        first_row = own.first_row;
    }
    if (count > 0)
        add_stores(builder, count == 1 && builder->directions == 3
                                ? first_row
                                : builder->source->coefficient_count);
}
