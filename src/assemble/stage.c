#include "assemble/stage.h"

#include "assemble/stage_items.h"
#include "assemble/stage_shape.h"
#include "base/memory.h"

#include <inttypes.h>

/* In the order of the kernel's arguments. */
enum { RECORDS, INPUTS, TASKS, STRANDS, TABLES, SCRATCH, OWN_BUFFERS };

typedef struct visit_list {
    smc_buffer buffer;
    uint64_t count;
} visit_list;

struct smc_stage {
    const smc_form_plan *plan;
    smc_stage_layout layout;
    smc_stage_shape shape;
    smc_kernel kernel; /* none if there is nothing to store */
    smc_buffer settings, buffers[OWN_BUFFERS];
    visit_list all, chosen;
    bool has_all_matrices, is_at_points;
    uint64_t vector_tasks, tasks;
};

/* One pass over some items. A span with no bytes is not wanted. */
typedef struct pass {
    const visit_list *visits;
    smc_span vectors, matrices;
} pass;

/* Gives the index of the first argument that is left. */
static sumac_status bind(const smc_stage *stage, const pass *own, uint32_t *index)
{
    static const smc_buffer none = {0};
    const smc_buffer *const arrays = stage->plan->data.arrays;
    const size_t real_size = smc_real_size(stage->plan->base.choices.schedule.precision);
    const smc_buffer *const buffers[] = {&arrays[SMC_STATE],
                                         &arrays[SMC_RATE],
                                         &arrays[SMC_SECOND_RATE],
                                         &arrays[SMC_COORDINATES],
                                         &arrays[SMC_NODAL_PARAMETERS],
                                         &arrays[SMC_CELL_PARAMETERS],
                                         &stage->settings,
                                         &arrays[SMC_POINT_PARAMETERS],
                                         &stage->buffers[RECORDS],
                                         &stage->buffers[INPUTS],
                                         &stage->buffers[TASKS],
                                         &stage->buffers[STRANDS],
                                         &stage->buffers[TABLES],
                                         &stage->buffers[SCRATCH],
                                         &stage->plan->base.failure,
                                         &own->visits->buffer,
                                         own->vectors.bytes > 0 ? own->vectors.buffer : &none,
                                         own->matrices.bytes > 0 ? own->matrices.buffer : &none};
    const uint64_t counts[] = {own->vectors.offset / real_size, own->matrices.offset / real_size,
                               own->vectors.bytes > 0 ? 0 : stage->vector_tasks,
                               own->matrices.bytes > 0 ? stage->tasks : stage->vector_tasks};
    *index = 0;
    for (size_t k = 0; k < SMC_LENGTH(buffers); k++)
        SMC_CHECK(smc_kernel_set_buffer(&stage->kernel, (*index)++, buffers[k]));
    for (size_t k = 0; k < SMC_LENGTH(counts); k++)
        SMC_CHECK(smc_kernel_set_count(&stage->kernel, (*index)++, counts[k]));
    return SUMAC_OK;
}

static size_t groups_for(const smc_stage_shape *shape, uint64_t visits)
{
    return SMC_MIN(smc_divide_up(visits, shape->teams * shape->lanes), shape->most_groups);
}

/* With no visits it launches one idle group. */
static sumac_status launch(const smc_stage *stage, const pass *own, uint64_t visits)
{
    const smc_stage_shape *const shape = &stage->shape;
    uint32_t index = 0;
    uint64_t first = 0;
    SMC_CHECK(bind(stage, own, &index));
    SMC_CHECK(smc_kernel_set_count(&stage->kernel, index + 1, visits));
    do {
        const size_t groups = SMC_MAX(groups_for(shape, visits - first), 1);
        SMC_CHECK(smc_kernel_set_count(&stage->kernel, index, first));
        SMC_CHECK(smc_kernel_launch(&stage->kernel, groups, shape->teams * shape->team));
        first += groups * shape->teams * shape->lanes;
    } while (first < visits);
    return SUMAC_OK;
}

static sumac_status run(const smc_stage *stage, pass own)
{
    if (stage->vector_tasks == 0 && !stage->is_at_points)
        own.vectors.bytes = 0;
    if (stage->tasks == stage->vector_tasks)
        own.matrices.bytes = 0;
    if (own.visits->count == 0 || (own.vectors.bytes == 0 && own.matrices.bytes == 0))
        return SUMAC_OK;
    return launch(stage, &own, own.visits->count);
}

sumac_status smc_stage_run_integral(const smc_stage *stage, smc_span matrices, bool chosen_only,
                                    smc_span vectors)
{
    if (stage->has_all_matrices && !chosen_only)
        return run(stage, (pass){&stage->all, vectors, matrices});
    SMC_CHECK(run(stage, (pass){.visits = &stage->all, .vectors = vectors}));
    return run(stage, (pass){.visits = &stage->chosen, .matrices = matrices});
}

