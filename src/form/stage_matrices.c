/* Lays out a stage's matrices, and divides them into tasks. A task makes a few rows of one column,
 * for one pair of components. Where two pairs have the same couplings, transposed, one is computed
 * and stored twice, so a symmetric form gives an exactly symmetric matrix. */
#include "base/memory.h"
#include "form/stage_builder.h"

/* A unit's functions, and where their unknowns lie among those of its field in an item. */
typedef struct unit {
    uint32_t index, field, first, step;
    smc_sided_element functions;
} unit;

/* The tasks of one pair of units differ only in their rows and column. */
typedef struct unit_pair {
    uint32_t first_strand, end_strand;
    bool is_mirrored;
} unit_pair;

static uint32_t components_of(const smc_stage_builder *builder, uint32_t field)
{
    const uint32_t *const firsts = builder->request->form->first_components;
    return firsts[field + 1] - firsts[field];
}

/* Those of a field on the first few sides. */
static uint32_t unknowns_of(const smc_stage_builder *builder, uint32_t field, uint32_t sides)
{
    uint32_t functions = 0;
    for (uint32_t side = 0; side < sides; side++)
        functions += builder->request->elements[side][field].function_count;
    return functions * components_of(builder, field);
}

static uint32_t units_of(const smc_stage_builder *builder, uint32_t field)
{
    return builder->sides * components_of(builder, field);
}

/* A field's units run by side and then by component. */
static unit unit_of(const smc_stage_builder *builder, uint32_t field, uint32_t k)
{
    const uint32_t components = components_of(builder, field), side = k / components;
    return (unit){side * SMC_MAX_FORM_COMPONENTS + builder->request->form->first_components[field] +
                      k % components,
                  field, unknowns_of(builder, field, side) + k % components, components,
                  smc_all_functions(builder->request->elements[side][field], side)};
}

static smc_expr coupling_of(const smc_stage_term *term, const unit *row, uint32_t s,
                            const unit *column, uint32_t t)
{
    return term->couplings
               ? term->couplings[row->index * SMC_SLOTS + s][column->index * SMC_SLOTS + t]
               : SMC_ZERO;
}

static bool is_mirrored(const smc_stage_builder *builder, const unit *one, const unit *other)
{
    bool has_any = false;
    for (size_t k = 0; k < builder->term_count; k++)
        for (uint32_t pair = 0; pair < SMC_SLOT_PAIRS; pair++) {
            const uint32_t s = pair / SMC_SLOTS, t = pair % SMC_SLOTS;
            const smc_expr value = coupling_of(&builder->terms[k], one, s, other, t);
            if (value != coupling_of(&builder->terms[k], other, t, one, s))
                return false;
            has_any |= value != SMC_ZERO;
        }
    return has_any;
}

static unit_pair study_pair(smc_stage_builder *builder, const unit *row, const unit *column)
{
    unit_pair pair = {(uint32_t)builder->source->strand_count, 0,
                      is_mirrored(builder, row, column)};
    for (size_t k = 0; k < builder->term_count && !(pair.is_mirrored && row->index > column->index);
         k++) {
        smc_slot_factors factors = {.rows = row->functions,
                                    .columns = column->functions,
                                    .is_for_matrix = true,
                                    .is_symmetric =
                                        pair.is_mirrored && row->index == column->index};
        for (uint32_t s = 0; s < SMC_SLOTS; s++)
            for (uint32_t t = 0; t < SMC_SLOTS; t++)
                factors.values[s][t] = coupling_of(&builder->terms[k], row, s, column, t);
        smc_stage_add_strands(&builder->terms[k], &factors);
    }
    pair.end_strand = (uint32_t)builder->source->strand_count;
    return pair;
}

static const smc_stage_block *find_matrix(const smc_stage_layout *layout, uint32_t row_field,
                                          uint32_t column_field)
{
    const smc_stage_block *block = layout->matrices;
    while (block->row_field != row_field || block->column_field != column_field)
        block++;
    return block;
}

