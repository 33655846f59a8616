#include "assemble/stage_part.h"

#include "assemble/stage_run.h"
#include "base/memory.h"
#include "sum/gather.h"

void smc_stage_model_release(smc_stage_model *model)
{
    smc_variants_release(&model->variants);
    smc_stage_source_release(&model->source);
}

/* Blocks follow one another, so with `items` in place of one, each starts as many times later. */
static sumac_status spread_blocks(const smc_stage_block *blocks, size_t count, uint64_t items,
                                  smc_stage_block **spread, smc_error *error)
{
    SMC_CHECK(SMC_NEW(error, *spread, count));
    for (size_t k = 0; k < count; k++) {
        (*spread)[k] = blocks[k];
        (*spread)[k].first *= items;
    }
    return SUMAC_OK;
}

static void move_target(const smc_stage_block *blocks, const smc_stage_block *spread, size_t count,
                        smc_stage_target *target)
{
    size_t k = 0;
    while (k + 1 < count && blocks[k + 1].first <= target->first)
        k++;
    target->first = spread[k].first + (target->first - blocks[k].first);
}

static sumac_status upload_tasks(const smc_stage_model *model, smc_stage *part)
{
    sumac_context *const context = part->plan->base.context;
    const smc_stage_layout *const from = &model->stage->layout, *const to = &part->layout;
    const smc_stage_source *const source = &model->source;
    smc_stage_task *tasks = NULL;
    SMC_CHECK(SMC_NEW(&context->error, tasks, source->task_count));
    for (size_t t = 0; t < source->task_count; t++) {
        tasks[t] = source->tasks[t];
        for (size_t k = 0; k < SMC_LENGTH(tasks[t].targets); k++)
            if (t < source->vector_task_count)
                move_target(from->vectors, to->vectors, to->vector_count, &tasks[t].targets[k]);
            else
                move_target(from->matrices, to->matrices, to->matrix_count, &tasks[t].targets[k]);
    }
    const sumac_status status =
        smc_buffer_create(context, "the cells' tasks", source->task_count * sizeof *tasks, tasks,
                          &part->buffers[SMC_STAGE_TASKS]);
    free(tasks);
    return status;
}

static sumac_status lay_out(const smc_stage_layout *one, const smc_integral_request *request,
                            smc_stage_layout *layout, smc_error *error)
{
    const uint64_t vectors = request->items->count;
    const uint64_t matrices = request->wants_matrices ? vectors : request->chosen_count;
    layout->matrix_values = one->matrix_values * matrices;
    layout->vector_values = one->vector_values * vectors;
    SMC_CHECK(spread_blocks(one->matrices, one->matrix_count, matrices, &layout->matrices, error));
    return spread_blocks(one->vectors, one->vector_count, vectors, &layout->vectors, error);
}

static sumac_status upload_items(const smc_planner *planner, const smc_stage_model *model,
                                 const smc_item_list *listed, const smc_integral_request *request,
                                 smc_stage *part)
{
    smc_variants variants = model->variants;
    uint32_t record_words = 0;
    SMC_CHECK(SMC_NEW(planner->error, variants.of_item, listed->count));
    smc_gather_on_host(listed->numbers, listed->count, sizeof *variants.of_item,
                       model->variants.of_item, variants.of_item);
    const smc_visit_request chosen = {.variants = &variants,
                                      .count = request->chosen_count,
                                      .items = request->chosen,
                                      .is_compact = !request->wants_matrices};
    const sumac_status status = smc_stage_upload_items(planner, request->items, &model->source,
                                                       chosen, part, &record_words);
    free(variants.of_item);
    return status;
}

sumac_status smc_stage_create_part(const smc_planner *planner, const smc_stage_model *model,
                                   const smc_item_list *listed, const smc_integral_request *request,
                                   smc_stage **part)
{
    SMC_CHECK(SMC_NEW(planner->error, *part, 1));
    smc_stage *const made = *part;
    *made = *model->stage;
    made->all = made->chosen = (smc_visit_list){0};
    made->layout.matrices = made->layout.vectors = NULL;
    for (size_t k = 0; k < SMC_STAGE_BUFFERS; k++)
        if (k != SMC_STAGE_STRANDS && k != SMC_STAGE_TABLES)
            made->buffers[k] = (smc_buffer){0};
    SMC_CHECK(lay_out(&model->stage->layout, request, &made->layout, planner->error));
    if (made->tasks == 0)
        return SUMAC_OK;
    SMC_CHECK(upload_items(planner, model, listed, request, made));
    return upload_tasks(model, made);
}

void smc_stage_destroy_part(smc_stage *part)
{
    if (!part)
        return;
    part->kernel = (smc_kernel){0};
    part->settings = part->buffers[SMC_STAGE_STRANDS] = part->buffers[SMC_STAGE_TABLES] =
        (smc_buffer){0};
    smc_stage_destroy(part);
}
