/* Fails each host allocation in turn while ties, periodic sides and loads are given and planned. */
#include "assemble/meshes.h"
#include "support/faults.h"

static const char form[] = "field u : vector\nparam k = 1\n"
                           "residual inner(grad(u), grad(test(u)))\n"
                           "residual interior k * inner(jump(grad(u)), jump(grad(test(u))))\n"
                           "residual boundary dot(u, test(u))\n";

static long failures; /* in one round */

static void constrain(sumac_problem *problem)
{
    sumac_context *const context = test_context();
    const int64_t slaves[] = {8, 9}, starts[] = {0, 2, 3}, masters[] = {2, 9, 15};
    PERSIST(sumac_problem_set_periodic(problem, "u", "xmax", "xmin", "[x + 1, y]", "[y, 0]"));
    PERSIST(sumac_problem_tie(problem, 2, slaves, starts, masters, (double[]){2, 3, 4}, NULL));
    PERSIST(sumac_problem_load(problem, "u", "[x, y]", "y>0.2"));
}

/* The fault comes in giving the constraints or, if `plans`, in planning. */
static bool survives(sumac_mesh *mesh, long count, bool plans, const host_system *expected,
                     bool *is_past_end)
{
    sumac_context *const context = test_context();
    sumac_problem *const problem = make_problem(mesh, form, "k=2@y<0.5; fix u.y=1@ymin");
    sumac_plan *plan = NULL;
    if (!plans)
        fault_after(count);
    constrain(problem);
    *is_past_end = fault_cancel();
    if (plans)
        fault_after(count);
    PERSIST(sumac_plan_create(problem, NULL, &plan));
    if (plans)
        *is_past_end = fault_cancel();
    host_system system = assemble_plan(plan);
    const bool is_same = same_bits(&system, expected);
    release_system(&system);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    return is_same;
}

static void check_updates(const sumac_problem *problem)
{
    double values[18] = {1};
    sumac_plan *const plan = make_plan(problem, "");
    sumac_vector *vector = NULL;
    require(sumac_plan_create_vector(plan, &vector));
    fault_after(0);
    require(sumac_plan_set_loads(plan, "u", values, SMC_LENGTH(values)));
    require(sumac_plan_set_prescribed(plan, "u", values, SMC_LENGTH(values)));
    require(sumac_plan_assemble(plan, NULL, vector));
    require(sumac_plan_expand(plan, vector));
    require(sumac_plan_wait(plan));
    tap_ok(fault_cancel(), "new loads, assembly and expansion allocate nothing");
    sumac_vector_destroy(vector);
    sumac_plan_destroy(plan);
}

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "failed allocations");
        return tap_done();
    }
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 2);
    sumac_problem *const problem = make_problem(mesh, form, "k=2@y<0.5; fix u.y=1@ymin");
    constrain(problem);
    host_system expected = assemble_problem(problem, "");
    check_updates(problem);
    for (int plans = 0; plans < 2; plans++) {
        bool is_same = true, is_past_end = false;
        long total = 0;
        fault_watch_blocks();
        for (long count = 0; !is_past_end; count++, total += failures) {
            failures = 0;
            is_same &= survives(mesh, count, plans, &expected, &is_past_end);
        }
        tap_ok(is_same && total > 0, "%ld failures while %s change no bit", total,
               plans ? "planning" : "constraining");
        tap_ok(fault_leaked_blocks() <= 1, "they leak nothing: only the last message is held");
    }
    release_system(&expected);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return finish();
}
