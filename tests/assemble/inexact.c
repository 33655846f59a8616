/* Atomics and single precision promise no bits, but agree to round-off. */
#include "assemble/bits.h"

#include <string.h>

static void check_near(const char *name, rich_physics physics, const char *const *schedules)
{
    sumac_mesh *const mesh = oracle_mesh(name);
    sumac_problem *const problem = rich_problem(mesh, physics);
    host_system expected = assemble_problem(problem, "");
    for (; *schedules; schedules++) {
        host_system system = assemble_problem(problem, *schedules);
        /* Rounding the coordinates to floats costs a cell a digit or two of their seven. */
        const double tolerance = strstr(*schedules, "single") ? 2e-5 : 1e-14;
        tap_near(system_error(&system, &expected), 0, tolerance, "%s, %s: %s", name,
                 rich_name(physics), *schedules);
        release_system(&system);
    }
    release_system(&expected);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    static const char *const few[] = {"strategy=atomic", "precision=single", NULL};
    static const char *const many[] = {
        "strategy=atomic shape=cpu",        "strategy=atomic shape=gpu layout=csr",
        "precision=single shape=cpu",       "precision=single shape=gpu",
        "precision=single strategy=rank",   "precision=single strategy=globalnz",
        "precision=single strategy=atomic", NULL};
    check_near("tet4", RICH_ELASTICITY, tap_is_full() ? many : few);
    if (tap_is_full())
        check_near("quad4", RICH_HEAT, many);
    return finish();
}
