/* A stage reports the lowest cell that is not finite, and survives failed allocations. */
#include "assemble/meshes.h"
#include "assemble/problem.h"
#include "stage/cases.h"
#include "support/faults.h"

/* At u = 0 the flux is finite and its derivative is not. */
static const char root_flux[] = "field u : scalar discontinuous\n"
                                "residual interior sqrt(minus(u)) * jump(test(u))\n";

static sumac_status assemble_and_wait(sumac_plan *plan, bool fills_matrix)
{
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    if (fills_matrix)
        require(sumac_plan_create_matrix(plan, &matrix));
    require(sumac_plan_create_vector(plan, &vector));
    require(sumac_plan_assemble(plan, matrix, vector));
    const sumac_status status = sumac_plan_wait(plan);
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
    return status;
}

/* The state vanishes from the seventh cell on, which is the minus side of the sixth. */
static void check_not_finite(const char *options)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_LINE2, 11);
    sumac_problem *const problem = make_problem(mesh, root_flux, "state u=max(0.52-x,0)");
    sumac_plan *const plan = make_plan(problem, options);
    const sumac_status status = assemble_and_wait(plan, true);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(test_context()),
              "line2 cell 6: the form is not finite", "%s names the first plus side", options);
    tap_ok(assemble_and_wait(plan, false) == SUMAC_OK, "F alone needs no derivative");
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void check_allocations(const stage_case *own)
{
    sumac_context *const context = test_context();
    sumac_problem *const problem = make_case(own);
    host_system expected = assemble_problem(problem, "");
    long failures = 0;
    bool is_same = true, is_done = false;
    for (long count = 0; !is_done; count++) {
        sumac_plan *plan = NULL;
        long own_failures = 0;
        fault_after(count);
        const sumac_status status = sumac_plan_create(problem, NULL, &plan);
        const bool has_failed = fault_should_retry(status, context, &own_failures);
        failures += own_failures;
        is_done = fault_cancel();
        if (has_failed)
            continue;
        host_system system = assemble_plan(plan);
        is_same &= same_bits(&system, &expected);
        release_system(&system);
        sumac_plan_destroy(plan);
    }
    tap_ok(failures > 0 && is_same, "%ld allocations fail in turn, and spoil no plan", failures);
    release_system(&expected);
    sumac_problem_destroy(problem);
}

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("it is in the full selection", "failures in stages");
        return tap_done();
    }
    check_not_finite("shape=cpu");
    check_not_finite("shape=gpu");
    check_allocations(&stage_cases[0]);
    return finish();
}
