#include "form/stage_source.h"

#include "base/memory.h"
#include "device/program.h"
#include "form/stage_builder.h"

#include <inttypes.h>

static void choose_tiles(smc_stage_builder *builder)
{
    const smc_stage_request *const request = builder->request;
    uint32_t most = 1;
    for (uint32_t side = 0; request->terms && side < builder->sides; side++)
        for (uint32_t field = 0; field < request->form->field_count; field++)
            most = SMC_MAX(most, request->elements[side][field].function_count);
    builder->most_columns = most;
    builder->tile_rows = smc_stage_tile_of(most);
    builder->vector_tile_rows = 1;
}

static sumac_status start_terms(smc_stage_builder *builder)
{
    const smc_rule_terms *const terms = builder->request->terms;
    const size_t count = terms ? terms->count : 1;
    SMC_CHECK(SMC_NEW(builder->emitter.error, builder->terms, count));
    builder->term_count = count;
    for (uint32_t k = 0; k < count; k++) {
        smc_stage_term *const term = &builder->terms[k];
        term->builder = builder;
        term->number = k;
        term->degree = terms ? terms->terms[k].degree : builder->request->degree;
        if (terms && terms->terms[k].is_lumped)
            term->lumped = &builder->request->elements[0][terms->terms[k].lumped_field];
        SMC_CHECK(smc_stage_count_points(term));
        builder->source->most_points = SMC_MAX(builder->source->most_points, term->points);
        if (!term->lumped)
            builder->source->unlumped_points =
                SMC_MAX(builder->source->unlumped_points, term->points);
    }
    if (!builder->is_by_axes)
        smc_stage_choose_lines(builder);
    return SUMAC_OK;
}

/* One substitution serves loads and couplings, so that they share what they have in common. */
static sumac_status take_factors(smc_stage_term *term, const smc_rule_term *given)
{
    smc_error *const error = term->builder->emitter.error;
    const smc_stage_request *const request = term->builder->request;
    const size_t couplings =
        request->matrix_items > 0 || request->makes_diagonal ? given->coupling_count : 0;
    smc_expr *roots = NULL;
    if (couplings > 0)
        SMC_CHECK(SMC_NEW(error, term->couplings, SMC_TEST_SLOTS));
    SMC_CHECK(SMC_NEW(error, roots, SMC_TEST_SLOTS + couplings));
    for (size_t k = 0; k < SMC_TEST_SLOTS + couplings; k++)
        roots[k] = k < SMC_TEST_SLOTS ? given->load[k] : given->couplings[k - SMC_TEST_SLOTS].value;
    smc_stage_substitute(term, roots, SMC_TEST_SLOTS + couplings, roots);
    for (size_t k = 0; k < SMC_TEST_SLOTS; k++)
        term->loads[k] = roots[k];
    for (size_t k = 0; k < couplings; k++)
        term->couplings[given->couplings[k].test][given->couplings[k].trial] =
            roots[SMC_TEST_SLOTS + k];
    free(roots);
    return SUMAC_OK;
}

static sumac_status add_integral(smc_stage_builder *builder)
{
    for (size_t k = 0; k < builder->term_count; k++)
        SMC_CHECK(take_factors(&builder->terms[k], &builder->request->terms->terms[k]));
    SMC_CHECK(smc_stage_add_vector_tasks(builder));
    return smc_stage_add_matrix_tasks(builder);
}

/* Values at points need no task: they are the coefficients. */
static sumac_status add_values(smc_stage_builder *builder)
{
    const smc_stage_request *const request = builder->request;
    smc_expr *values = NULL;
    SMC_CHECK(SMC_NEW(builder->emitter.error, values, request->value_count));
    smc_stage_substitute(builder->terms, request->values, request->value_count, values);
    for (uint32_t k = 0; k < request->value_count; k++)
        if (request->integrates)
            smc_stage_add_value_task(builder, k, values[k]);
        else
            smc_stage_add_coefficient(builder->terms, values[k], false, false);
    builder->source->uses_plan_points |= !request->integrates;
    free(values);
    return SUMAC_OK;
}

/* Gives the first input that is a setting of the text. */
static uint32_t emit_terms(smc_stage_builder *builder)
{
    smc_emitter *const emitter = &builder->emitter;
    smc_emit_open(emitter, "EVALUATE_POINTS");
    if (builder->is_by_axes)
        smc_stage_emit_axes(builder);
    for (size_t k = 0; !builder->is_by_axes && k < builder->term_count; k++)
        smc_stage_emit_term(&builder->terms[k]);
    smc_emit_close(emitter);
    const uint32_t first = (uint32_t)builder->source->input_count;
    for (uint32_t k = 0; k < emitter->setting_count; k++)
        smc_stage_add_input(builder,
                            (smc_stage_input){.origin = SMC_FROM_SETTINGS, .component = k});
    return first;
}

