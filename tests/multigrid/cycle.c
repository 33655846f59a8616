/* One cycle as a linear map: its symmetry, its last level, and new values in the same pattern. */
#include "multigrid/fixture.h"

#include <inttypes.h>
#include <math.h>

static const recipe solid = {
    "elasticity", SUMAC_CELL_TET4, {10, 10, 10}, "xmin", .settings = "E=1 nu=0.3"};

static sumac_preconditioner *multigrid_of(const sample *system)
{
    sumac_preconditioner *cycle = NULL;
    sumac_options *const options = sample_options("preconditioner=multigrid");
    MUST(sumac_preconditioner_create(system->op, options, &cycle));
    sumac_options_destroy(options);
    return cycle;
}

/* Conjugate gradients needs both. */
static void check_symmetry(const char *name, const recipe *made_of)
{
    sample system = system_create(made_of);
    sumac_preconditioner *const cycle = multigrid_of(&system);
    sumac_vector *r = NULL, *z = NULL;
    double products[4];
    MUST(sumac_operator_create_vector(system.op, "r", 2, &r));
    MUST(sumac_operator_create_vector(system.op, "z", 2, &z));
    MUST(sumac_vector_randomize(r, 3, -1, 1));
    MUST(sumac_vector_fill(z, (double)NAN));
    MUST(sumac_preconditioner_apply(cycle, r, z));
    MUST(sumac_vector_dot_pairs(r, z, products, 4));
    const double asymmetry = fabs(products[1] - products[2]) / sqrt(products[0] * products[3]);
    tap_ok(products[0] > 0 && products[3] > 0 && asymmetry < 1e-9,
           "%s: the cycle is positive, and symmetric to %.1e", name, asymmetry);
    sumac_vector_destroy(r);
    sumac_vector_destroy(z);
    sumac_preconditioner_destroy(cycle);
    sample_destroy(&system);
}

/* A small matrix is its own last level. */
static void check_inverse(const char *name, const double stencil[5])
{
    sample system = sample_stencil(12, stencil);
    sumac_preconditioner *const cycle = multigrid_of(&system);
    sumac_vector *image = NULL;
    double error = 0;
    MUST(sumac_operator_create_vector(system.op, "image", 1, &image));
    MUST(sumac_preconditioner_apply(cycle, system.b, system.x));
    MUST(sumac_operator_apply(system.op, system.x, image));
    MUST(sumac_vector_update(image, 1, -1, system.b));
    MUST(sumac_vector_norm(image, SUMAC_NORM_2, &error, 1));
    tap_near(error, 0, 1e-10, "a small %s matrix is inverted", name);
    sumac_vector_destroy(image);
    sumac_preconditioner_destroy(cycle);
    sample_destroy(&system);
}

/* Loads that are in balance have a solution. */
static void check_free_body(int64_t n)
{
    sample system = system_create(
        &(recipe){"elasticity", SUMAC_CELL_TET4, {n, n, n}, .settings = "E=1 nu=0.3"});
    MUST(sumac_vector_randomize(system.x, 2, -1, 1));
    MUST(sumac_operator_apply(system.op, system.x, system.b));
    const int64_t iterations = sample_iterations(&system, "solver=cg singular=allow");
    tap_ok(iterations <= 12, "a free body of %" PRId64 " cubed takes %" PRId64 " iterations", n,
           iterations);
    sample_destroy(&system);
}

static void reassemble(const sample *system, const char *parameter, double value)
{
    MUST(sumac_plan_set_parameter(system->plan, parameter, &value, 1, NULL));
    MUST(sumac_plan_assemble(system->plan, system->matrix, NULL));
}

static void check_new_values(const char *options)
{
    sample system = system_create(&solid);
    sumac_solver *const solver = sample_solver(&system, options);
    solve_with(&system, solver);
    const uint64_t first = checksum_of(system.x);
    const int64_t held = sumac_context_counter(sample_context, SUMAC_COUNTER_HELD_BYTES);

    reassemble(&system, "E", 1e50);
    reassemble(&system, "nu", 0.45);
    MUST(sumac_solver_update(solver));
    const int64_t updated = solve_with(&system, solver),
                  fresh = sample_iterations(&system, "solver=cg");
    tap_ok(updated <= fresh + 1, "new values take %" PRId64 " iterations, and %" PRId64 " afresh",
           updated, fresh);

    reassemble(&system, "E", 1);
    reassemble(&system, "nu", 0.3);
    MUST(sumac_solver_update(solver));
    solve_with(&system, solver);
    tap_ok(checksum_of(system.x) == first &&
               sumac_context_counter(sample_context, SUMAC_COUNTER_HELD_BYTES) == held,
           "the first values give the first bits again, in the same memory");
    sumac_solver_destroy(solver);
    sample_destroy(&system);
}

static void check_near_null_space(void)
{
    sample system = system_create(&solid), bare = system;
    sumac_vector *motions = NULL;
    int64_t iterations[2];
    MUST(sumac_operator_copy_near_null_space(system.op, &motions));
    for (size_t is_told = 0; is_told < 2; is_told++) {
        MUST(sumac_operator_create_for_matrix(system.matrix, NULL, &bare.op));
        if (is_told)
            MUST(sumac_operator_set_near_null_space(bare.op, motions));
        iterations[is_told] = sample_iterations(&bare, "solver=cg");
        sumac_operator_destroy(bare.op);
    }
    tap_ok(iterations[1] == sample_iterations(&system, NULL) && iterations[1] < iterations[0],
           "a bare matrix takes %" PRId64 " iterations, and with its rigid motions %" PRId64,
           iterations[0], iterations[1]);
    sumac_vector_destroy(motions);
    sample_destroy(&system);
}

static void check_convection(void)
{
    sample system = sample_stencil(64, (const double[]){-1, -1.2, 4.2, -1, -1});
    const int64_t iterations = sample_iterations(&system, "solver=gmres preconditioner=multigrid");
    tap_ok(iterations <= 12, "with some convection GMRES takes %" PRId64 " iterations", iterations);
    sample_destroy(&system);
}

void test_cycle(void)
{
    check_symmetry("elasticity", &solid);
    check_inverse("definite", (const double[]){-1, -1, 4, -1, -1});
    check_inverse("indefinite", (const double[]){-1, -1, 0.3, -1, -1});
    check_inverse("unsymmetric", (const double[]){-1, -3, 1e-3, 2, 1});
    check_free_body(2);
    check_free_body(10);
    check_new_values("solver=cg shape=cpu");
    check_new_values("solver=cg shape=gpu");
    check_convection();
    if (!tap_is_full())
        return;
    check_symmetry("order 3", &(recipe){"poisson", SUMAC_CELL_TRI3, {24, 24}, "xmin", .order = 3});
    check_near_null_space();
}
