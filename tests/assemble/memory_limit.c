/* Whichever allocation a memory limit stops, a plan keeps within it or fails cleanly. */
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

/* The limit falls below the last run's peak each time: through worksets, and then to refusals. */
static void check_limits(const sumac_problem *problem, const char *options)
{
    const sumac_context *const context = test_context();
    require(run_within(problem, options, 0));
    const int64_t needed = sumac_context_peak_bytes(context);
    tap_ok(run_within(problem, options, needed) == SUMAC_OK, "%s: its peak is enough", options);

    int count = 0, failures = 0;
    bool is_clean = true;
    for (int64_t limit = needed - 1; is_clean && limit > 0; count++) {
        const sumac_status status = run_within(problem, options, limit);
        failures += status != SUMAC_OK;
        is_clean = (status == SUMAC_OK ? failures == 0
                                       : status == SUMAC_ERROR_MEMORY &&
                                             strstr(sumac_context_message(context),
                                                    "too little device memory for ")) &&
                   context->held_bytes == 0 && sumac_context_peak_bytes(context) <= limit;
        limit = SMC_MIN(sumac_context_peak_bytes(context) - 1, limit * 2 / 3);
    }
    if (!tap_ok(is_clean && failures > 0,
                "%s: each of %d lower limits is kept, or fails and leaves nothing held", options,
                count))
        tap_note("%s", sumac_context_message(context));
}

int main(void)
{
    sumac_mesh *const mesh = oracle_mesh("tet4");
    sumac_problem *const problem = rich_problem(mesh, RICH_ELASTICITY);
    check_limits(problem, "strategy=tiled shape=cpu");
    if (tap_is_full()) {
        check_limits(problem, "strategy=tiled shape=gpu");
        check_limits(problem, "strategy=rank");
        check_limits(problem, "strategy=globalnz");
        check_limits(problem, "strategy=atomic");
    }
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return finish();
}
