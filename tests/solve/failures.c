/* Solves that fail say why, and the caller's own parts take part and can stop one. */
#include "solve/sample.h"

#include "base/text.h"
#include "support/faults.h"

#include <math.h>
#include <string.h>

static const char *message(void)
{
    return sumac_context_message(sample_context);
}

static void check_fails(const sample *system, const char *options, const char *cause)
{
    sumac_solver *const solver = sample_solver(system, options);
    const sumac_status status = sample_solve(system, solver);
    tap_fails(status, SUMAC_ERROR_CONVERGENCE, message(), cause, "%s: %s", options, cause);
    sumac_solver_destroy(solver);
}

static void check_limit(void)
{
    sample system = sample_tridiagonal(100, -1, 2.2, -1);
    check_fails(&system, "solver=gmres preconditioner=none restart=4 max-iterations=8", "ran out");
    sumac_solver *const solver =
        sample_solver(&system, "solver=cg preconditioner=none max-iterations=5");
    const sumac_status status = sample_solve(&system, solver);
    smc_text expected = {0};
    smc_text_add(&expected, "residual is %.3g after 5 iterations", sample_residual(&system));
    tap_fails(status, SUMAC_ERROR_CONVERGENCE, message(), smc_text_string(&expected),
              "a solve that runs out leaves its last iterate, and gives that one's residual");
    smc_text_release(&expected);
    sumac_solver_destroy(solver);
    sample_destroy(&system);
}

static void check_round_off(void)
{
    sample system = sample_tridiagonal(100, -1, 2.2, -1);
    check_fails(&system, "solver=cg preconditioner=jacobi rtol=1e-20", "stagnates at round-off");
    check_fails(&system, "solver=minres preconditioner=jacobi rtol=0", "stagnates at round-off");
    check_fails(&system, "solver=gmres preconditioner=jacobi rtol=1e-20", "stagnates at round-off");
    check_fails(&system, "solver=gmres preconditioner=jacobi rtol=1e-20 restart=5",
                "stagnates at round-off");
    check_fails(&system, "solver=bicgstab preconditioner=jacobi rtol=1e-20",
                "stagnates at round-off");
    sample_destroy(&system);

    /* The least eigenvalue is 1e-10. */
    system = sample_tridiagonal(9, -1, 2 * cos(M_PI / 10) + 1e-10, -1);
    MUST(sumac_vector_fill(system.b, 1));
    check_fails(&system, "solver=cg preconditioner=none rtol=1e-8", "stagnates at round-off");
    sumac_solver *const solver = sample_solver(&system, "solver=cg preconditioner=none");
    tap_ok(sample_solve(&system, solver) == SUMAC_OK && sumac_solver_residual(solver) > 1e-8 &&
               strstr(sumac_solver_description(solver), "stopped by round-off"),
           "with no tolerance set, round-off may stop a solve, which says so");
    sumac_solver_destroy(solver);
    sample_destroy(&system);

    /* Now it is 1e-12, and no other method would do better. */
    system = sample_tridiagonal(9, -1, 2 * cos(M_PI / 10) + 1e-12, -1);
    MUST(sumac_vector_fill(system.b, 1));
    MUST(sumac_operator_set_symmetry(system.op, SUMAC_DEFINITE));
    check_fails(&system, "preconditioner=none", "of the solution; if that will do");
    tap_ok(!strstr(message(), "In its place"), "and nothing else is tried");
    sample_destroy(&system);
}

