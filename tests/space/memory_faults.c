/* Each allocation of a problem with several spaces fails in turn. */
#include "assemble/meshes.h"
#include "assemble/problem.h"
#include "support/faults.h"

static const char text[] = "field u : scalar\n"
                           "field q : scalar order 1 discontinuous\n"
                           "param k = 1\n"
                           "residual on body dt(u) * test(u)\n"
                           "residual interior k * jump(q) * jump(test(q))\n";

static long run(sumac_mesh *mesh, sumac_form *form, bool *is_right)
{
    const sumac_context *const context = test_context();
    sumac_problem *problem = NULL;
    long failures = 0;
    int64_t count = 0;
    PERSIST(sumac_problem_create(mesh, form, &problem));
    PERSIST(sumac_problem_set_order(problem, 3));
    PERSIST(sumac_problem_set(problem, "k", "2", "body"));
    PERSIST(sumac_problem_fix(problem, "u", "1", "xmin"));
    PERSIST(sumac_problem_set_state(problem, "dt(u)", "x"));
    PERSIST(sumac_problem_copy_group_nodes(problem, "u", "boundary", NULL, 0, &count));
    *is_right &= count == 12 && problem->unknown_count == 16 + 6 && problem->interior.count == 1 &&
                 problem->setting_count == 2 && problem->fixed[0] && problem->rates[0][1] == 1;
    sumac_problem_destroy(problem);
    return failures;
}

int main(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 1);
    sumac_form *form = NULL;
    require(sumac_form_parse(test_context(), text, "faults.form", &form));
    long failures = 0, allowed = 0;
    bool is_right = true;
    do {
        fault_after(allowed++);
        failures += run(mesh, form, &is_right);
    } while (!fault_cancel());
    tap_ok(failures == allowed - 1 && failures > 0, "each of %ld faults is reported", failures);
    tap_ok(is_right && mesh->references == 1, "and the call can then be made again");
    sumac_form_destroy(form);
    sumac_mesh_destroy(mesh);
    return finish();
}
