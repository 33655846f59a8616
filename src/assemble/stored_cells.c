/* Element code that runs once for each cell, into arrays that a plan for stored values sums. */
#include "array/array.h"
#include "assemble/element_plan.h"
#include "base/memory.h"
#include "loop/code.h"

enum { GPU_GROUP_SIZE = 64, STAGED_VALUES = 16 };

/* As kernels/caller_store.cl takes them. */
enum { WANTS_MATRIX = 1, WANTS_VECTOR = 2 };

/* Where a batch's matrices and vectors start. */
typedef struct offsets {
    uint64_t matrix, vector;
} offsets;

static sumac_status launch(const smc_element_plan *plan, const smc_coded_batch *batch,
                           uint64_t count, uint64_t wanted, offsets at)
{
    const smc_kernel *const kernel = &batch->store.kernel;
    uint32_t index = 0;
    SMC_CHECK(smc_kernel_set_count(kernel, index++, count));
    SMC_CHECK(smc_kernel_set_count(kernel, index++, wanted));
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, plan->matrices->buffer));
    SMC_CHECK(smc_kernel_set_count(kernel, index++, at.matrix));
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, plan->vectors->buffer));
    SMC_CHECK(smc_kernel_set_count(kernel, index++, at.vector));
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, &plan->base.failure));
    SMC_CHECK(smc_kernel_set_count(kernel, index++, batch->first_label));
    SMC_CHECK(smc_code_bind(batch->code, plan->base.choices.schedule.precision, kernel, &index));
    return smc_kernel_launch(kernel, batch->store.groups, batch->store.group_size);
}

static sumac_status build_kernel(const smc_element_plan *plan, smc_coded_batch *batch)
{
    sumac_status status = SUMAC_OK;
    sumac_context *const context = plan->base.context;
    const smc_schedule *const schedule = &plan->base.choices.schedule;
    const bool is_for_gpu = smc_schedule_is_for_gpu(schedule, &context->device->traits);
    smc_launch *const store = &batch->store;
    smc_text source = {0}, caller = {0};
    store->group_size =
        SMC_MIN(is_for_gpu ? GPU_GROUP_SIZE : 1, context->device->traits.max_group_size);
    store->groups = smc_divide_up(batch->count, store->group_size);
    SMC_TRY(smc_coded_batch_write(batch, schedule, &source, &caller));
    smc_text_add(&source,
                 "#define SINGLE %d\n#define LANES 1\n#define GROUP_SIZE %zu\n#define STAGED %d\n"
                 "#define K_IS_PRIVATE %d\n",
                 schedule->precision == SMC_SINGLE, store->group_size,
                 is_for_gpu ? STAGED_VALUES : 0, smc_coded_values(batch) <= SMC_MAX_PRIVATE_VALUES);
    smc_source_include(&source, "kernels/real.cl");
    smc_text_add(&source, "%s", caller.characters);
    smc_source_include(&source, "kernels/caller_store.cl");
    SMC_TRY(smc_kernel_create_for_caller(context, &source, "store_cells",
                                         smc_code_name(batch->code), &store->kernel));
    /* Some drivers finish compiling at the first launch. */
    smc_context_start_timer(context, "build");
    status = launch(plan, batch, 0, 0, (offsets){0});
    if (status == SUMAC_OK)
        status = smc_device_finish(context);
    smc_context_stop_timer(context);
done:
    smc_text_release(&source);
    smc_text_release(&caller);
    return status;
}

sumac_status smc_stored_cells_plan(smc_element_plan *plan, const sumac_connectivity *connectivity,
                                   const sumac_options *options)
{
    sumac_plan *const base = &plan->base;
    const sumac_type type =
        base->choices.schedule.precision == SMC_SINGLE ? SUMAC_FLOAT32 : SUMAC_FLOAT64;
    SMC_CHECK(sumac_plan_create_sum(connectivity, options, &plan->sum));
    base->numbering = smc_numbering_retain(plan->sum->numbering);
    base->pattern = smc_pattern_retain(plan->sum->pattern);
    const int64_t matrix_values = sumac_plan_matrix_value_count(plan->sum);
    const int64_t vector_values = sumac_plan_vector_value_count(plan->sum);
    SMC_CHECK(sumac_array_create(base->context, "the element matrices", type, 1, &matrix_values,
                                 SUMAC_ROW_MAJOR, &plan->matrices));
    SMC_CHECK(sumac_array_create(base->context, "the element vectors", type, 1, &vector_values,
                                 SUMAC_ROW_MAJOR, &plan->vectors));
    for (size_t k = 0; k < plan->batch_count; k++)
        SMC_CHECK(build_kernel(plan, &plan->batches[k]));
    return SUMAC_OK;
}

sumac_status smc_stored_cells_run(const smc_element_plan *plan, sumac_matrix *matrix,
                                  sumac_vector *vector)
{
    offsets at = {0};
    for (size_t k = 0; k < plan->batch_count; k++) {
        const smc_coded_batch *const batch = &plan->batches[k];
        const uint64_t wanted = (matrix && batch->adds_to_matrix ? WANTS_MATRIX : 0) |
                                (vector && batch->adds_to_vector ? WANTS_VECTOR : 0);
        if (wanted)
            SMC_CHECK(launch(plan, batch, batch->count, wanted, at));
        at.matrix += (uint64_t)batch->count * batch->rows * batch->columns;
        at.vector += batch->adds_to_vector ? (uint64_t)batch->count * batch->rows : 0;
    }
    if (vector)
        SMC_CHECK(sumac_plan_sum_vector_array(plan->sum, plan->vectors, SUMAC_REPLACE, vector));
    return matrix ? sumac_plan_sum_matrix_array(plan->sum, plan->matrices, SUMAC_REPLACE, matrix)
                  : SUMAC_OK;
}