static void check_bad_operators(void)
{
    sample system = sample_tridiagonal(40, -1, 1.5, -1);
    check_fails(&system, "solver=cg preconditioner=jacobi", "the operator is indefinite");
    sample_destroy(&system);

    system = sample_tridiagonal(40, 1, -2.2, 1);
    check_fails(&system, "solver=minres preconditioner=block-jacobi",
                "preconditioner is not definite");
    sample_destroy(&system);

    /* Each vector is orthogonal to its image. */
    system = sample_tridiagonal(2, -1, 0, 1);
    check_fails(&system, "solver=bicgstab preconditioner=none", "broke down");
    check_fails(&system, "solver=gmres preconditioner=none restart=1", "stalls between restarts");
    sample_destroy(&system);

    system = sample_tridiagonal(2, 2, 2, 2);
    check_fails(&system, "solver=cg preconditioner=none", "singular");
    check_fails(&system, "solver=minres preconditioner=none", "singular");
    check_fails(&system, "solver=gmres preconditioner=none", "singular");
    if (sample_has_direct("a singular matrix")) {
        check_fails(&system, "solver=direct", "the matrix is singular");
        check_fails(&system, "", "the matrix is singular");
        MUST(sumac_vector_fill(system.b, 1));
        tap_ok(sample_iterations(&system, "") == 1,
               "the default solves it for a load in its range");
    }
    sample_destroy(&system);
}

static void check_not_finite(void)
{
    sample system = sample_tridiagonal(10, -1, 2.2, -1);
    sumac_solver *const solver = sample_solver(&system, "");
    MUST(sumac_vector_fill(system.x, (double)NAN));
    const sumac_status status = sumac_solver_solve(solver, system.b, system.x);
    tap_fails(status, SUMAC_ERROR_CONVERGENCE, message(), "first guess holds a NaN", "a bad guess");
    tap_ok(isnan(sumac_solver_residual(solver)), "has no residual");
    tap_ok(sample_solve(&system, solver) == SUMAC_OK, "and leaves the solver usable");
    sumac_solver_destroy(solver);
    MUST(sumac_matrix_add_diagonal(system.matrix, (double)NAN, NULL));
    check_fails(&system, "solver=cg preconditioner=jacobi", "its operator gives a NaN");
    check_fails(&system, "solver=direct", "its operator gives a NaN");
    MUST(sumac_vector_fill(system.b, HUGE_VAL));
    check_fails(&system, "", "right-hand side holds a NaN or an infinity");
    sample_destroy(&system);
}

static void check_options(sumac_operator *op)
{
    static const char *const wrong[][3] = {{"rtol", "1", "at least 0 and below 1"},
                                           {"rtol", "1e-8x", "not '1e-8x'"},
                                           {"rtol", "nan", "not 'nan'"},
                                           {"atol", "-1", "at least 0"},
                                           {"atol", "", "not ''"},
                                           {"restart", "0", "from 1 to 1000"},
                                           {"solver", "qmr", "bicgstab or direct"},
                                           {"tolerance", "1", ", rtol, "}};
    sumac_options *const options = sample_options("");
    for (size_t k = 0; k < sizeof wrong / sizeof *wrong; k++) {
        const sumac_status refusal = sumac_options_set(options, wrong[k][0], wrong[k][1]);
        tap_fails(refusal, SUMAC_ERROR_ARGUMENT, message(), wrong[k][2], "%s='%s' is refused",
                  wrong[k][0], wrong[k][1]);
    }
    sumac_solver *solver = NULL;
    MUST(sumac_options_set(options, "solver", "direct"));
    MUST(sumac_options_set(options, "preconditioner", "jacobi"));
    const sumac_status status = sumac_solver_create(op, options, &solver);
    tap_fails(status, SUMAC_ERROR_ARGUMENT, message(), "takes no preconditioner",
              "a preconditioner that would be ignored is refused");
    if (tap_use_comma_locale("a tolerance has a point in any locale"))
        tap_ok(sumac_options_set(options, "rtol", "0.5") == SUMAC_OK,
               "a tolerance has a point in any locale");
    sumac_options_destroy(options);
}

/* The caller's operator, preconditioner, method and monitor. */
typedef struct parts {
    const sumac_matrix *matrix;
    double factor;
    int64_t calls_left, updates, reports;
    double last_value;
} parts;

static sumac_status count_call(parts *own)
{
    return own->calls_left-- == 0
               ? sumac_context_fail(sample_context, SUMAC_ERROR_FILE, "100% full")
               : SUMAC_OK;
}

