/* Stages give what plain loops on the host give. */
#include "stage/cases.h"
#include "stage/host_loop.h"

static const host_clock at_rest = {{0, 1, 0, 0}};

static void check_case(const stage_case *own)
{
    sumac_problem *const problem = make_case(own);
    host_system system = assemble_problem(problem, "fusion=off");
    tap_near(host_loop_error(problem, at_rest, &system), 0, 1e-13, "%s", own->name);
    if (own->is_symmetric)
        tap_ok(is_symmetric(&system), "%s is symmetric bit for bit", own->name);
    release_system(&system);
    sumac_problem_destroy(problem);
}

static void check_single_precision(const stage_case *own)
{
    sumac_problem *const problem = make_case(own);
    host_system system = assemble_problem(problem, "fusion=off precision=single");
    tap_near(host_loop_error(problem, at_rest, &system), 0, 1e-5, "%s in single precision",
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
