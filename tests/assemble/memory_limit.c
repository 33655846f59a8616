/* Whichever allocation a memory limit stops, the failure is clean. */
#include "assemble/bits.h"
#include "device/context.h"

#include <string.h>

static sumac_status run_within(const sumac_problem *problem, const char *options, int64_t limit)
{
    sumac_status status = SUMAC_OK;
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    test_context()->peak_bytes = 0;
    require(sumac_context_set_memory_limit(test_context(), limit));
    SMC_TRY(try_plan(problem, options, &plan));
    SMC_TRY(sumac_plan_create_matrix(plan, &matrix));
    SMC_TRY(sumac_plan_create_vector(plan, &vector));
    SMC_TRY(sumac_plan_assemble(plan, matrix, vector));
    SMC_TRY(sumac_plan_wait(plan));
done:
    sumac_vector_destroy(vector);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    return status;
}

/* A failed run's peak is what it held before the allocation that failed. One byte less than that
 * stops the allocation before, so the limit meets each one that a limit can stop. */
static void check_limits(const sumac_problem *problem, const char *options)
{
    const sumac_context *const context = test_context();
    require(run_within(problem, options, 0));
    const int64_t needed = sumac_context_peak_bytes(context);
    tap_ok(run_within(problem, options, needed) == SUMAC_OK, "%s: its peak is enough", options);

    int count = 0;
    bool is_clean = true;
    for (int64_t limit = needed - 1; is_clean && limit > 0; count++) {
        is_clean = run_within(problem, options, limit) == SUMAC_ERROR_MEMORY &&
                   strstr(sumac_context_message(context), "too little device memory for ") &&
                   context->held_bytes == 0 && sumac_context_peak_bytes(context) <= limit;
        limit = sumac_context_peak_bytes(context) - 1;
    }
    if (!tap_ok(is_clean && count > 2, "%s: each of %d lower limits fails and leaves nothing held",
                options, count))
        tap_note("%s", sumac_context_message(context));
}

int main(void)
{
    sumac_mesh *const mesh = oracle_mesh("tet4");
    sumac_problem *const problem = rich_problem(mesh, RICH_ELASTICITY);
    check_limits(problem, "strategy=tiled shape=cpu");
    check_limits(problem, "strategy=tiled shape=gpu");
    check_limits(problem, "strategy=rank");
    check_limits(problem, "strategy=globalnz");
    check_limits(problem, "strategy=atomic");
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return finish();
}
