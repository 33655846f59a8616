#include "assemble/fitting.h"

#include "assemble/form_plan.h"
#include "assemble/solver_options.h"
#include "base/memory.h"

typedef struct making {
    sumac_context *context;
    const smc_way *way;
    const sumac_options *options;
    smc_plan_filler *fill;
    const void *job;
} making;

uint64_t smc_plan_matrix_bytes(const sumac_plan *plan)
{
    return (uint64_t)sumac_plan_entry_count(plan) * smc_real_size(plan->choices.schedule.precision);
}

uint64_t smc_plan_vector_bytes(const sumac_plan *plan)
{
    return smc_numbering_unknown_count(plan->numbering) *
           smc_real_size(plan->choices.schedule.precision);
}

/* What one K and one F take of the device. */
static uint64_t result_bytes(const sumac_plan *plan)
{
    return smc_plan_vector_bytes(plan) +
           (plan->pattern && plan->pattern->is_on_host ? 0 : smc_plan_matrix_bytes(plan));
}

/* About what a model and its solver will take: vectors, levels as large as K, and a dense last. */
static uint64_t solver_bytes(const sumac_plan *plan)
{
    enum { VECTORS = 16, DENSE_ROWS = 1000 };
    if (!plan->is_for_model || !plan->pattern)
        return 0;
    const uint64_t vector = smc_plan_vector_bytes(plan);
    const uint64_t dense_row = SMC_MIN(vector, DENSE_ROWS * sizeof(double));
    const uint64_t levels = smc_plan_matrix_bytes(plan) + dense_row * dense_row / sizeof(double);
    return VECTORS * vector + (plan->may_get_levels ? levels : 0);
}

static sumac_status check_results(const sumac_plan *plan)
{
    if (plan->pattern && !plan->pattern->is_on_host)
        SMC_CHECK(smc_buffer_check_room(plan->context, "the matrix's values",
                                        smc_plan_matrix_bytes(plan)));
    if (plan->fit == SMC_FIT_WHOLE && solver_bytes(plan) > 0)
        return smc_device_check_room(plan->context, "K, F and a solver",
                                     result_bytes(plan) + solver_bytes(plan));
    return smc_device_check_room(plan->context, "K and F", result_bytes(plan));
}

static bool may_get_levels(const sumac_options *options)
{
    const smc_solver_choices choices = smc_options_solver_choices(options);
    return choices.method != SMC_METHOD_DIRECT &&
           (choices.preconditioner == SMC_PRECONDITIONER_AUTO ||
            choices.preconditioner == SMC_PRECONDITIONER_MULTIGRID ||
            choices.preconditioner == SMC_PRECONDITIONER_SADDLE);
}

/* Leaves the fit that was last tried. */
static sumac_status attempt(const making *job, smc_fit *fit, sumac_plan **plan)
{
    sumac_status status = SUMAC_OK;
    sumac_plan *made = NULL;
    job->context->was_refused = false;
    SMC_CHECK(smc_plan_begin(job->context, job->way, job->options, &made));
    made->fit = *fit;
    made->may_get_levels = may_get_levels(job->options);
    SMC_TRY(job->fill(made, job->job));
    SMC_TRY(check_results(made));
done:
    job->context->keeps_on_host = false;
    *fit = made->fit;
    if (status == SUMAC_OK)
        *plan = made;
    else
        sumac_plan_destroy(made);
    return status;
}

/* Gives the device memory that a fit needs at the least, and the size of K. */
static sumac_status weigh(const making *job, smc_fit fit, uint64_t *needed, uint64_t *matrix)
{
    sumac_plan *plan = NULL;
    smc_device_begin_estimate(job->context);
    const sumac_status status = attempt(job, &fit, &plan);
    const uint64_t results = plan ? result_bytes(plan) : 0;
    *matrix = plan ? smc_plan_matrix_bytes(plan) : 0;
    sumac_plan_destroy(plan);
    smc_device_end_estimate(job->context, needed);
    *needed += results;
    return status;
}

/* A plan of a few cells may need less whole. */
static sumac_status check_least(const making *job, bool may_be_whole)
{
    uint64_t least = 0, whole = UINT64_MAX, matrix = 0;
    SMC_CHECK(weigh(job, SMC_FIT_TIGHT, &least, &matrix));
    if (may_be_whole && matrix < least && least > smc_device_room(job->context))
        SMC_CHECK(weigh(job, SMC_FIT_WHOLE, &whole, &matrix));
    return smc_device_check_room(job->context, "the plan, however small its worksets",
                                 SMC_MIN(least, whole));
}

sumac_status smc_plan_make(sumac_context *context, const smc_way *way, const sumac_options *options,
                           smc_plan_filler *fill, const void *job, sumac_plan **plan)
{
    const making own = {context, way, options, fill, job};
    const bool may_be_whole = smc_options_choices(options).workset_size == 0;
    if (way == &smc_form_way && smc_options_choices(options).is_matrix_free) {
        if (!may_be_whole)
            return SMC_FAIL(
                &context->error, SUMAC_ERROR_UNSUPPORTED,
                "a plan with matrix-free=yes has no worksets, so it takes no workset-size");
        return attempt(&own, &(smc_fit){SMC_FIT_WHOLE}, plan);
    }
    for (smc_fit fit = may_be_whole ? SMC_FIT_WHOLE : SMC_FIT_ROOMY;; fit++) {
        if (fit == SMC_FIT_TIGHT)
            SMC_CHECK(check_least(&own, may_be_whole));
        const sumac_status status = attempt(&own, &fit, plan);
        if (status != SUMAC_ERROR_MEMORY || !context->was_refused || fit == SMC_FIT_TIGHT)
            return status;
    }
}

