/* Writes the code that takes a cell's vectors through kernels/stage_axes.cl, which describes the
 * method. It has no strands: a task only stores one field's vector, from the scratch. */
#include "element/gauss.h"
#include "form/stage_builder.h"

#include <inttypes.h>

/* Longer lines would unroll into too much code. */
enum { MOST_LINE_POINTS = 8 };

/* What is interpolated, or the test functions of a field. */
typedef struct lattice {
    uint32_t index, order, components, first_input;
    bool has_values, has_gradients;
} lattice;

typedef struct lattices {
    const char *name;
    uint32_t count;
    lattice list[SMC_INTERPOLANTS];
} lattices;

/* The scratch has the planes, and then the rows. */
typedef struct passes {
    smc_stage_term *term;
    uint32_t points, rows, plane_step, row_step, first_row;
    lattices given, tested;
    smc_expr loads[SMC_SIDE_SLOTS];
} passes;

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
static void list_tested(passes *own, bool is_first)
{
    const smc_stage_request *const request = own->term->builder->request;
    const uint32_t *const firsts = request->form->first_components;
    for (uint32_t f = 0; f < request->form->field_count; f++) {
        lattice tested = {f, request->elements[0][f].order,
                          .components = firsts[f + 1] - firsts[f]};
        for (size_t slot = (size_t)firsts[f] * SMC_SLOTS; slot < (size_t)firsts[f + 1] * SMC_SLOTS;
             slot += SMC_SLOTS) {
            pull_back(own->term, own->term->loads + slot, own->loads + slot);
            tested.has_values |= own->loads[slot] != SMC_ZERO;
            tested.has_gradients |= tested.order > 0 && !smc_all_zero(own->loads + slot + 1, 3);
        }
        if (tested.has_values || tested.has_gradients || (is_first && request->stored_slots[f]))
            own->tested.list[own->tested.count++] = tested;
    }
}

static void list_given(passes *own)
{
    smc_stage_builder *const builder = own->term->builder;
    for (uint32_t index = 0; index < SMC_INTERPOLANTS; index++) {
        const bool *const wanted = own->term->interpolates[0][index];
        if (!wanted[0] && !wanted[1])
            continue;
        const smc_interpolant whole = smc_stage_interpolant_of(builder, 0, index);
        own->given.list[own->given.count++] = (lattice){index,
                                                        whole.functions.element.order,
                                                        whole.components,
                                                        smc_stage_first_input(builder, &whole),
                                                        wanted[0],
                                                        wanted[1]};
    }
}

static uint32_t row_size_of(const passes *own, const lattice *one)
{
    return (one->order + 1) * one->components *
           (one->has_gradients ? own->term->builder->directions : 1);
}

static uint32_t plane_size_of(const passes *own, const lattice *one)
{
    const uint32_t line = one->order + 1;
    return own->term->builder->directions == 3
               ? line * line * one->components * (one->has_gradients ? 2 : 1)
               : 0;
}

/* Odd steps spread a team's accesses over the banks, and a CPU's over the sets of its cache. */
static void make_room(passes *own, const lattices *all)
{
    uint32_t plane = 0, row = 0;
    for (uint32_t k = 0; k < all->count; k++) {
        plane += plane_size_of(own, &all->list[k]);
        row += row_size_of(own, &all->list[k]);
    }
    own->plane_step = SMC_MAX(own->plane_step, plane | 1);
    own->row_step = SMC_MAX(own->row_step, row | 1);
}