/* Where the entry of two functions lies. */
static smc_stage_target target_of(const smc_stage_builder *builder, const unit *row, uint32_t a,
                                  const unit *column, uint32_t b)
{
    const smc_stage_block *const block =
        find_matrix(&builder->source->layout, row->field, column->field);
    const uint32_t place =
        (row->first + a * row->step) * block->columns + column->first + b * column->step;
    return (smc_stage_target){block->first + place, block->rows * block->columns,
                              row->step * block->columns};
}

static void add_matrix_task(smc_stage_builder *builder, const unit_pair *pair, const unit *row,
                            uint32_t a, const unit *column, uint32_t b)
{
    const bool is_triangle = pair->is_mirrored && row->index == column->index;
    const uint32_t end = is_triangle ? b + 1 : row->functions.element.function_count;
    if (a >= end || (pair->is_mirrored && row->index > column->index))
        return;
    smc_stage_task task = {.first_strand = pair->first_strand,
                           .end_strand = pair->end_strand,
                           .column = b,
                           .first_row = a,
                           .rows = SMC_MIN(builder->tile_rows, end - a),
                           .copies = 1,
                           .targets = {target_of(builder, row, a, column, b)}};
    if (pair->is_mirrored) {
        task.targets[task.copies++] = target_of(builder, column, b, row, a);
        task.targets[1].row_step = row->step;
    }
    smc_stage_add_task(builder, &task);
}

/* Neighbouring tasks have neighbouring columns, so a team's stores coalesce. */
static void add_matrix_unit(smc_stage_builder *builder, const unit *row, uint32_t column_field)
{
    const uint32_t components = components_of(builder, column_field);
    const uint32_t count = units_of(builder, column_field);
    unit columns[SMC_UNITS];
    unit_pair pairs[SMC_UNITS];
    for (uint32_t k = 0; k < count; k++) {
        columns[k] = unit_of(builder, column_field, k);
        pairs[k] = study_pair(builder, row, &columns[k]);
    }
    for (uint32_t a = 0; a < row->functions.element.function_count; a += builder->tile_rows)
        for (uint32_t first = 0; first < count; first += components)
            for (uint32_t b = 0; b < columns[first].functions.element.function_count; b++)
                for (uint32_t k = first; k < first + components && k < count; k++)
                    add_matrix_task(builder, &pairs[k], row, a, &columns[k], b);
}

static sumac_status lay_out(smc_stage_builder *builder)
{
    const smc_stage_request *const request = builder->request;
    const uint32_t fields = request->form->field_count;
    smc_stage_layout *const layout = &builder->source->layout;
    bool is_coupled[SMC_MAX_FIELDS][SMC_MAX_FIELDS] = {{false}};
    for (size_t k = 0; request->matrix_items > 0 && k < request->terms->count; k++) {
        const smc_rule_term *const term = &request->terms->terms[k];
        for (size_t c = 0; c < term->coupling_count; c++)
            is_coupled[smc_field_of_slot(request->form, term->couplings[c].test)]
                      [smc_field_of_slot(request->form, term->couplings[c].trial)] = true;
    }
    SMC_CHECK(SMC_NEW(builder->emitter.error, layout->matrices, (size_t)fields * fields));
    for (uint32_t row = 0; row < fields; row++)
        for (uint32_t column = 0; column < fields; column++) {
            if (!is_coupled[row][column])
                continue;
            smc_stage_block *const block = &layout->matrices[layout->matrix_count++];
            *block = (smc_stage_block){row, column, unknowns_of(builder, row, builder->sides),
                                       unknowns_of(builder, column, builder->sides),
                                       .first = layout->matrix_values};
            layout->matrix_values += (uint64_t)request->matrix_items * block->rows * block->columns;
        }
    return SUMAC_OK;
}

sumac_status smc_stage_add_matrix_tasks(smc_stage_builder *builder)
{
    const smc_stage_layout *const layout = &builder->source->layout;
    SMC_CHECK(lay_out(builder));
    for (size_t m = 0; m < layout->matrix_count; m++)
        for (uint32_t k = 0; k < units_of(builder, layout->matrices[m].row_field); k++) {
            const unit row = unit_of(builder, layout->matrices[m].row_field, k);
            add_matrix_unit(builder, &row, layout->matrices[m].column_field);
        }
    return SUMAC_OK;
}