void smc_plan_foresee_worksets(sumac_plan *plan)
{
    const sumac_context *const context = plan->context;
    if (plan->fit == SMC_FIT_WHOLE && !context->estimate.is_on &&
        (smc_plan_matrix_bytes(plan) > context->device->traits.buffer_bytes ||
         result_bytes(plan) + solver_bytes(plan) > smc_device_room(context)))
        plan->fit = SMC_FIT_ROOMY;
}

void smc_plan_keep_on_host(const sumac_plan *plan)
{
    sumac_context *const context = plan->context;
    context->keeps_on_host =
        plan->fit != SMC_FIT_WHOLE && context->device->traits.shares_host_memory;
}

/* K stays on the device if it leaves the worksets a quarter of the room. */
static bool must_lie_on_host(const sumac_plan *plan, uint64_t room)
{
    return plan->fit == SMC_FIT_TIGHT || smc_plan_matrix_bytes(plan) > room - room / 4 ||
           smc_plan_matrix_bytes(plan) > plan->context->device->traits.buffer_bytes;
}

sumac_status smc_plan_cut(sumac_plan *plan, const smc_cutter *cutters, size_t count)
{
    sumac_context *const context = plan->context;
    context->keeps_on_host = false;
    SMC_CHECK(smc_device_check_room(context, "the vector", smc_plan_vector_bytes(plan)));
    const uint64_t room = smc_device_room(context) - smc_plan_vector_bytes(plan);
    /* The solver's share is only a guess, so it does not get everything. */
    const uint64_t spared = SMC_MIN(solver_bytes(plan), room - room / 16);
    if (plan->pattern)
        plan->pattern->is_on_host = must_lie_on_host(plan, room - spared);
    const smc_cut_request request = {.context = context,
                                     .row_count = plan->numbering->node_count,
                                     .forced_rows = plan->choices.workset_size,
                                     .real_size = smc_real_size(plan->choices.schedule.precision),
                                     .room = smc_device_room(context) - result_bytes(plan) - spared,
                                     .cutter_count = count,
                                     .cutters = cutters};
    return smc_worksets_cut(&request, &plan->worksets);
}

int64_t sumac_plan_workset_count(const sumac_plan *plan)
{
    if (!plan)
        return 0;
    size_t most = 1;
    for (size_t k = 0; k < SMC_OTHER_LIST; k++)
        most = SMC_MAX(most, plan->worksets.lists[k].count);
    return (int64_t)most;
}

static size_t list_of(const smc_target *target)
{
    return target->pattern ? SMC_MATRIX_LIST : SMC_VECTOR_LIST;
}

sumac_status smc_plan_expect_passes(sumac_plan *plan, smc_passes_request request)
{
    if (plan->fit == SMC_FIT_WHOLE)
        return SUMAC_OK;
    request.context = plan->context;
    request.schedule = &plan->choices.schedule;
    request.forced_rows = plan->choices.workset_size;
    return smc_workset_passes_create(&request, &plan->passes[list_of(request.target)]);
}

sumac_status smc_plan_add_pass(const sumac_plan *plan, const smc_pass_request *request,
                               smc_pass *pass)
{
    if (plan->fit == SMC_FIT_WHOLE)
        return smc_pass_create(request, pass);
    return smc_workset_passes_add(plan->passes[list_of(request->target)], request);
}

sumac_status smc_plan_cut_passes(sumac_plan *plan, smc_cutter other)
{
    smc_cutter cutters[SMC_MAX_WORKSET_LISTS] = {[SMC_OTHER_LIST] = other};
    for (size_t k = 0; k < SMC_MAX_WORKSET_LISTS; k++)
        if (plan->passes[k])
            cutters[k] = smc_workset_passes_cutter(plan->passes[k]);
    SMC_CHECK(smc_plan_cut(plan, cutters, SMC_MAX_WORKSET_LISTS));
    for (size_t k = 0; k < SMC_MAX_WORKSET_LISTS; k++)
        if (plan->passes[k])
            smc_workset_passes_finish(plan->passes[k]);
    return SUMAC_OK;
}

void smc_plan_refresh_passes(const sumac_plan *plan, const smc_buffer *array)
{
    for (size_t k = 0; k < SMC_MAX_WORKSET_LISTS; k++)
        if (plan->passes[k])
            smc_workset_passes_refresh(plan->passes[k], &plan->worksets.lists[k], array);
}

sumac_status smc_plan_run_passes(const sumac_plan *plan, const sumac_matrix *matrix,
                                 const sumac_vector *vector)
{
    const smc_workset_run runs[] = {{SMC_VECTOR_LIST, NULL, vector, false, smc_workset_passes_run,
                                     plan->passes[SMC_VECTOR_LIST]},
                                    {SMC_MATRIX_LIST, matrix, NULL, false, smc_workset_passes_run,
                                     plan->passes[SMC_MATRIX_LIST]}};
    for (size_t k = 0; k < SMC_LENGTH(runs); k++)
        if (runs[k].matrix || runs[k].vector)
            SMC_CHECK(smc_worksets_run(&plan->worksets, &runs[k]));
    return SUMAC_OK;
}
