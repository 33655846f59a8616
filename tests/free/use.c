#include "free/comparison.h"
#include "support/faults.h"

#include <math.h>

static void check_refusals(const sumac_problem *problem, sumac_plan *plan)
{
    const sumac_context *const context = test_context();
    sumac_matrix *matrix = NULL;
    sumac_operator *op = NULL;
    sumac_plan *other = NULL;
    sumac_status status = sumac_plan_create_matrix(plan, &matrix);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "matrix-free=yes",
              "the plan makes no matrix");
    status = try_plan(problem, "matrix-free=yes workset-size=4", &other);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(context), "no worksets",
              "worksets are refused");
    other = make_plan(problem, "");
    status = sumac_operator_create_matrix_free(other, &op);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), "without the option",
              "so is the operator of an ordinary plan");
    sumac_plan_destroy(other);
}

static int64_t costly_events(void)
{
    int64_t total = 0;
    for (sumac_counter k = SUMAC_COUNTER_ALLOCATIONS; k <= SUMAC_COUNTER_HELD_BYTES; k++)
        total += k == SUMAC_COUNTER_LAUNCHES ? 0 : sumac_context_counter(test_context(), k);
    return total;
}

static void check_cost(sumac_plan *plan, sumac_operator *op, sumac_vector *x, sumac_vector *y)
{
    const int64_t before = costly_events();
    fault_after(0);
    require(sumac_plan_assemble(plan, NULL, x));
    require(sumac_operator_apply(op, x, y));
    require(sumac_operator_diagonal(op, y));
    tap_ok(fault_cancel() && costly_events() == before,
           "F, K x and the diagonal allocate, build and move nothing");
}

static void check_blame(sumac_plan *plan, sumac_operator *op, sumac_vector *x, sumac_vector *y)
{
    double norm = 0;
    require(sumac_vector_fill(x, NAN));
    require(sumac_operator_apply(op, x, y));
    require(sumac_vector_norm(y, SUMAC_NORM_2, &norm, 1));
    tap_ok(isnan(norm) && sumac_plan_wait(plan) == SUMAC_OK,
           "a NaN in x reaches y, and is not blamed on the form");
}

static void check_estimate(const sumac_problem *problem, int64_t held)
{
    int64_t plan_bytes = 0, matrix_bytes = -1;
    sumac_options *const options = parse_options("matrix-free=yes");
    require(sumac_plan_estimate(problem, options, &plan_bytes, &matrix_bytes, NULL));
    tap_ok(plan_bytes == held && matrix_bytes == 0,
           "the estimate, %lld bytes, is what the plan holds", (long long)plan_bytes);
    sumac_options_destroy(options);
}

/* Each allocation of planning fails in turn. */
static void check_faults(const sumac_problem *problem)
{
    sumac_options *const options = parse_options("matrix-free=yes");
    long failures = 0, wrong = 0;
    for (bool is_spared = false; !is_spared; failures++) {
        sumac_plan *plan = NULL;
        fault_after(failures);
        const sumac_status status = sumac_plan_create(problem, options, &plan);
        is_spared = fault_cancel();
        wrong += status != SUMAC_OK && (is_spared || status != SUMAC_ERROR_MEMORY);
        sumac_plan_destroy(plan);
    }
    tap_ok(failures > 100 && wrong == 0, "planning survives each of %ld failed allocations",
           failures);
    sumac_options_destroy(options);
}

void check_use(sumac_problem *problem)
{
    sumac_operator *op = NULL;
    sumac_vector *x = NULL, *y = NULL;
    const int64_t before = sumac_context_counter(test_context(), SUMAC_COUNTER_HELD_BYTES);
    sumac_plan *const plan = make_plan(problem, "matrix-free=yes");
    check_estimate(problem,
                   sumac_context_counter(test_context(), SUMAC_COUNTER_HELD_BYTES) - before);
    check_refusals(problem, plan);
    require(sumac_operator_create_matrix_free(plan, &op));
    require(sumac_plan_create_vector(plan, &x));
    require(sumac_plan_create_vector(plan, &y));
    check_cost(plan, op, x, y);
    check_blame(plan, op, x, y);
    if (tap_is_full())
        check_faults(problem);
    sumac_vector_destroy(x);
    sumac_vector_destroy(y);
    sumac_operator_destroy(op);
    sumac_plan_destroy(plan);
}