static void compose(const smc_stage_builder *builder, uint32_t first_setting)
{
    const smc_stage_request *const request = builder->request;
    smc_stage_source *const source = builder->source;
    const struct {
        const char *name;
        size_t value;
    } sizes[] = {
        {"DIRECTIONS", builder->directions},
        {"INPUTS", source->input_count},
        {"FIRST_SETTING", first_setting},
        {"COEFFICIENTS", source->coefficient_count},
        {"POINT_PARAMETERS", source->uses_plan_points ? request->point_components : 0},
        {"POINT_RESULTS", request->terms || request->integrates ? 0 : request->value_count},
        {"TABLE_SIZE", source->table_size},
        {"TILE_ROWS", builder->tile_rows},
        {"VECTOR_TILE_ROWS", builder->vector_tile_rows},
        {"LINE_POINTS", builder->line_points},
        {"IS_BY_AXES", builder->is_by_axes},
        {"MOMENT_COLUMNS", builder->most_columns},
        {"VECTOR_TASKS", source->vector_task_count},
        {"HAS_MATRICES", source->task_count > source->vector_task_count},
    };
    for (size_t k = 0; k < SMC_LENGTH(sizes); k++)
        smc_text_add(&source->text, "#define %s %zu\n", sizes[k].name, sizes[k].value);
    smc_emit_include_functions(&builder->emitter, &source->text);
    smc_source_include(&source->text, "kernels/stage_point.cl");
    if (builder->line_points > 0)
        smc_source_include(&source->text, "kernels/stage_lattice.cl");
    if (builder->is_by_axes)
        smc_source_include(&source->text, "kernels/stage_axes.cl");
    smc_text_add(&source->text, "#line 1 \"generated\"\n%s%s", smc_text_string(&builder->constants),
                 smc_text_string(&builder->emitter.text));
    static const char *const files[] = {"kernels/prefetch.cl",     "kernels/stage_task.cl",
                                        "kernels/stage_lanes.cl",  "kernels/stage_vector.cl",
                                        "kernels/stage_matrix.cl", "kernels/stage_sum.cl"};
    for (size_t k = 0; k < SMC_LENGTH(files); k++)
        smc_source_include(&source->text, files[k]);
}

static sumac_status build(smc_stage_builder *builder)
{
    choose_tiles(builder);
    SMC_CHECK(start_terms(builder));
    SMC_CHECK(builder->request->terms ? add_integral(builder) : add_values(builder));
    SMC_CHECK(builder->emitter.status);
    SMC_CHECK(smc_graph_status(builder->graph, builder->emitter.error));
    const uint32_t first_setting = emit_terms(builder);
    SMC_CHECK(builder->emitter.status);
    SMC_CHECK(smc_stage_fill_tables(builder));
    SMC_CHECK(smc_text_status(&builder->constants, builder->emitter.error));
    compose(builder, first_setting);
    return smc_text_status(&builder->source->text, builder->emitter.error);
}

sumac_status smc_stage_source_create(const smc_stage_request *request, smc_stage_source *source,
                                     smc_error *error)
{
    *source = (smc_stage_source){.table_size = SMC_FIRST_STAGE_TABLE};
    smc_stage_builder builder = {
        .request = request,
        .source = source,
        .graph = request->graph,
        .emitter = {.write_leaf = smc_stage_write_leaf, .graph = request->graph, .error = error},
        .is_by_axes = smc_stage_suits_axes(request),
        .sides = request->domain == SMC_INTERIOR ? 2 : 1,
        .directions = smc_cell_of(request->types[0])->dimension};
    smc_emit_proceed(&builder.emitter, build(&builder));
    const sumac_status status = smc_emitter_finish(&builder.emitter);
    source->settings = builder.emitter.settings;
    source->setting_count = builder.emitter.setting_count;
    smc_text_release(&builder.emitter.text);
    smc_text_release(&builder.constants);
    for (size_t k = 0; k < builder.term_count; k++) {
        free(builder.terms[k].couplings);
        free(builder.terms[k].coefficients);
    }
    free(builder.terms);
    free(builder.tables);
    return status;
}

void smc_stage_source_release(smc_stage_source *source)
{
    smc_text_release(&source->text);
    free(source->layout.matrices);
    free(source->layout.vectors);
    free(source->inputs);
    free(source->settings);
    free(source->strands);
    free(source->tasks);
    free(source->tables);
    *source = (smc_stage_source){0};
}
