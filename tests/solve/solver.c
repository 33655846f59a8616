/* What a solver promises: its criterion, its choice, its bits and its costs. */
#include "solve/sample.h"

#include "assemble/plan.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { N = 8, ROWS = (N + 1) * (N + 1) };

static const char *const recipes[] = {
    "solver=cg preconditioner=jacobi", "solver=minres preconditioner=chebyshev",
    "solver=gmres preconditioner=block-jacobi restart=20", "solver=bicgstab preconditioner=none"};

static bool is_described(const sumac_solver *solver, const char *start)
{
    const bool is_right = smc_starts_with(sumac_solver_description(solver), start);
    if (!is_right)
        tap_note("%s", sumac_solver_description(solver));
    return is_right;
}

/* The prescribed values are 10^13 times the other entries of b, and the solution is 1.1. */
static void check_held_rows(void)
{
    sample system = sample_from_form("poisson", N, "k=1e-13 f=0 u=1.1", "");
    sumac_solver *const solver = sample_solver(&system, recipes[0]);
    MUST(sumac_vector_fill(system.x, 5));
    MUST(sumac_solver_solve(solver, system.b, system.x));
    double *const x = sample_read(system.x), error = 0;
    size_t exact = 0;
    for (size_t k = 0; k < ROWS; k++) {
        error = fmax(error, fabs(x[k] - 1.1));
        exact += k % (N + 1) == 0 && x[k] == 1.1;
    }
    tap_ok(exact == N + 1, "prescribed rows come out exact");
    tap_ok(error < 1e-6, "and do not hide the other rows' residual");
    free(x);
    sumac_solver_destroy(solver);
    sample_destroy(&system);
}

/* A huge diagonal holds the first unknown at 1, and the last is pulled to 0. */
static void check_penalty(const char *options, double penalty)
{
    enum { SIZE = 40 };
    double values[SIZE] = {penalty}, error = 0;
    sample system = sample_tridiagonal(SIZE, -1, 2, -1);
    MUST(sumac_operator_set_symmetry(system.op, SUMAC_DEFINITE));
    MUST(sumac_vector_write(system.b, values, SIZE));
    MUST(sumac_matrix_add_diagonal(system.matrix, 1, system.b));
    (void)sample_iterations(&system, options);
    MUST(sumac_vector_read(system.x, values, SIZE));
    for (size_t k = 0; k < SIZE; k++)
        error = fmax(error, fabs(values[k] - (1 - (double)k / SIZE)));
    tap_near(error, 0, 1e-6, "%s: a penalty of %g hides no other row", options, penalty);
    sample_destroy(&system);
}

static void check_guesses(const sample *system)
{
    sumac_solver *const solver = sample_solver(system, recipes[0]);
    sumac_vector *zero = NULL;
    double size = 1;
    MUST(sample_solve(system, solver));
    const int64_t iterations = sumac_solver_iterations(solver);
    MUST(sumac_solver_solve(solver, system->b, system->x));
    tap_ok(iterations > 0 && sumac_solver_iterations(solver) == 0, "a right guess is kept");
    MUST(sumac_operator_create_vector(system->op, "zero", 1, &zero));
    MUST(sumac_solver_solve(solver, zero, system->x));
    MUST(sumac_vector_norm(system->x, SUMAC_NORM_2, &size, 1));
    tap_ok(size == 0 && sumac_solver_residual(solver) == 0, "no load gives zero, from any guess");
    MUST(sumac_vector_fill(system->x, 1e14));
    MUST(sumac_solver_solve(solver, system->b, system->x));
    tap_ok(sample_residual(system) <= 1e-8, "a recurrence that drifts from a wild guess restarts");
    MUST(sumac_vector_norm(system->b, SUMAC_NORM_2, &size, 1));
    MUST(sumac_solver_set_tolerance(solver, 0, 1e-2 * size));
    MUST(sample_solve(system, solver));
    tap_ok(sample_residual(system) <= 1e-2 && sumac_solver_iterations(solver) < iterations,
           "an absolute tolerance ends a solve");
    sumac_vector_destroy(zero);
    sumac_solver_destroy(solver);
}

static void check_columns(const sample *system)
{
    sumac_solver *const solver = sample_solver(system, recipes[0]);
    sumac_vector *b = NULL, *x = NULL;
    MUST(sumac_operator_create_vector(system->op, "b", 3, &b));
    MUST(sumac_operator_create_vector(system->op, "x", 3, &x));
    MUST(sumac_vector_combine_columns(b, 0, system->b, (double[]){1, 0, -4}, 3));
    MUST(sample_solve(system, solver));
    const int64_t iterations = sumac_solver_iterations(solver);
    MUST(sumac_solver_solve(solver, b, x));
    double *const one = sample_read(system->x), *const all = sample_read(x);
    bool is_right = sumac_solver_iterations(solver) == 2 * iterations;
    for (size_t k = 0; k < ROWS; k++)
        is_right &= all[k] == one[k] && all[ROWS + k] == 0 && all[ROWS + ROWS + k] == -4 * one[k];
    tap_ok(is_right, "each column is solved as if it were alone");
    free(all);
    free(one);
    sumac_vector_destroy(x);
    sumac_vector_destroy(b);
    sumac_solver_destroy(solver);
}

