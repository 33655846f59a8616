/* How a stage is spread over a device does not change its bits. */
#include "stage/cases.h"

static void compare(const stage_case *own, const char *const *options, size_t count)
{
    sumac_problem *const problem = make_case(own);
    host_system expected = assemble_problem(problem, "fusion=off");
    for (size_t k = 0; k < count; k++) {
        host_system system = assemble_problem(problem, options[k]);
        tap_ok(same_bits(&system, &expected), "%s with %s", own->name, options[k]);
        release_system(&system);
    }
    release_system(&expected);
    sumac_problem_destroy(problem);
}

int main(void)
{
    static const char *const options[] = {"fusion=off shape=gpu", "fusion=off shape=cpu lanes=8",
                                          "fusion=off shape=cpu lanes=1",
                                          "fusion=off shape=gpu group-size=32 local-bytes=1024",
                                          "fusion=off shape=cpu local-bytes=1024"};
    compare(&stage_cases[0], options, tap_is_full() ? SMC_LENGTH(options) : 1);
    for (size_t k = 1; k < stage_case_count(); k++)
        if (stage_cases[k].kind != MIXED_SOLID) /* it has many programs, and no other schedule */
            compare(&stage_cases[k], options, 1);
    return finish();
}
