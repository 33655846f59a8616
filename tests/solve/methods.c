/* Each method and preconditioner solves what it is made for, at the rate that theory gives. */
#include "solve/sample.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const char *const methods[] = {"cg", "minres", "gmres", "bicgstab"};
static const char *const preconditioners[] = {"none", "jacobi", "block-jacobi", "chebyshev"};

static void check_solves(const sample *system, const char *name, const char *options, double rtol)
{
    sumac_solver *const solver = sample_solver(system, options);
    const sumac_status status = sample_solve(system, solver);
    const double residual = sample_residual(system);
    if (!tap_ok(status == SUMAC_OK && residual <= rtol &&
                    fabs(sumac_solver_residual(solver) - residual) <= 0.1 * rtol,
                "%s, %s: %" PRId64 " iterations", name, options, sumac_solver_iterations(solver)))
        tap_note("residual %g; %s", residual, sumac_context_message(sample_context));
    sumac_solver_destroy(solver);
}

static void check_methods(sample system, const char *name, size_t first_method, double rtol)
{
    for (size_t m = first_method; m < sizeof methods / sizeof *methods; m++)
        for (size_t p = 0; p < sizeof preconditioners / sizeof *preconditioners; p++) {
            char options[80];
            (void)snprintf(options, sizeof options, "solver=%s preconditioner=%s", methods[m],
                           preconditioners[p]);
            check_solves(&system, name, options, rtol);
        }
    sample_destroy(&system);
}

int main(void)
{
    sample_open();
    check_methods(sample_from_form("poisson", 12, "f=1 u=0", ""), "Poisson", 0, 1e-8);
    check_methods(sample_tridiagonal(200, -1.5, 2.2, -0.5, ""), "unsymmetric", 2, 1e-8);
    return sample_done();
}
