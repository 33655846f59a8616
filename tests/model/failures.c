/* Failures are named, and leave the last good state. */
#include "model/fixture.h"

#include <math.h>

static void check_no_stepper(const char *form, const char *options, const char *part)
{
    sumac_problem *const problem = create_rod(form);
    sumac_model *const model = create_model(problem, options);
    check_refusal(sumac_stepper_create(model, NULL, &(sumac_stepper *){NULL}), SUMAC_ERROR_INPUT,
                  part);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

/* The lumped rod's highest frequency is nearly 2 CELLS. */
static void test_blow_up(const char *options, double stable, double unstable, const char *part)
{
    sumac_problem *const problem = create_rod(wave_form);
    require(sumac_problem_fix(problem, "u", "exp(-(t - 20)^2 / 4)", "xmin"));
    sumac_model *const model = create_model(problem, options);
    sumac_stepper *const stepper = run(model, 200 * stable, 200);
    sumac_status status = SUMAC_OK;
    uint64_t before = 0, after = 1;
    for (int k = 0; status == SUMAC_OK && k < 500; k++) {
        require(sumac_vector_checksum(sumac_model_state(model), &before));
        status = sumac_stepper_step(stepper, unstable);
    }
    check_refusal(status, SUMAC_ERROR_CONVERGENCE, part);
    require(sumac_vector_checksum(sumac_model_state(model), &after));
    tap_ok(before == after, "%s: the failed step leaves the state", options);
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

/* The step is just stable, and the load is a million times all before it. */
static void test_sudden_load(const char *options, double step)
{
    sumac_problem *const problem = create_rod(wave_form);
    sumac_status status = SUMAC_OK;
    require(sumac_problem_fix(problem, "u", "0", "xmin"));
    require(sumac_problem_load(problem, "u", "1e-6 * t + (t > 5)", "abs(x - 0.5) < 1e-9"));
    sumac_model *const model = create_model(problem, options);
    sumac_stepper *const stepper = run(model, 1, 0);
    for (int k = 0; status == SUMAC_OK && k < 100; k++)
        status = sumac_stepper_step(stepper, step);
    tap_ok(status == SUMAC_OK, "%s: a sudden load is not taken for a blow-up", options);
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

static void test_bad_steps(const char *options)
{
    sumac_problem *const problem = create_rod(wave_form);
    require(sumac_problem_fix(problem, "u", "sqrt(1 - t)", "xmin"));
    sumac_model *const model = create_model(problem, options);
    sumac_stepper *const stepper = run(model, 0.5, 2);
    check_refusal(sumac_stepper_step(stepper, 0), SUMAC_ERROR_INPUT, "must be positive");
    check_refusal(sumac_stepper_step(stepper, (double)NAN), SUMAC_ERROR_INPUT, "must be positive");
    check_refusal(sumac_stepper_step(stepper, 1), SUMAC_ERROR_INPUT,
                  "from t = 0.5 to 1.5: 'sqrt(1 - t)' is not finite at node 1");
    require(sumac_stepper_step(stepper, 0.25));
    tap_near(values_of(sumac_model_state(model))[0], 0.5, 1e-15, "a shorter step then succeeds");
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

static void test_inversion(const char *form)
{
    sumac_problem *const problem = create_problem(form, SUMAC_CELL_TRI3, (int64_t[]){1, 1, 1}, -1);
    set(problem, "E", "1000");
    set(problem, "nu", "0.3");
    require(sumac_problem_fix(problem, "u.x", "-1.25 * x", NULL));
    require(sumac_problem_fix(problem, "u.y", "0", "ymin"));
    sumac_model *model = create_model(problem, "");
    check_refusal(sumac_model_solve(model), SUMAC_ERROR_CONVERGENCE, "inverted");
    sumac_model_destroy(model);
    require(sumac_problem_set_state(problem, "u", "[-2 * x, 0]"));
    model = create_model(problem, "");
    check_refusal(sumac_model_solve(model), SUMAC_ERROR_INPUT, "inverted");
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

/* One side is pushed through the other. Cells of order 2 can do that, and stay upright at their
 * quadrature points. */
static void test_folding(void)
{
    sumac_problem *const problem =
        create_problem("neohookean", SUMAC_CELL_QUAD9, (int64_t[]){4, 4, 1}, -1);
    set(problem, "E", "1");
    set(problem, "nu", "0.3");
    require(sumac_problem_fix(problem, "u", "0", "xmin"));
    require(sumac_problem_fix(problem, "u", "[-2, 0]", "xmax"));
    sumac_model *const model = create_model(problem, "");
    check_refusal(sumac_model_solve(model), SUMAC_ERROR_CONVERGENCE, "inverted");
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

void test_failures(void)
{
    test_bad_steps("preconditioner=jacobi");
    test_bad_steps("scheme=newmark newmark-beta=0");
    test_sudden_load("scheme=newmark newmark-beta=0", 0.25);
    test_sudden_load("scheme=rk4", 0.35);
    test_blow_up("scheme=newmark newmark-beta=0", 0.25, 0.27, "take one below 0.23");
    test_blow_up("scheme=rk4", 0.35, 0.4, "rk4 is unstable with a step of 0.4");
    test_inversion("neohookean");
    if (!tap_is_full())
        return;
    test_folding();
    /* St Venant and Kirchhoff's material is finite at any strain. */
    test_inversion("field u : vector\nparam E, nu\nF = I + grad(u)\n"
                   "green = (transpose(F) * F - I) / 2\n"
                   "energy E * (inner(green, green) + nu * tr(green)^2)\n");
    check_no_stepper("poisson", "scheme=bdf2", "poisson has no term in dt()");
    check_no_stepper("heat", "scheme=newmark", "heat has no term in dt(dt())");
    check_no_stepper("field u : scalar\nfield p : scalar\n"
                     "residual (dt(u) + p) * test(u) + (p - u) * test(p)\n",
                     "scheme=rk2", "no term in dt(p)");
    check_no_stepper("field u : scalar\nresidual (x > 0.5) * dt(u) * test(u)\n", "scheme=rk2",
                     "the mass matrix is singular");
}
