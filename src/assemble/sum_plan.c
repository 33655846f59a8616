/* The plan that sums the caller's element matrices and triplets. */
#include "array/array.h"
#include "assemble/sum_worksets.h"
#include "base/memory.h"
#include "linalg/vector.h"
#include "sum/gather.h"

#include <inttypes.h>

enum { ROUNDED_AT_ONCE = 1 << 18 };

/* The matrix's sum or the vector's. */
typedef struct target_sum {
    smc_stored stored;
    /* For values from the host that the device cannot read in place; made on their first use. */
    smc_buffer staging;
    float *rounded;
} target_sum;

typedef struct sum_plan {
    sumac_plan base;
    target_sum matrix, vector;
    smc_launch gather; /* for worksets */
} sum_plan;

static void release_sum(target_sum *sum)
{
    smc_stored_release(&sum->stored);
    smc_buffer_release(&sum->staging);
    free(sum->rounded);
}

static void release(sumac_plan *plan)
{
    release_sum(&((sum_plan *)plan)->matrix);
    release_sum(&((sum_plan *)plan)->vector);
    smc_kernel_release(&((sum_plan *)plan)->gather.kernel);
}

static const smc_way sum_way = {
    .constructor = "sumac_plan_create_sum", .size = sizeof(sum_plan), .release = release};

static sumac_status fill_plan(sumac_plan *base, const void *connectivity)
{
    sumac_status status = SUMAC_OK;
    sum_plan *const plan = (sum_plan *)base;
    smc_context_start_timer(base->context, "plan");
    if (base->fit != SMC_FIT_WHOLE)
        SMC_TRY(smc_gather_create(base->context, &base->choices.schedule, &plan->gather));
    status = smc_plan_stored_sums(base, connectivity, &plan->matrix.stored, &plan->vector.stored);
done:
    smc_context_stop_timer(base->context);
    return status;
}

sumac_status sumac_plan_create_sum(const sumac_connectivity *connectivity,
                                   const sumac_options *options, sumac_plan **plan)
{
    if (plan)
        *plan = NULL;
    if (!connectivity)
        return SUMAC_ERROR_ARGUMENT;
    sumac_context *const context = connectivity->context;
    SMC_CHECK_GIVEN(&context->error, plan);
    return smc_plan_make(context, &sum_way, options, fill_plan, connectivity, plan);
}

/* One call, once its plan, mode and target are known to be right. */
typedef struct sum_call {
    const char *function;
    sumac_context *context;
    smc_precision precision;
    target_sum *sum;
    bool continues;
    const sum_plan *plan;
    const sumac_matrix *matrix; /* one of these is NULL */
    const sumac_vector *vector;
    smc_span target; /* zeroed for a matrix on the host */
} sum_call;

static sumac_status begin_call(sumac_plan *plan, const char *function, sumac_sum_mode mode,
                               sum_call *call)
{
    SMC_CHECK(smc_plan_check_way(plan, &sum_way, function));
    if (mode != SUMAC_REPLACE && mode != SUMAC_ADD)
        return SMC_FAIL(&plan->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the mode must be SUMAC_REPLACE or SUMAC_ADD, not %d", function,
                        (int)mode);
    *call = (sum_call){.function = function,
                       .context = plan->context,
                       .precision = plan->choices.schedule.precision,
                       .continues = mode == SUMAC_ADD,
                       .plan = (const sum_plan *)plan};
    return SUMAC_OK;
}

static sumac_status refuse_null(const sum_call *call, const char *name)
{
    return SMC_FAIL(&call->context->error, SUMAC_ERROR_ARGUMENT, "%s: %s is NULL", call->function,
                    name);
}

static sumac_status begin_matrix(sumac_plan *plan, const char *function, sumac_sum_mode mode,
                                 const sumac_matrix *matrix, sum_call *call)
{
    SMC_CHECK(begin_call(plan, function, mode, call));
    if (!matrix)
        return refuse_null(call, "matrix");
    SMC_CHECK(smc_plan_check_results(plan, matrix, NULL));
    call->sum = &((sum_plan *)plan)->matrix;
    call->matrix = matrix;
    if (!smc_matrix_is_on_host(matrix))
        call->target = smc_matrix_span(matrix);
    return SUMAC_OK;
}

static sumac_status begin_vector(sumac_plan *plan, const char *function, sumac_sum_mode mode,
                                 const sumac_vector *vector, sum_call *call)
{
    SMC_CHECK(begin_call(plan, function, mode, call));
    if (!vector)
        return refuse_null(call, "vector");
    SMC_CHECK(smc_plan_check_results(plan, NULL, vector));
    call->sum = &((sum_plan *)plan)->vector;
    call->vector = vector;
    call->target = smc_vector_span(vector);
    return SUMAC_OK;
}

static bool has_worksets(const sum_call *call)
{
    return call->plan->base.fit != SMC_FIT_WHOLE;
}

static sumac_status sum_worksets(const sum_call *call, smc_given_values values)
{
    return smc_plan_sum_worksets(&call->plan->base, &call->plan->gather, &values, call->continues,
                                 call->matrix, call->vector);
}

