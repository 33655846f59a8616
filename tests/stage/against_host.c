/* Stages give what plain loops on the host give. */
#include "stage/cases.h"
#include "stage/host_loop.h"

static const host_clock clock_now = {{0.5, 1.5, 2.5, 3.5}};

static host_system assemble_now(const sumac_problem *problem, const char *options)
{
    const double *const values = clock_now.values;
    sumac_plan *const plan = make_plan(problem, options);
    if (sumac_problem_time_order(problem) > 0)
        require(sumac_plan_set_weights(plan, values[1], values[2], values[3]));
    require(sumac_plan_set_time(plan, values[0]));
    const host_system system = assemble_plan(plan);
    sumac_plan_destroy(plan);
    return system;
}

static void check_case(const stage_case *own)
{
    sumac_problem *const problem = make_case(own);
    host_system system = assemble_now(problem, "fusion=off");
    tap_near(host_loop_error(problem, clock_now, &system), 0, 1e-13, "%s", own->name);
    if (own->is_symmetric)
        tap_ok(is_symmetric(&system), "%s is symmetric bit for bit", own->name);
    release_system(&system);
    sumac_problem_destroy(problem);
}

static void check_single_precision(const stage_case *own)
{
    sumac_problem *const problem = make_case(own);
    host_system system = assemble_now(problem, "fusion=off precision=single");
    tap_near(host_loop_error(problem, clock_now, &system), 0, 1e-5, "%s in single precision",
             own->name);
    release_system(&system);
    sumac_problem_destroy(problem);
}

int main(void)
{
    for (size_t k = 0; k < stage_case_count(); k++)
        check_case(&stage_cases[k]);
    if (tap_is_full())
        check_single_precision(&stage_cases[0]);
    return finish();
}