static void check_update(const char *options)
{
    sample system = sample_tridiagonal(30, 0, 2, 0);
    sumac_solver *const solver = sample_solver(&system, options);
    sumac_vector *shift = NULL;
    MUST(sample_solve(&system, solver));
    MUST(sumac_operator_create_vector(system.op, "shift", 1, &shift));
    MUST(sumac_vector_randomize(shift, 3, 1, 100));
    MUST(sumac_matrix_add_diagonal(system.matrix, 1, shift));
    MUST(sumac_solver_update(solver));
    tap_ok(sample_solve(&system, solver) == SUMAC_OK && sumac_solver_iterations(solver) == 1 &&
               sample_residual(&system) < 1e-8,
           "%s follows new values", options);
    sumac_vector_destroy(shift);
    sumac_solver_destroy(solver);
    sample_destroy(&system);
}

static int64_t counter(sumac_counter which)
{
    return sumac_context_counter(sample_context, which);
}

static void check_costs(const char *options)
{
    sample system = sample_tridiagonal(5000, -1, 2.2, -1);
    sumac_solver *const solver = sample_solver(&system, options);
    MUST(sample_solve(&system, solver));
    const int64_t allocations = counter(SUMAC_COUNTER_ALLOCATIONS),
                  builds = counter(SUMAC_COUNTER_BUILDS);
    const int64_t sent = counter(SUMAC_COUNTER_BYTES_TO_DEVICE),
                  fetched = counter(SUMAC_COUNTER_BYTES_TO_HOST);
    const uint64_t waits = sample_context->transfers[SMC_TO_HOST].count;
    MUST(sample_solve(&system, solver));
    tap_ok(counter(SUMAC_COUNTER_ALLOCATIONS) == allocations &&
               counter(SUMAC_COUNTER_BUILDS) == builds &&
               counter(SUMAC_COUNTER_BYTES_TO_DEVICE) == sent &&
               counter(SUMAC_COUNTER_BYTES_TO_HOST) - fetched <
                   256 * sumac_solver_iterations(solver),
           "%s allocates nothing, and moves only scalars", options);
    if (options == recipes[0])
        tap_ok(sample_context->transfers[SMC_TO_HOST].count - waits <=
                   (uint64_t)sumac_solver_iterations(solver) + 12,
               "and waits once an iteration");
    sumac_solver_destroy(solver);
    sample_destroy(&system);
}

static uint64_t checksum_of(sample system)
{
    uint64_t all = 0;
    for (size_t k = 0; k < SMC_LENGTH(recipes); k++) {
        uint64_t checksum = 0;
        (void)sample_iterations(&system, recipes[k]);
        MUST(sumac_vector_checksum(system.x, &checksum));
        all = 3 * all + checksum;
    }
    sample_destroy(&system);
    return all;
}

static sample poisson(const char *options)
{
    return sample_from_form("poisson", N, "f=1 u=0", options);
}

static sample moved_to_host(sample system)
{
    sumac_operator_destroy(system.op);
    sumac_matrix *const on_device = system.matrix;
    system.plan->pattern->is_on_host = true;
    MUST(sumac_matrix_duplicate(on_device, &system.matrix));
    MUST(sumac_operator_create_for_matrix(system.matrix, system.plan, &system.op));
    sumac_matrix_destroy(on_device);
    return system;
}

static void check_bits(void)
{
    const uint64_t expected = checksum_of(poisson(""));
    tap_ok(checksum_of(moved_to_host(poisson(""))) == expected,
           "a matrix on the host changes no bit");
    tap_ok(checksum_of(poisson("numbering=sumac")) == expected, "nor does the numbering");
    if (!tap_is_full())
        return;
    sumac_context *const usual = sample_context;
    sample_open();
    sample_context->device->traits.is_gpu = !usual->device->traits.is_gpu;
    tap_ok(checksum_of(poisson("")) == expected, "nor do the other kind of device's kernels");
    sumac_context_destroy(sample_context);
    sample_context = usual;
}