static sumac_status sum_span(const sum_call *call, smc_span source)
{
    if (call->target.buffer && smc_spans_overlap(source, call->target))
        return SMC_FAIL(&call->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the values overlap what they are summed into", call->function);
    if (has_worksets(call))
        return sum_worksets(call, (smc_given_values){.device = source});
    return smc_stored_run(&call->sum->stored, source, call->continues, call->target);
}

static sumac_status write_rounded(target_sum *sum, const double *values)
{
    const size_t count = sum->stored.value_count;
    if (!sum->rounded)
        SMC_CHECK(
            SMC_NEW(&sum->staging.context->error, sum->rounded, SMC_MIN(count, ROUNDED_AT_ONCE)));
    for (size_t first = 0; first < count; first += ROUNDED_AT_ONCE) {
        const size_t length = SMC_MIN(count - first, ROUNDED_AT_ONCE);
        for (size_t k = 0; k < length; k++)
            sum->rounded[k] = (float)values[first + k];
        SMC_CHECK(smc_buffer_write(&sum->staging, first * sizeof(float), length * sizeof(float),
                                   sum->rounded));
    }
    return SUMAC_OK;
}

/* The values are of the plan's precision, unless they are doubles that need rounding. */
static sumac_status sum_from_host(const sum_call *call, const void *values, bool needs_rounding)
{
    static const char label[] = "the values to sum";
    sumac_status status = SUMAC_OK;
    target_sum *const sum = call->sum;
    const size_t bytes = sum->stored.value_count * smc_real_size(call->precision);
    smc_buffer lent = {0};
    const smc_buffer *source = &sum->staging;
    smc_context_start_timer(call->context, "sum");
    if (has_worksets(call)) {
        SMC_TRY(sum_worksets(call,
                             (smc_given_values){.host = values, .needs_rounding = needs_rounding}));
    } else if (call->context->device->traits.shares_host_memory && !needs_rounding) {
        /* OpenCL takes no pointer to constant memory, but no kernel writes to these. */
        const union {
            const void *given;
            void *lent;
        } memory = {values};
        SMC_TRY(smc_buffer_wrap_host(call->context, label, bytes, memory.lent, &lent));
        source = &lent;
    } else if (bytes > 0) {
        if (sum->staging.bytes == 0)
            SMC_TRY(smc_buffer_create(call->context, label, bytes, NULL, &sum->staging));
        SMC_TRY(needs_rounding ? write_rounded(sum, values)
                               : smc_buffer_write(&sum->staging, 0, bytes, values));
    }
    if (!has_worksets(call))
        SMC_TRY(sum_span(call, smc_whole(source)));
    SMC_TRY(smc_device_finish(call->context));
done:
    smc_buffer_release(&lent);
    smc_context_stop_timer(call->context);
    return status;
}

static sumac_status sum_doubles(const sum_call *call, const double *values, int64_t count)
{
    const uint64_t expected = call->sum->stored.value_count;
    if (count != (int64_t)expected)
        return SMC_FAIL(&call->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the plan's batches have %" PRIu64 " values, not %" PRId64,
                        call->function, expected, count);
    if (!values && expected > 0)
        return refuse_null(call, "values");
    return sum_from_host(call, values, call->precision == SMC_SINGLE);
}

static sumac_status sum_array(const sum_call *call, const sumac_array *values)
{
    const sumac_type type = smc_real_type(call->precision);
    SMC_CHECK(smc_array_check(values, call->context, call->function, type,
                              call->sum->stored.value_count));
    if (!smc_array_is_dense(values))
        return SMC_FAIL(&call->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: array '%s' is not row-major or has gaps; sumac_array_copy() can copy "
                        "it to one that the sum can read in place",
                        call->function, values->label);
    if (values->buffer && values->buffer->flags & CL_MEM_WRITE_ONLY)
        return SMC_FAIL(&call->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: array '%s' lies in a CL_MEM_WRITE_ONLY buffer", call->function,
                        values->label);
    return values->buffer ? sum_span(call, smc_array_span(values))
                          : sum_from_host(call, sumac_array_data(values), false);
}

int64_t sumac_plan_matrix_value_count(const sumac_plan *plan)
{
    return plan && plan->way == &sum_way
               ? (int64_t)((const sum_plan *)plan)->matrix.stored.value_count
               : 0;
}

int64_t sumac_plan_vector_value_count(const sumac_plan *plan)
{
    return plan && plan->way == &sum_way
               ? (int64_t)((const sum_plan *)plan)->vector.stored.value_count
               : 0;
}

sumac_status sumac_plan_sum_matrix(sumac_plan *plan, const double *values, int64_t count,
                                   sumac_sum_mode mode, sumac_matrix *matrix)
{
    sum_call call;
    SMC_CHECK(begin_matrix(plan, __func__, mode, matrix, &call));
    return sum_doubles(&call, values, count);
}

sumac_status sumac_plan_sum_matrix_array(sumac_plan *plan, const sumac_array *values,
                                         sumac_sum_mode mode, sumac_matrix *matrix)
{
    sum_call call;
    SMC_CHECK(begin_matrix(plan, __func__, mode, matrix, &call));
    return sum_array(&call, values);
}

sumac_status sumac_plan_sum_vector(sumac_plan *plan, const double *values, int64_t count,
                                   sumac_sum_mode mode, sumac_vector *vector)
{
    sum_call call;
    SMC_CHECK(begin_vector(plan, __func__, mode, vector, &call));
    return sum_doubles(&call, values, count);
}

sumac_status sumac_plan_sum_vector_array(sumac_plan *plan, const sumac_array *values,
                                         sumac_sum_mode mode, sumac_vector *vector)
{
    sum_call call;
    SMC_CHECK(begin_vector(plan, __func__, mode, vector, &call));
    return sum_array(&call, values);
}
