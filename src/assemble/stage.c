#include "assemble/stage.h"

#include "assemble/stage_part.h"
#include "assemble/stage_run.h"
#include "base/memory.h"

#include <inttypes.h>

static sumac_status upload_settings(smc_planner *planner, const smc_items *items,
                                    const smc_stage_source *source, smc_stage *stage)
{
    bool *is_used = NULL;
    SMC_CHECK(SMC_NEW(planner->error, is_used, items->regions->count));
    for (uint32_t side = 0; side < smc_items_side_count(items); side++)
        for (uint32_t k = 0; k < items->count; k++)
            is_used[items->sides[side].regions ? items->sides[side].regions[k] : 0] = true;
    const smc_constant_request request = {planner->binding.graph,   source->settings,
                                          source->setting_count,    items->regions->count,
                                          items->regions->supplies, is_used};
    const sumac_status status =
        smc_constants_tabulate(&planner->plan->constants, &request, &stage->settings);
    free(is_used);
    return status;
}

static sumac_status upload_work(const smc_stage_source *source, uint32_t variant_count,
                                smc_stage *stage)
{
    sumac_context *const context = stage->plan->base.context;
    const smc_precision precision = stage->plan->base.choices.schedule.precision;
    SMC_CHECK(smc_buffer_create(context, "the cells' tasks",
                                source->task_count * sizeof *source->tasks, source->tasks,
                                &stage->buffers[SMC_STAGE_TASKS]));
    SMC_CHECK(smc_buffer_create(context, "the cells' tasks",
                                source->strand_count * sizeof *source->strands, source->strands,
                                &stage->buffers[SMC_STAGE_STRANDS]));
    return smc_buffer_create_reals(context, "the shape functions", precision,
                                   variant_count * source->table_size, source->tables,
                                   &stage->buffers[SMC_STAGE_TABLES]);
}

sumac_status smc_stage_upload_items(const smc_planner *planner, const smc_items *items,
                                    const smc_stage_source *source, smc_visit_request chosen,
                                    smc_stage *stage, uint32_t *record_words)
{
    sumac_context *const context = stage->plan->base.context;
    const smc_stage_shape *const shape = &stage->shape;
    chosen.lanes = (uint32_t)shape->lanes;
    const smc_visit_request all = {chosen.variants, chosen.lanes, .count = items->count};
    SMC_CHECK(smc_stage_upload_visits(context, &all, &stage->all.buffer, &stage->all.count));
    SMC_CHECK(
        smc_stage_upload_visits(context, &chosen, &stage->chosen.buffer, &stage->chosen.count));
    SMC_CHECK(smc_stage_upload_records(planner, items, chosen.variants, source,
                                       &stage->buffers[SMC_STAGE_RECORDS],
                                       &stage->buffers[SMC_STAGE_INPUTS], record_words));
    const size_t teams =
        shape->is_local ? 0 : smc_stage_groups(shape, stage->all.count) * shape->teams;
    return smc_buffer_create_scratch(
        context, "the values at the points",
        teams * shape->scratch_size * shape->lanes *
            smc_real_size(stage->plan->base.choices.schedule.precision),
        &stage->buffers[SMC_STAGE_SCRATCH]);
}

static sumac_status build_kernel(const smc_stage_source *source, uint32_t record_words,
                                 smc_stage *stage)
{
    sumac_context *const context = stage->plan->base.context;
    const smc_stage_shape *const shape = &stage->shape;
    smc_text text = {0};
    smc_text_add(&text,
                 "#define SINGLE %d\n#define LANES %zu\n#define TEAM %zu\n#define TEAMS %zu\n"
                 "#define SCRATCH_SIZE %zu\n#define SCRATCH_IS_LOCAL %d\n#define SCRATCH_SPACE %s\n"
                 "#define RECORD_WORDS %" PRIu32 "\n",
                 stage->plan->base.choices.schedule.precision == SMC_SINGLE, shape->lanes,
                 shape->team, shape->teams, shape->scratch_size, shape->is_local,
                 shape->is_local ? "local" : "global", record_words);
    smc_source_include(&text, "kernels/real.cl");
    smc_text_add(&text, "%s", smc_text_string(&source->text));
    const sumac_status status = smc_kernel_create(context, &text, "stage", &stage->kernel);
    smc_text_release(&text);
    return status == SUMAC_OK ? smc_stage_warm_up(stage) : status;
}

static void describe_items(const smc_planner *planner, const smc_items *items,
                           smc_stage_request *request)
{
    const sumac_problem *const problem = planner->problem;
    request->graph = planner->binding.graph;
    request->form = &planner->binding.form;
    request->domain = items->regions->domain;
    request->dimension = problem->mesh->space_dimension;
    request->plane = problem->mesh->coordinates;
    request->nodal_components = planner->plan->supplies.widths[SUMAC_AT_NODES];
    request->point_components = planner->plan->supplies.widths[SUMAC_AT_POINTS];
    request->vector_items = items->count;
    for (uint32_t rate = 0; rate < SMC_RATES; rate++)
        request->has_rate[rate] = planner->plan->data.arrays[smc_state_array(rate)].bytes > 0;
    for (uint32_t side = 0; side < smc_items_side_count(items); side++) {
        request->types[side] = items->sides[side].type;
        for (uint32_t field = 0; field < request->form->field_count; field++)
            request->elements[side][field] =
                problem->fields[field].space->elements[request->types[side]];
    }
}

