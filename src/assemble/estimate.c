/* The device memory that a plan would take, found by planning with buffers that are only counted.
 */
#include "assemble/fitting.h"
#include "assemble/problem.h"
#include "sum/connectivity.h"

/* Takes over a plan that was made, with the given status, since the estimate began. */
static sumac_status end_estimate(sumac_context *context, sumac_status status, sumac_plan *plan,
                                 int64_t *plan_bytes, int64_t *matrix_bytes, int64_t *vector_bytes)
{
    if (matrix_bytes)
        *matrix_bytes = plan ? (int64_t)smc_plan_matrix_bytes(plan) : 0;
    if (vector_bytes)
        *vector_bytes = plan ? (int64_t)smc_plan_vector_bytes(plan) : 0;
    sumac_plan_destroy(plan);
    uint64_t bytes = 0;
    smc_device_end_estimate(context, &bytes);
    if (plan_bytes)
        *plan_bytes = status == SUMAC_OK ? (int64_t)bytes : 0;
    return status;
}

sumac_status sumac_plan_estimate(const sumac_problem *problem, const sumac_options *options,
                                 int64_t *plan_bytes, int64_t *matrix_bytes, int64_t *vector_bytes)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    sumac_context *const context = problem->mesh->context;
    sumac_plan *plan = NULL;
    smc_device_begin_estimate(context);
    const sumac_status status = sumac_plan_create(problem, options, &plan);
    return end_estimate(context, status, plan, plan_bytes, matrix_bytes, vector_bytes);
}

sumac_status sumac_plan_estimate_elements(const sumac_connectivity *connectivity,
                                          sumac_code *const *codes, int32_t code_count,
                                          const sumac_options *options, int64_t *plan_bytes,
                                          int64_t *matrix_bytes, int64_t *vector_bytes)
{
    if (!connectivity)
        return SUMAC_ERROR_ARGUMENT;
    sumac_plan *plan = NULL;
    smc_device_begin_estimate(connectivity->context);
    const sumac_status status =
        sumac_plan_create_elements(connectivity, codes, code_count, options, &plan);
    return end_estimate(connectivity->context, status, plan, plan_bytes, matrix_bytes,
                        vector_bytes);
}

sumac_status sumac_plan_estimate_sum(const sumac_connectivity *connectivity,
                                     const sumac_options *options, int64_t *plan_bytes,
                                     int64_t *matrix_bytes, int64_t *vector_bytes)
{
    if (!connectivity)
        return SUMAC_ERROR_ARGUMENT;
    sumac_plan *plan = NULL;
    smc_device_begin_estimate(connectivity->context);
    const sumac_status status = sumac_plan_create_sum(connectivity, options, &plan);
    return end_estimate(connectivity->context, status, plan, plan_bytes, matrix_bytes,
                        vector_bytes);
}
