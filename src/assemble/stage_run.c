#include "assemble/stage_run.h"

#include "base/memory.h"

/* One pass over some items. A span with no bytes is not wanted. */
typedef struct pass {
    const smc_visit_list *visits;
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
                                         stage->direction ? stage->direction : &none,
                                         &arrays[SMC_COORDINATES],
                                         &arrays[SMC_NODAL_PARAMETERS],
                                         &arrays[SMC_CELL_PARAMETERS],
                                         &stage->settings,
                                         &arrays[SMC_POINT_PARAMETERS],
                                         &stage->buffers[SMC_STAGE_RECORDS],
                                         &stage->buffers[SMC_STAGE_INPUTS],
                                         &stage->buffers[SMC_STAGE_TASKS],
                                         &stage->buffers[SMC_STAGE_STRANDS],
                                         &stage->buffers[SMC_STAGE_TABLES],
                                         &stage->buffers[SMC_STAGE_SCRATCH],
                                         stage->blames_no_cell ? &none : &stage->plan->base.failure,
                                         &own->visits->buffer,
                                         own->vectors.bytes > 0 ? own->vectors.buffer : &none,
                                         own->matrices.bytes > 0 ? own->matrices.buffer : &none};
    const uint64_t counts[] = {own->vectors.offset / real_size, own->matrices.offset / real_size,
                               own->vectors.bytes > 0 ? 0 : stage->vector_tasks,
                               own->matrices.bytes > 0 ? stage->tasks : stage->vector_tasks};
    *index = 0;
    for (size_t k = 0; k < sizeof buffers / sizeof(smc_buffer *); k++)
        SMC_CHECK(smc_kernel_set_buffer(&stage->kernel, (*index)++, buffers[k]));
    for (size_t k = 0; k < SMC_LENGTH(counts); k++)
        SMC_CHECK(smc_kernel_set_count(&stage->kernel, (*index)++, counts[k]));
    return SUMAC_OK;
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
        const size_t groups = SMC_MAX(smc_stage_groups(shape, visits - first), 1);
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

sumac_status smc_stage_warm_up(const smc_stage *stage)
{
    sumac_context *const context = stage->plan->base.context;
    smc_context_start_timer(context, "build");
    sumac_status status = launch(stage, &(pass){.visits = &stage->all}, 0);
    if (status == SUMAC_OK)
        status = smc_device_finish(context);
    smc_context_stop_timer(context);
    return status;
}
