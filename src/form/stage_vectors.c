/* Lays out a stage's vectors, and divides them into tasks. A task makes a few rows for one
 * component: in a lattice, those of one line of functions. */
#include "base/memory.h"
#include "form/stage_builder.h"

/* One component of a field on one side. */
typedef struct vector_unit {
    uint32_t index, first_row, row_step;
    smc_sided_element functions; /* those that a load can reach */
} vector_unit;

/* The slots, as bits, in which a field has a load on either side. */
static uint32_t loaded_slots(const smc_stage_request *request, uint32_t field)
{
    uint32_t slots = 0;
    if (request->stored_slots)
        return request->stored_slots[field];
    for (size_t k = 0; k < request->terms->count; k++)
        for (uint32_t slot = 0; slot < SMC_TEST_SLOTS; slot++)
            if (request->terms->terms[k].load[slot] != SMC_ZERO &&
                smc_field_of_slot(request->form, slot) == field)
                slots |= 1U << slot % SMC_SLOTS;
    return slots;
}

static smc_sided_element tested_functions(const smc_stage_request *request, uint32_t field,
                                          uint32_t side)
{
    const smc_finite_element element = request->elements[side][field];
    if (request->domain == SMC_CELLS)
        return smc_cell_functions(element);
    return loaded_slots(request, field) == 1 ? smc_facet_functions(element, side)
                                             : smc_all_functions(element, side);
}

static void add_diagonal_strands(smc_stage_term *term, const vector_unit *unit)
{
    const uint32_t first = unit->index * SMC_SLOTS;
    smc_slot_factors factors = {
        .rows = unit->functions, .columns = unit->functions, .is_symmetric = true};
    for (uint32_t s = 0; term->couplings && s < SMC_SLOTS; s++)
        for (uint32_t t = 0; t < SMC_SLOTS; t++) {
            factors.values[s][t] = term->couplings[first + s][first + t];
            factors.is_symmetric &= factors.values[s][t] == term->couplings[first + t][first + s];
        }
    smc_stage_add_diagonal_strands(term, &factors);
}

static void add_load_strands(smc_stage_term *term, const vector_unit *unit)
{
    smc_slot_factors factors = {.rows = unit->functions,
                                .columns = smc_unit_function(term->builder)};
    for (uint32_t s = 0; s < SMC_SLOTS; s++)
        factors.values[s][0] = term->loads[unit->index * SMC_SLOTS + s];
    smc_stage_add_strands(term, &factors);
}

/* Stored functions that no load reaches get tasks with no strands, and so zeros. */
static void add_unit(smc_stage_builder *builder, const smc_stage_block *block,
                     const vector_unit *unit, uint32_t stored_count)
{
    smc_stage_source *const source = builder->source;
    const uint32_t count = unit->functions.count;
    const uint32_t tile = smc_lattice_axes(&unit->functions) > 0 ? unit->functions.element.order + 1
                                                                 : smc_stage_tile_of(count);
    smc_sided_element stored = unit->functions;
    stored.count = stored_count;
    smc_stage_task task = {.first_strand = (uint32_t)source->strand_count,
                           .places =
                               smc_stage_function_table(builder->terms, SMC_PLACE_TABLE, stored),
                           .first_place = unit->first_row,
                           .targets = {{block->first, block->rows, unit->row_step}}};
    for (size_t k = 0; k < builder->term_count; k++)
        if (builder->request->makes_diagonal)
            add_diagonal_strands(&builder->terms[k], unit);
        else
            add_load_strands(&builder->terms[k], unit);
    builder->vector_tile_rows = SMC_MAX(builder->vector_tile_rows, tile);
    for (; task.first_row < stored_count; task.first_row += task.rows, task.column++) {
        const bool is_loaded = task.first_row < count;
        task.rows = SMC_MIN(tile, (is_loaded ? count : stored_count) - task.first_row);
        task.end_strand = is_loaded ? (uint32_t)source->strand_count : task.first_strand;
        smc_stage_add_task(builder, &task);
    }
}

static void end_block(smc_stage_builder *builder, const smc_stage_block *block)
{
    smc_stage_source *const source = builder->source;
    if (source->task_count > 0)
        source->tasks[source->task_count - 1].copies = 1;
    source->vector_task_count = source->task_count;
    source->most_vector_rows = SMC_MAX(source->most_vector_rows, block->rows);
}

void smc_stage_add_value_task(smc_stage_builder *builder, uint32_t index, smc_expr value)
{
    const smc_stage_block block = {.rows = 1,
                                   .first = (uint64_t)index * builder->request->vector_items};
    builder->terms[0].loads[0] = value;
    add_unit(builder, &block,
             &(vector_unit){.row_step = 1, .functions = smc_unit_function(builder)}, 1);
    end_block(builder, &block);
}

static void add_field(smc_stage_builder *builder, uint32_t field)
{
    const smc_stage_request *const request = builder->request;
    smc_stage_layout *const layout = &builder->source->layout;
    const uint32_t first = request->form->first_components[field];
    const uint32_t components = request->form->first_components[field + 1] - first;
    smc_stage_block *const block = &layout->vectors[layout->vector_count++];
    uint32_t stored_counts[2] = {0};
    *block = (smc_stage_block){.row_field = field, .first = layout->vector_values};
    for (uint32_t side = 0; side < builder->sides; side++) {
        const smc_sided_element tested = tested_functions(request, field, side);
        stored_counts[side] =
            request->stores_all_rows ? tested.element.function_count : tested.count;
        block->rows += stored_counts[side] * components;
        if (request->stores_all_rows || tested.listing != SMC_FACET_FIRST)
            continue;
        block->facet_counts[side] = tested.count;
        for (uint32_t facet = 0; facet < smc_cell_of(request->types[side])->facet_count; facet++)
            smc_sort_functions(&tested, facet, block->facet_functions[side][facet]);
    }
    layout->vector_values += (uint64_t)request->vector_items * block->rows;
    if (builder->is_by_axes)
        return;
    for (uint32_t side = 0; side < builder->sides; side++) {
        vector_unit unit = {side * SMC_MAX_FORM_COMPONENTS + first,
                            side > 0 ? stored_counts[0] * components : 0, components,
                            tested_functions(request, field, side)};
        for (uint32_t k = 0; k < components; k++, unit.index++, unit.first_row++)
            add_unit(builder, block, &unit, stored_counts[side]);
    }
    end_block(builder, block);
}

sumac_status smc_stage_add_vector_tasks(smc_stage_builder *builder)
{
    const uint32_t fields = builder->request->form->field_count;
    SMC_CHECK(SMC_NEW(builder->emitter.error, builder->source->layout.vectors, fields));
    for (uint32_t field = 0; field < fields; field++)
        if (loaded_slots(builder->request, field))
            add_field(builder, field);
    return SUMAC_OK;
}