static sumac_status check_points(const smc_planner *planner, const smc_items *items,
                                 const smc_stage_source *source)
{
    if (!source->uses_plan_points ||
        (items->regions->domain == SMC_CELLS && planner->first_points &&
         planner->plan->points.per_cell[items->sides[0].type] == source->unlumped_points))
        return SUMAC_OK;
    return SMC_FAIL(planner->error, SUMAC_ERROR_UNSUPPORTED,
                    "%s: values at the quadrature points serve only the plan's own rule on cells",
                    planner->problem->form->name);
}

static sumac_status create(smc_planner *planner, const smc_items *items, smc_stage_request *request,
                           smc_visit_request chosen, const smc_integral_request *integral,
                           smc_stage_model *model, smc_stage **made)
{
    sumac_status status = SUMAC_OK;
    sumac_context *const context = planner->plan->base.context;
    smc_variants variants = {0};
    smc_stage_source source = {0};
    smc_stage *stage = NULL;
    uint32_t record_words = 0;
    smc_items held = *items;
    held.count = model ? 1 : items->count;
    SMC_TRY(SMC_NEW(planner->error, stage, 1));
    SMC_TRY(smc_variants_find(items, &variants, planner->error));
    describe_items(planner, &held, request);
    request->variant_count = variants.count;
    request->variants = variants.list;
    SMC_TRY(smc_stage_source_create(request, &source, planner->error));
    *stage = (smc_stage){.plan = planner->plan,
                         .layout = source.layout,
                         .shape = smc_stage_shape_of(&source, &planner->plan->base.choices.schedule,
                                                     &context->device->traits),
                         .direction = integral ? integral->direction : NULL,
                         .blames_no_cell = integral && integral->blames_no_cell,
                         .has_all_matrices = !chosen.is_compact,
                         .is_at_points = request->value_count > 0 && !request->integrates,
                         .vector_tasks = source.vector_task_count,
                         .tasks = source.task_count};
    source.layout = (smc_stage_layout){0};
    if (items->count == 0 || (stage->tasks == 0 && !stage->is_at_points))
        goto done;
    SMC_TRY(check_points(planner, items, &source));
    chosen.variants = &variants;
    SMC_TRY(smc_stage_upload_items(planner, &held, &source, chosen, stage, &record_words));
    SMC_TRY(upload_work(&source, variants.count, stage));
    SMC_TRY(upload_settings(planner, items, &source, stage));
    smc_planner_note_source(planner,
                            request->makes_diagonal ? "K's diagonal"
                            : request->stored_slots ? "F or K x, without a matrix"
                            : request->terms        ? "K and F, staged"
                            : request->integrates   ? "a functional"
                                                    : "values at the points",
                            request->domain, request->types, &source.text);
    SMC_TRY(build_kernel(&source, record_words, stage));
done:
    if (model) {
        *model = (smc_stage_model){stage, variants, source};
    } else {
        smc_variants_release(&variants);
        smc_stage_source_release(&source);
    }
    if (status != SUMAC_OK)
        smc_stage_destroy(stage);
    *made = status == SUMAC_OK ? stage : NULL;
    return status;
}

sumac_status smc_stage_create_integral(smc_planner *planner, const smc_integral_request *request,
                                       smc_stage_model *model, smc_stage **stage)
{
    smc_stage_request wanted = {.terms = request->terms,
                                .matrix_items = request->wants_matrices ? request->items->count
                                                                        : request->chosen_count,
                                .stores_all_rows = request->chosen_count > 0,
                                .stored_slots = request->stored_slots,
                                .makes_diagonal = request->makes_diagonal};
    if (model)
        wanted.matrix_items = SMC_MIN(wanted.matrix_items, 1);
    const smc_visit_request chosen = {.count = model ? 0 : request->chosen_count,
                                      .items = request->chosen,
                                      .is_compact = !request->wants_matrices};
    return create(planner, request->items, &wanted, chosen, request, model, stage);
}

sumac_status smc_stage_create_values(smc_planner *planner, const smc_values_request *request,
                                     smc_stage **stage)
{
    smc_stage_request wanted = {.degree = request->degree,
                                .value_count = request->value_count,
                                .values = request->values,
                                .integrates = request->integrates};
    return create(planner, request->items, &wanted, (smc_visit_request){0}, NULL, NULL, stage);
}

const smc_stage_layout *smc_stage_layout_of(const smc_stage *stage)
{
    return &stage->layout;
}

void smc_stage_destroy(smc_stage *stage)
{
    if (!stage)
        return;
    smc_kernel_release(&stage->kernel);
    smc_buffer_release(&stage->settings);
    for (size_t k = 0; k < SMC_STAGE_BUFFERS; k++)
        smc_buffer_release(&stage->buffers[k]);
    smc_buffer_release(&stage->all.buffer);
    smc_buffer_release(&stage->chosen.buffer);
    free(stage->layout.matrices);
    free(stage->layout.vectors);
    free(stage);
}
