/* Records the ties that a user gives as arrays. */
#include "assemble/problem.h"
#include "base/memory.h"

#include <inttypes.h>
#include <math.h>

typedef struct tie_arrays {
    const int64_t *slaves, *starts, *masters;
    const double *weights, *gaps;
    smc_master *scratch; /* for one tie */
    size_t capacity;
} tie_arrays;

static sumac_status check_unknown(const sumac_problem *problem, const char *role, int64_t unknown)
{
    if (unknown >= 0 && unknown < problem->unknown_count)
        return SUMAC_OK;
    return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                    "its %s is unknown %" PRId64 ", but there are %" PRIu32 ", counted from 0",
                    role, unknown, problem->unknown_count);
}

static sumac_status add_tie(sumac_problem *problem, tie_arrays *given, int64_t index)
{
    const int64_t begin = given->starts ? given->starts[index] : index;
    const int64_t end = given->starts ? given->starts[index + 1] : index + 1;
    if (begin < 0 || end < begin || end - begin > SMC_MAX_COUNT)
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "its masters cannot run from %" PRId64 " to %" PRId64, begin, end);
    if (end > begin && !given->masters)
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT, "masters is NULL");
    const smc_equation equation = {.slave = (uint32_t)given->slaves[index],
                                   .master_count = (uint32_t)(end - begin),
                                   .gap = given->gaps ? given->gaps[index] : 0};
    SMC_CHECK(check_unknown(problem, "slave", given->slaves[index]));
    if (!isfinite(equation.gap))
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT, "its gap is not finite");
    SMC_CHECK(SMC_RESERVE(problem->error, given->scratch, given->capacity,
                          (size_t)equation.master_count + 1));
    for (int64_t k = begin; k < end; k++) {
        const double weight = given->weights ? given->weights[k] : 1;
        SMC_CHECK(check_unknown(problem, "master", given->masters[k]));
        if (!isfinite(weight))
            return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT, "a weight is not finite");
        given->scratch[k - begin] = (smc_master){(uint32_t)given->masters[k], weight};
    }
    return smc_equations_add(&problem->ties, equation, given->scratch, problem->error);
}

sumac_status sumac_problem_tie(sumac_problem *problem, int64_t count, const int64_t *slaves,
                               const int64_t *starts, const int64_t *masters, const double *weights,
                               const double *gaps)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    if (count < 0)
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the count of ties is negative (%" PRId64 ")", __func__, count);
    if (count > 0)
        SMC_CHECK_GIVEN(problem->error, slaves);
    sumac_status status = SUMAC_OK;
    tie_arrays given = {slaves, starts, masters, weights, gaps, NULL, 0};
    const size_t count_before = problem->ties.count;
    for (int64_t k = 0; status == SUMAC_OK && k < count; k++) {
        status = add_tie(problem, &given, k);
        if (status != SUMAC_OK) {
            smc_error_prefix(problem->error, "%s: tie %" PRId64 ": ", __func__, k);
            smc_equations_truncate(&problem->ties, count_before);
        }
    }
    free(given.scratch);
    return status;
}
