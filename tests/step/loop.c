/* A loop over steps takes no memory and builds nothing; its plan is estimated rightly, and survives
 * the failure of any allocation. */
#include "step/refusal.h"
#include "support/faults.h"

#include <inttypes.h>

enum { STEPS = 50 };

static const char form[] = "field u : scalar\n"
                           "history dose = 0\n"
                           "update dose = dose + t * dt(u)\n"
                           "residual (dt(u) - dose) * test(u)\n"
                           "functional total = dose\n";

static int64_t counter(sumac_counter which)
{
    return sumac_context_counter(test_context(), which);
}

static sumac_status make(sumac_mesh *mesh, sumac_form *parsed, const sumac_options *options,
                         sumac_plan **plan, int64_t *estimate)
{
    sumac_status status = SUMAC_OK;
    sumac_problem *problem = NULL;
    SMC_TRY(sumac_problem_create(mesh, parsed, &problem));
    SMC_TRY(sumac_problem_set_state(problem, "u", "0"));
    SMC_TRY(sumac_problem_fix(problem, "u", "1", "xmin"));
    SMC_TRY(sumac_problem_request(problem, "total"));
    if (estimate)
        SMC_TRY(sumac_plan_estimate(problem, options, estimate, NULL, NULL));
    status = sumac_plan_create(problem, options, plan);
done:
    sumac_problem_destroy(problem);
    return status;
}

static void check_steps(sumac_plan *plan, const char *name)
{
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL, *rate = NULL;
    const double ones[] = {1, 1, 1, 1, 1};
    double total = 0;
    require(sumac_plan_create_matrix(plan, &matrix));
    require(sumac_plan_create_vector(plan, &vector));
    require(sumac_plan_create_vector(plan, &rate));
    require(sumac_vector_write(rate, ones, SMC_LENGTH(ones)));
    const int64_t before = counter(SUMAC_COUNTER_ALLOCATIONS) + counter(SUMAC_COUNTER_BUILDS);
    const int64_t sent = counter(SUMAC_COUNTER_BYTES_TO_HOST);
    fault_after(0);
    for (int step = 1; step <= STEPS; step++) {
        require(sumac_plan_set_time(plan, step));
        require(sumac_plan_set_weights(plan, step, 1, 0));
        require(sumac_plan_set_rate_vector(plan, 1, rate));
        require(sumac_plan_assemble(plan, matrix, vector));
        require(sumac_plan_accept(plan));
        require(sumac_plan_integrate(plan, "total", &total, 1));
    }
    const bool spared_host = fault_cancel();
    tap_ok(spared_host &&
               counter(SUMAC_COUNTER_ALLOCATIONS) + counter(SUMAC_COUNTER_BUILDS) == before,
           "%s: %d steps allocate and build nothing", name, STEPS);
    tap_ok(counter(SUMAC_COUNTER_BYTES_TO_HOST) - sent ==
               STEPS * (int64_t)(2 * sizeof(uint32_t) + sizeof total),
           "only error words and the functional go to the host");
    tap_near(total, STEPS * (STEPS + 1) / 2.0, 1e-11, "the history has summed the times");
    check_bad_input(sumac_plan_set_rate_vector(plan, 2, rate), "no second derivative");
    check_refusal(sumac_plan_set_rate_vector(plan, 0, rate), SUMAC_ERROR_ARGUMENT, "1 or 2");
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
    sumac_vector_destroy(rate);
}

/* Timers may lose an allocation and carry on, so a run can succeed. */
static void check_failures(sumac_mesh *mesh, sumac_form *parsed, const sumac_options *options)
{
    const int64_t held = counter(SUMAC_COUNTER_HELD_BYTES);
    int64_t failures = 0;
    bool is_clean = true, has_failed = true;
    for (long allowed = 0; is_clean && has_failed; allowed++) {
        sumac_plan *plan = NULL;
        fault_after(allowed);
        const sumac_status status = make(mesh, parsed, options, &plan, NULL);
        has_failed = !fault_cancel();
        sumac_plan_destroy(plan);
        failures += status != SUMAC_OK;
        is_clean = (status == SUMAC_OK || status == SUMAC_ERROR_MEMORY) &&
                   counter(SUMAC_COUNTER_HELD_BYTES) == held;
        if (!is_clean)
            tap_note("allocation %ld: %s", allowed, sumac_context_message(test_context()));
    }
    tap_ok(is_clean && failures > 0, "%" PRId64 " failed allocations leave nothing held", failures);
}

int main(void)
{
    static const char *const choices[] = {"mass=lumped", "mass=lumped fusion=off"};
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "a loop over steps");
        return tap_done();
    }
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_LINE2, 4);
    sumac_form *parsed = NULL;
    require(sumac_form_parse(test_context(), form, "test.form", &parsed));
    for (size_t k = 0; k < SMC_LENGTH(choices); k++) {
        sumac_options *const options = parse_options(choices[k]);
        sumac_plan *plan = NULL;
        int64_t estimate = 0;
        require(make(mesh, parsed, options, &plan, &estimate));
        tap_ok(estimate == counter(SUMAC_COUNTER_HELD_BYTES),
               "the estimate is what the plan holds");
        check_steps(plan, choices[k]);
        check_failures(mesh, parsed, options);
        sumac_plan_destroy(plan);
        sumac_options_destroy(options);
    }
    sumac_form_destroy(parsed);
    sumac_mesh_destroy(mesh);
    return finish();
}
