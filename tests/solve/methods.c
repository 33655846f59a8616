/* Each method and preconditioner solves what it is made for, at the rate that theory gives. */
#include "solve/sample.h"

#include "base/memory.h"
#include "solve/direct_rows.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

/* The eigenvalues lie from 0.2 to 4.2. */
static void check_rates(void)
{
    sample system = sample_tridiagonal(500, -1, 2.2, -1);
    const double digits = log(2 * sqrt(21) / 1e-8);
    const int64_t cg = sample_iterations(&system, "solver=cg preconditioner=none");
    const int64_t minres = sample_iterations(&system, "solver=minres preconditioner=none");
    tap_ok((double)cg <= ceil(digits / acosh(22.0 / 20)), "CG keeps Chebyshev's bound");
    tap_ok(minres <= cg &&
               minres == sample_iterations(&system, "solver=gmres preconditioner=none restart=60"),
           "MINRES and GMRES reach the same least residual");
    tap_ok((double)sample_iterations(&system, "solver=cg preconditioner=chebyshev") <=
               ceil(digits / (4 * acosh(33.0 / 31))),
           "also with a polynomial of degree 4, fitted to eigenvalues in the ratio 32");
    sample_destroy(&system);
    system = sample_tridiagonal(40, -1, 1.5, -1);
    check_solves(&system, "indefinite", "solver=minres preconditioner=jacobi", 1e-8);
    sample_destroy(&system);
}

static void check_blocks(void)
{
    sample system = sample_from_form("poisson-dg", 1, "k=1e-14 f=1 h=1", "");
    const int64_t blocks = sample_iterations(&system, "solver=cg preconditioner=block-jacobi");
    const int64_t points = sample_iterations(&system, "solver=cg preconditioner=jacobi");
    tap_ok(blocks == 1 && points > 1, "block Jacobi inverts cells that are hardly coupled");
    sample_destroy(&system);
}

static void check_direct(sample system, const char *name)
{
    const int64_t iterations = sample_iterations(&system, "solver=direct");
    tap_ok(iterations == 1 && sample_residual(&system) < 1e-12, "SuperLU solves %s at once", name);
    sample_destroy(&system);
}

static void check_directs(void)
{
    check_direct(sample_from_form("poisson", 12, "f=1 u=0", ""), "Poisson's equation");
    check_direct(sample_tridiagonal(200, -1.5, 2.2, -0.5), "an unsymmetric system");
    check_direct(sample_tridiagonal(200, -1, 1e-12, 1), "one with a weak diagonal");
    check_direct(sample_dense(3, (double[]){0, 2, 0, 0, 0, 3, 4, 0, 0}), "one with none");
    check_direct(sample_dense(3, (double[]){0, 1, 2, 1, 4, 1, 2, 1, 3}), "a saddle point");
    check_direct(sample_dense(2, (double[]){2e-200, 1e100, 1e-200, 3e100}), "one in wild units");
    check_direct(sample_dense(1, (double[]){-3}), "one equation");
}

/* Rows 0 and 1 are multipliers of the rows 2 and 3. */
static void check_order(void)
{
    const smc_direct_rows rows = {4, (int[]){0, 3, 5, 7, 10}, (int[]){0, 2, 3, 1, 3, 2, 0, 3, 0, 1},
                                  (double[]){0, 1, 1, 0, 1, 1, 1, 1, 1, 1}};
    int places[] = {0, 1, 2, 3};
    smc_error error = {0};
    MUST(smc_delay_zero_pivots(&rows, places, &error));
    tap_ok(memcmp(places, (int[]){1, 3, 0, 2}, sizeof places) == 0,
           "each multiplier is eliminated after an unknown of its own");
}

enum { ORDER = 9, TRIALS = 60 };

/* Bareiss's elimination, which is exact on small integers. */
static bool is_singular(double a[ORDER][ORDER])
{
    double last = 1;
    for (size_t k = 0; k < ORDER; last = a[k][k], k++) {
        size_t pivot = k;
        while (pivot < ORDER && a[pivot][k] == 0)
            pivot++;
        if (pivot == ORDER)
            return true;
        for (size_t j = k; pivot != k && j < ORDER; j++)
            a[k][j] += a[pivot][j];
        for (size_t i = k + 1; i < ORDER; i++)
            for (size_t j = ORDER; j-- > k;)
                a[i][j] = (a[i][j] * a[k][k] - a[i][k] * a[k][j]) / last;
    }
    return false;
}

/* Gives whether SuperLU solved a random matrix, or else rightly called it singular. */
static bool is_judged_rightly(uint64_t *seed, int *singular_count)
{
    double entries[ORDER][ORDER] = {{0}};
    for (size_t k = 0; k < (size_t)3 * ORDER; k++) {
        *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        entries[k % ORDER][(*seed >> 33) % ORDER] = *seed >> 63 ? 1 : -1;
    }
    sample system = sample_dense(ORDER, (const double *)entries);
    sumac_solver *const solver = sample_solver(&system, "solver=direct");
    const sumac_status status = sample_solve(&system, solver);
    const bool is_refused = status == SUMAC_ERROR_CONVERGENCE &&
                            strstr(sumac_context_message(sample_context), "singular");
    const bool is_right =
        is_singular(entries) ? is_refused : status == SUMAC_OK && sample_residual(&system) < 1e-12;
    *singular_count += is_refused;
    sumac_solver_destroy(solver);
    sample_destroy(&system);
    return is_right;
}

/* SuperLU and the BLAS print, or end the program, if they meet a pattern with no room for a pivot.
 */
static void check_singular_patterns(void)
{
    FILE *const capture = fopen(tap_scratch_path("printed"), "w");
    const int output = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO);
    uint64_t seed = 1;
    int right_count = 0, singular_count = 0;
    if (!capture || output < 0 || errors < 0 || fflush(NULL) != 0 ||
        dup2(fileno(capture), STDOUT_FILENO) < 0 || dup2(fileno(capture), STDERR_FILENO) < 0)
        abort();
    for (int k = 0; k < TRIALS; k++)
        right_count += is_judged_rightly(&seed, &singular_count);
    if (fflush(NULL) != 0 || dup2(output, STDOUT_FILENO) < 0 || dup2(errors, STDERR_FILENO) < 0)
        abort();
    tap_ok(right_count == TRIALS && singular_count > 0 && singular_count < TRIALS,
           "%d random matrices are solved, and %d singular ones refused", TRIALS - singular_count,
           singular_count);
    tap_ok(lseek(fileno(capture), 0, SEEK_END) == 0, "and nothing is printed");
    (void)fclose(capture);
    (void)close(output);
    (void)close(errors);
}

int main(void)
{
    sample_open();
    check_methods(sample_from_form("poisson", 12, "f=1 u=0", ""), "Poisson", 0, 1e-8);
    check_methods(sample_tridiagonal(200, -1.5, 2.2, -0.5), "unsymmetric", 2, 1e-8);
    check_rates();
    check_order();
    if (sample_has_direct("direct solves")) {
        check_directs();
        check_singular_patterns();
    }
    if (tap_is_full()) {
        check_methods(sample_from_form("poisson", 12, "f=1 u=0", "precision=single"), "single", 0,
                      1e-4);
        check_blocks();
    }
    return sample_done();
}