sumac_status smc_stage_run_values(const smc_stage *stage, smc_span results)
{
    return run(stage, (pass){.visits = &stage->all, .vectors = results});
}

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
    const smc_stage_shape *const shape = &stage->shape;
    const size_t scratch_teams =
        shape->is_local ? 0 : groups_for(shape, stage->all.count) * shape->teams;
    SMC_CHECK(smc_buffer_create(context, "the cells' tasks",
                                source->task_count * sizeof *source->tasks, source->tasks,
                                &stage->buffers[TASKS]));
    SMC_CHECK(smc_buffer_create(context, "the cells' tasks",
                                source->strand_count * sizeof *source->strands, source->strands,
                                &stage->buffers[STRANDS]));
    SMC_CHECK(smc_buffer_create_reals(context, "the shape functions", precision,
                                      variant_count * source->table_size, source->tables,
                                      &stage->buffers[TABLES]));
    return smc_buffer_create_reals(context, "the values at the points", precision,
                                   scratch_teams * shape->scratch_size * shape->lanes, NULL,
                                   &stage->buffers[SCRATCH]);
}

/* Some drivers finish compiling at the first launch. */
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
    sumac_status status = smc_kernel_create(context, &text, "stage", &stage->kernel);
    smc_text_release(&text);
    SMC_CHECK(status);
    smc_context_start_timer(context, "build");
    status = launch(stage, &(pass){.visits = &stage->all}, 0);
    if (status == SUMAC_OK)
        status = smc_device_finish(context);
    smc_context_stop_timer(context);
    return status;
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
                           smc_visit_request chosen, smc_stage **made)
{
    sumac_status status = SUMAC_OK;
    sumac_context *const context = planner->plan->base.context;
    smc_variants variants = {0};
    smc_stage_source source = {0};
    smc_stage *stage = NULL;
    uint32_t record_words = 0;
    SMC_TRY(SMC_NEW(planner->error, stage, 1));
    SMC_TRY(smc_variants_find(items, &variants, planner->error));
    describe_items(planner, items, request);
    request->variant_count = variants.count;
    request->variants = variants.list;
    SMC_TRY(smc_stage_source_create(request, &source, planner->error));
    *stage = (smc_stage){.plan = planner->plan,
                         .layout = source.layout,
                         .shape = smc_stage_shape_of(&source, &planner->plan->base.choices.schedule,
                                                     &context->device->traits),
                         .has_all_matrices = !chosen.is_compact,
                         .is_at_points = request->value_count > 0 && !request->integrates,
                         .vector_tasks = source.vector_task_count,
                         .tasks = source.task_count};
    source.layout = (smc_stage_layout){0};
    if (items->count == 0 || (stage->tasks == 0 && !stage->is_at_points))
        goto done;
    SMC_TRY(check_points(planner, items, &source));
    chosen.variants = &variants;
    chosen.lanes = (uint32_t)stage->shape.lanes;
    const smc_visit_request all = {&variants, chosen.lanes, .count = items->count};
    SMC_TRY(smc_stage_upload_visits(context, &all, &stage->all.buffer, &stage->all.count));
    SMC_TRY(smc_stage_upload_visits(context, &chosen, &stage->chosen.buffer, &stage->chosen.count));
    SMC_TRY(smc_stage_upload_records(planner, items, &variants, &source, &stage->buffers[RECORDS],
                                     &stage->buffers[INPUTS], &record_words));
    SMC_TRY(upload_work(&source, variants.count, stage));
    SMC_TRY(upload_settings(planner, items, &source, stage));
    SMC_TRY(build_kernel(&source, record_words, stage));
done:
    smc_variants_release(&variants);
    smc_stage_source_release(&source);
    if (status != SUMAC_OK)
        smc_stage_destroy(stage);
    *made = status == SUMAC_OK ? stage : NULL;
    return status;
}

sumac_status smc_stage_create_integral(smc_planner *planner, const smc_integral_request *request,
                                       smc_stage **stage)
{
    smc_stage_request wanted = {.terms = request->terms,
                                .matrix_items = request->wants_matrices ? request->items->count
                                                                        : request->chosen_count};
    const smc_visit_request chosen = {.count = request->chosen_count,
                                      .items = request->chosen,
                                      .is_compact = !request->wants_matrices};
    return create(planner, request->items, &wanted, chosen, stage);
}

sumac_status smc_stage_create_values(smc_planner *planner, const smc_values_request *request,
                                     smc_stage **stage)
{
    smc_stage_request wanted = {.degree = request->degree,
                                .value_count = request->value_count,
                                .values = request->values,
                                .integrates = request->integrates};
    return create(planner, request->items, &wanted, (smc_visit_request){0}, stage);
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
    for (size_t k = 0; k < OWN_BUFFERS; k++)
        smc_buffer_release(&stage->buffers[k]);
    smc_buffer_release(&stage->all.buffer);
    smc_buffer_release(&stage->chosen.buffer);
    free(stage->layout.matrices);
    free(stage->layout.vectors);
    free(stage);
}