static void study(smc_stage_term *term, bool is_first, passes *own)
{
    smc_stage_source *const source = term->builder->source;
    *own = (passes){term, smc_gauss_rule_of(term->degree, 0).count, .given.name = "given",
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

static void declare(const passes *own, const lattices *all)
{
    smc_stage_builder *const builder = own->term->builder;
    uint32_t in_plane = 0, in_row = own->first_row;
    for (const lattice *one = all->list; one < all->list + all->count; one++) {
        smc_text *const text = &builder->constants;
        smc_text_add(text, "constant real %s_table_%" PRIu32 "_%" PRIu32 "[] = {", all->name,
                     own->term->number, one->index);
        smc_stage_write_line_table(own->term, one->order, all == &own->tested, text);
        smc_text_add(text, "};\n");
        smc_emit_line(&builder->emitter,
                      "const lattice %s_%" PRIu32 " = {%" PRIu32 ", %" PRIu32 ", %" PRIu32
                      ", %d, %d, %" PRIu32 ", %" PRIu32 ", %" PRIu32 ", %" PRIu32
                      ", %s_table_%" PRIu32 "_%" PRIu32 "};",
                      all->name, one->index, one->order + 1, one->components, own->points,
                      one->has_values, one->has_gradients, in_plane, own->plane_step, in_row,
                      own->row_step, all->name, own->term->number, one->index);
        in_plane += plane_size_of(own, one);
        in_row += row_size_of(own, one);
    }
}

static void emit_outward_pass(const passes *own, const char *function)
{
    smc_emitter *const emitter = &own->term->builder->emitter;
    for (const lattice *one = own->given.list; one < own->given.list + own->given.count; one++)
        smc_emit_line(emitter, "%s(given_%" PRIu32 ", &INPUT(%" PRIu32 "), kept, member);",
                      function, one->index, one->first_input);
    smc_emit_line(emitter, "wait_for_team();");
}

static void emit_point(const passes *own)
{
    const smc_stage_builder *const builder = own->term->builder;
    smc_emitter *const emitter = &own->term->builder->emitter;
    smc_emit_line(emitter, "const uint q = row * %" PRIu32 " + x;", own->points);
    for (const lattice *one = own->given.list; one < own->given.list + own->given.count; one++) {
        const uint32_t k = one->index;
        smc_emit_line(emitter,
                      "lanes values_0_%" PRIu32 "[%" PRIu32 "], gradients_0_%" PRIu32 "[%" PRIu32
                      "];",
                      k, one->components, k, one->components * builder->directions);
        smc_emit_line(emitter,
                      "interpolate_in_row(given_%" PRIu32 ", &INPUT(%" PRIu32
                      "), kept, row, x, values_0_%" PRIu32 ", gradients_0_%" PRIu32 ");",
                      k, one->first_input, k, k);
    }
    for (const lattice *one = own->tested.list; one < own->tested.list + own->tested.count; one++) {
        const uint32_t f = one->index,
                       first = builder->request->form->first_components[f] * SMC_SLOTS;
        smc_emit_line(emitter, "lanes loads_%" PRIu32 "[%" PRIu32 "];", f,
                      one->components * SMC_SLOTS);
        for (uint32_t k = 0; k < one->components * SMC_SLOTS; k++)
            smc_emit_assign(emitter, own->loads[first + k], "loads_%" PRIu32 "[%" PRIu32 "]", f, k);
        smc_emit_line(emitter,
                      "add_to_row(tested_%" PRIu32 ", loads_%" PRIu32 ", x, sums_%" PRIu32 ");", f,
                      f, f);
    }
}

static void emit_rows(const passes *own)
{
    smc_emitter *const emitter = &own->term->builder->emitter;
    const lattice *const end = own->tested.list + own->tested.count;
    smc_emit_invariants(emitter, own->loads, SMC_SIDE_SLOTS);
    smc_emit_open(emitter, "FOR_OWN(row, %" PRIu32 ")", own->rows);
    for (const lattice *one = own->tested.list; one < end; one++)
        smc_emit_line(emitter, "lanes sums_%" PRIu32 "[%" PRIu32 "] = {(lanes)0};", one->index,
                      row_size_of(own, one));
    smc_emit_open(emitter, "for (uint x = 0; x < %" PRIu32 "; x++)", own->points);
    emit_point(own);
    smc_emit_close(emitter);
    for (const lattice *one = own->tested.list; one < end; one++)
        smc_emit_line(emitter, "KEEP_ROW(tested_%" PRIu32 ", sums_%" PRIu32 ");", one->index,
                      one->index);
    smc_emit_close(emitter);
    smc_emit_line(emitter, "wait_for_team();");
}

static void emit_term(const passes *own, bool is_first)
{
    smc_emitter *const emitter = &own->term->builder->emitter;
    const lattice *const end = own->tested.list + own->tested.count;
    const bool has_planes = own->term->builder->directions == 3;
    smc_emit_open(emitter, "/* degree %" PRIu32 " */", own->term->degree);
    declare(own, &own->given);
    declare(own, &own->tested);
    if (!is_first)
        smc_emit_line(emitter, "wait_for_team();");
    if (has_planes)
        emit_outward_pass(own, "nodes_to_planes");
    emit_outward_pass(own, "planes_to_rows");
    emit_rows(own);
    for (const lattice *one = own->tested.list; has_planes && one < end; one++)
        smc_emit_line(emitter, "rows_to_planes(tested_%" PRIu32 ", kept, member);", one->index);
    if (has_planes)
        smc_emit_line(emitter, "wait_for_team();");
    for (const lattice *one = own->tested.list; one < end; one++)
        smc_emit_line(emitter,
                      "to_nodes(tested_%" PRIu32 ", kept, places_%" PRIu32
                      ", %d, kept + VECTOR_%" PRIu32 ", member);",
                      one->index, one->index, !is_first, one->index);
    smc_emit_close(emitter);
}

/* The vectors lie in the scratch from `place` on. */
static void add_stores(smc_stage_builder *builder, uint32_t place)
{
    smc_stage_source *const source = builder->source;
    for (size_t b = 0; b < source->layout.vector_count; b++) {
        const smc_stage_block *const block = &source->layout.vectors[b];
        const smc_sided_element functions =
            smc_lattice_functions(builder->request->elements[0][block->row_field]);
        uint8_t list[SMC_MAX_CELL_NODES] = {0};
        smc_list_functions(&functions, (smc_stage_variant){0}, list);
        smc_text_add(&builder->constants,
                     "#define VECTOR_%" PRIu32 " %" PRIu32 "\nconstant uchar places_%" PRIu32
                     "[] = {",
                     block->row_field, place, block->row_field);
        for (uint32_t a = 0; a < functions.count; a++)
            smc_text_add(&builder->constants, "%d,", list[a]);
        smc_text_add(&builder->constants, "};\n");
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
        passes own;
        if (!has_loads(builder->request->terms->terms[k].load))
            continue;
        study(&builder->terms[k], count == 0, &own);
        emit_term(&own, count++ == 0);
        first_row = own.first_row;
    }
    if (count > 0)
        add_stores(builder, count == 1 && builder->directions == 3
                                ? first_row
                                : builder->source->coefficient_count);
}