static sumac_status multiply(void *data, const sumac_vector *x, sumac_vector *y)
{
    SMC_CHECK(count_call(data));
    return sumac_matrix_multiply(((parts *)data)->matrix, 1, x, 0, y);
}

static sumac_status scale(void *data, const sumac_vector *r, sumac_vector *z)
{
    return sumac_vector_update(z, 0, ((parts *)data)->factor, r);
}

static sumac_status count_update(void *data)
{
    ((parts *)data)->updates++;
    return SUMAC_OK;
}

static sumac_status step_once(void *data, const sumac_vector *b, sumac_vector *x, double rtol,
                              int64_t *iterations)
{
    ((parts *)data)->last_value = rtol;
    *iterations = 1;
    return scale(data, b, x);
}

static sumac_status watch(void *data, sumac_stage stage, int64_t iteration, double value)
{
    parts *const own = data;
    own->reports += stage == SUMAC_STAGE_LINEAR && iteration == own->reports;
    own->last_value = value;
    return count_call(own);
}

static void check_own_operator(const sample *system)
{
    parts own = {system->matrix, .factor = 0.25, .calls_left = -1}, watcher = {.calls_left = -1};
    sumac_operator *op = NULL;
    sumac_preconditioner *preconditioner = NULL;
    sumac_solver *solver = NULL;
    MUST(sumac_operator_create(system->b, multiply, NULL, &own, &op));
    MUST(sumac_operator_set_symmetry(op, SUMAC_DEFINITE));
    MUST(sumac_solver_create(op, NULL, &solver));
    MUST(sumac_solver_set_monitor(solver, watch, &watcher));
    MUST(sample_solve(system, solver));
    tap_ok(sample_residual(system) < 1e-8 &&
               strcmp(sumac_solver_description(solver), "CG with no preconditioner") == 0,
           "the caller's operator is solved with");
    tap_ok(watcher.reports == sumac_solver_iterations(solver) + 1 && watcher.last_value < 1e-8,
           "the monitor hears of each iteration");

    MUST(sumac_preconditioner_create_custom(op, scale, count_update, &own, &preconditioner));
    MUST(sumac_solver_set_preconditioner(solver, preconditioner));
    sumac_preconditioner_destroy(preconditioner);
    MUST(sumac_solver_update(solver));
    MUST(sample_solve(system, solver));
    MUST(sample_solve(system, solver));
    tap_ok(own.updates == 1 && strstr(sumac_solver_description(solver), "the caller's"),
           "the caller's preconditioner is updated once for each change");

    own.calls_left = 4;
    sumac_status status = sample_solve(system, solver);
    tap_fails(status, SUMAC_ERROR_FILE, message(), "100% full",
              "an operator's failure is passed on");
    watcher.calls_left = 3;
    status = sample_solve(system, solver);
    tap_ok(status == SUMAC_ERROR_FILE && sumac_solver_iterations(solver) == 3 &&
               fabs(sample_residual(system) - sumac_solver_residual(solver)) < 1e-12,
           "a monitor stops a solve, whose residual is that of x");
    own.factor = (double)NAN;
    status = sample_solve(system, solver);
    tap_fails(status, SUMAC_ERROR_CONVERGENCE, message(), "preconditioner gave a NaN",
              "a NaN is named");
    own.factor = 1;
    tap_ok(sample_solve(system, solver) == SUMAC_OK &&
               smc_starts_with(sumac_solver_description(solver), "CG"),
           "and none of these spoils the next solve");

    sumac_options *const options = sample_options("preconditioner=jacobi");
    status = sumac_preconditioner_create(op, options, &preconditioner);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, message(), "diagonal", "Jacobi needs a diagonal");
    sumac_options_destroy(options);
    sumac_solver_destroy(solver);
    sumac_operator_destroy(op);
}