/* The limit is below K's size while the plan is made. */
static void check_memory_limit(void)
{
    enum { SIDE = 160, VECTOR_BYTES = (SIDE + 1) * (SIDE + 1) * 8 };
    uint64_t checksums[2] = {0};
    bool is_on_host = false;
    for (int64_t is_limited = 0; is_limited < 2; is_limited++) {
        const int64_t held = (int64_t)sample_context->held_bytes;
        MUST(
            sumac_context_set_memory_limit(sample_context, is_limited * (held + 7 * VECTOR_BYTES)));
        sample system = sample_from_form("poisson", SIDE, "f=1 u=0", "");
        is_on_host = smc_matrix_is_on_host(system.matrix);
        (void)sample_iterations(&system, "");
        MUST(sumac_vector_checksum(system.x, &checksums[is_limited]));
        sample_destroy(&system);
    }
    tap_ok(is_on_host && checksums[0] == checksums[1],
           "the default solve keeps its bits if a memory limit puts K on the host");
}

static void check_choice(sample system, sumac_symmetry symmetry, const char *options,
                         const char *expected)
{
    MUST(sumac_operator_set_symmetry(system.op, symmetry));
    sumac_solver *const solver = sample_solver(&system, options);
    tap_ok(sample_solve(&system, solver) == SUMAC_OK && is_described(solver, expected),
           "the choice is '%s'", expected);
    sumac_solver_destroy(solver);
    sample_destroy(&system);
}

static void check_choices(const sample *system)
{
    static const char jacobi[] = "preconditioner=jacobi";
    tap_ok(sumac_operator_symmetry(system->op) == SUMAC_DEFINITE, "Poisson's operator is definite");
    check_choice(poisson(""), SUMAC_DEFINITE, "", "CG with multigrid");
    check_choice(poisson(""), SUMAC_SYMMETRIC, jacobi, "MINRES with Jacobi");
    check_choice(poisson(""), SUMAC_UNSYMMETRIC, jacobi, "GMRES with Jacobi");
    check_choice(sample_tridiagonal(6000, -1.1, 2.2, -0.9), SUMAC_UNSYMMETRIC, "",
                 "GMRES with multigrid");
    check_choice(sample_tridiagonal(40, -1, 1.5, -1), SUMAC_DEFINITE, jacobi,
                 "GMRES with Jacobi, after CG with Jacobi failed");
    if (!sample_has_direct("the choice of a direct solve"))
        return;
    check_choice(poisson(""), SUMAC_UNSYMMETRIC, "", "SuperLU");
    check_choice(sample_tridiagonal(4000, -1, 1.5, -1), SUMAC_DEFINITE, "",
                 "SuperLU, after CG with multigrid");
}

static void check_near_null_space(const sample *system)
{
    sumac_vector *modes = NULL;
    double sum = 0;
    MUST(sumac_operator_copy_near_null_space(system->op, &modes));
    MUST(sumac_vector_sum(modes, &sum, 1));
    tap_ok(sum == ROWS - (N + 1), "a scalar field's near null space is 1 where it is free");
    sumac_vector_destroy(modes);

    sample bare = sample_tridiagonal(10, -1, 2, -1);
    uint64_t given = 0, taken = 1;
    MUST(sumac_operator_set_near_null_space(bare.op, bare.b));
    MUST(sumac_vector_checksum(bare.b, &given));
    MUST(sumac_vector_fill(bare.b, 0));
    MUST(sumac_operator_copy_near_null_space(bare.op, &modes));
    MUST(sumac_vector_checksum(modes, &taken));
    tap_ok(given == taken, "the caller's is copied");
    sumac_vector_destroy(modes);
    sample_destroy(&bare);
}

/* The sanitizers' run finds a reference that is missing. */
static void check_lifetimes(void)
{
    sample system = poisson("");
    sumac_solver *const solver = sample_solver(&system, recipes[2]);
    sumac_operator_destroy(system.op);
    sumac_matrix_destroy(system.matrix);
    sumac_plan_destroy(system.plan);
    tap_ok(sample_solve(&system, solver) == SUMAC_OK, "a solver outlives its operator and plan");
    sumac_vector_destroy(system.b);
    sumac_vector_destroy(system.x);
    sumac_solver_destroy(solver);
}

int main(void)
{
    sample_open();
    sample system = poisson("");
    check_held_rows();
    check_penalty(recipes[0], 1e10);
    check_penalty(recipes[0], 1e30);
    check_penalty("solver=gmres preconditioner=jacobi", 1e10);
    check_guesses(&system);
    check_columns(&system);
    check_choices(&system);
    check_near_null_space(&system);
    check_update("solver=cg preconditioner=jacobi");
    check_update("solver=gmres preconditioner=block-jacobi");
    check_update("solver=minres preconditioner=chebyshev");
    if (sample_has_direct("a direct solve follows new values"))
        check_update("solver=direct");
    for (size_t k = 0; k < SMC_LENGTH(recipes); k++)
        check_costs(recipes[k]);
    check_bits();
    if (tap_is_full())
        check_memory_limit();
    check_lifetimes();
    sample_destroy(&system);
    return sample_done();
}