/* A step of Jacobi's method reduces the residual to a third, though it claims to be done. */
static void check_own_method(const sample *system)
{
    parts own = {.factor = 1.0 / 6};
    sumac_solver *solver = NULL;
    MUST(sumac_solver_create_custom(system->op, NULL, "Richardson", step_once, count_update, &own,
                                    &solver));
    MUST(sample_solve(system, solver));
    tap_ok(sample_residual(system) < 1e-8 && own.updates == 1 && own.last_value < 1 &&
               strcmp(sumac_solver_description(solver), "Richardson") == 0,
           "the caller's method is called until the true residual is small");
    own.factor = 0;
    const sumac_status status = sample_solve(system, solver);
    tap_fails(status, SUMAC_ERROR_CONVERGENCE, message(), "Richardson did not converge",
              "and is not believed");
    sumac_solver_destroy(solver);
}

/* Sets a solver up, updates it, and solves after each. Destroys the system. */
static long solve_under_faults(sample system, const char *recipe, uint64_t *digest)
{
    sumac_context *const context = sample_context;
    long failures = 0;
    sumac_options *const options = sample_options(recipe);
    sumac_operator *op = NULL;
    sumac_vector *modes = NULL;
    sumac_solver *solver = NULL;
    uint64_t checksum = 0;
    fault_start();
    PERSIST(sumac_operator_create_for_matrix(system.matrix, system.plan, &op));
    PERSIST(sumac_operator_copy_near_null_space(op, &modes));
    PERSIST(sumac_solver_create(op, options, &solver));
    for (size_t k = 0; k < 2; k++) {
        PERSIST(sumac_solver_update(solver));
        PERSIST(sumac_vector_fill(system.x, 0));
        PERSIST(sample_solve(&system, solver));
        PERSIST(sumac_vector_checksum(system.x, &checksum));
        fault_digest(digest, &checksum, sizeof checksum);
    }
    sumac_solver_destroy(solver);
    sumac_options_destroy(options);
    sumac_vector_destroy(modes);
    sumac_operator_destroy(op);
    sample_destroy(&system);
    return failures;
}

static const char *swept_recipe;

static long solve_matrix(sumac_context *context, uint64_t *digest)
{
    sample_context = context;
    return solve_under_faults(sample_tridiagonal(6, -1, 6, -1), swept_recipe, digest);
}

static long solve_flow(sumac_context *context, uint64_t *digest)
{
    sample_context = context;
    return solve_under_faults(sample_from_form("stokes", 2, "u=[y*y,0]", ""), "solver=gmres",
                              digest);
}

/* Of a free body; by ARPACK if there is one, and otherwise enough for a dense solve. */
static long find_modes(sumac_context *context, uint64_t *digest)
{
#ifdef HAVE_ARPACK
    enum { COUNT = 4 };
#else
    enum { COUNT = 7 };
#endif
    long failures = 0;
    double frequencies[COUNT];
    sumac_model *model = NULL;
    sample_context = context;
    sumac_problem *const problem = sample_problem("elastodynamics", 4, "E=1 nu=0.3 rho=1");
    MUST(sumac_model_create_for_problem(problem, NULL, &model));
    fault_start();
    PERSIST(sumac_model_find_modes(model, COUNT, frequencies, NULL));
    fault_digest(digest, frequencies, sizeof frequencies);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
    return failures;
}

static void sweep_allocations(void)
{
    static const char *const recipes[] = {"solver=gmres preconditioner=block-jacobi restart=3",
                                          "solver=cg preconditioner=chebyshev", "solver=direct"};
    for (size_t k = 0; k < 2 || (k == 2 && sample_has_direct(recipes[k])); k++) {
        swept_recipe = recipes[k];
        fault_sweep(swept_recipe, solve_matrix, 1);
    }
    fault_sweep("a flow", solve_flow, 1);
    fault_sweep("modes", find_modes, 1);
}

int main(void)
{
    if (tap_is_full())
        sweep_allocations();
    sample_open();
    check_limit();
    check_round_off();
    check_bad_operators();
    check_not_finite();
    sample system = sample_tridiagonal(50, -1, 6, -1);
    check_own_operator(&system);
    check_own_method(&system);
    check_options(system.op);
    sample_destroy(&system);
    return sample_done();
}
