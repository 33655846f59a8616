/* What steppers keep, conserve and cost, and the masses that explicit schemes invert. */
#include "model/fixture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static sumac_status count_update(void *data)
{
    ++*(int *)data;
    return SUMAC_OK;
}

static sumac_status leave_alone(void *data, const sumac_vector *r, sumac_vector *z)
{
    (void)data;
    return sumac_vector_assign(z, r);
}

/* The steps are differences of times, and so are equal only to rounding. */
static int count_matrices(const char *k, int steps)
{
    sumac_problem *const problem = create_rod(wave_form);
    sumac_preconditioner *counter = NULL;
    int updates = 0;
    set(problem, "k", k);
    require(sumac_problem_fix(problem, "u", "sin(t)", "xmin"));
    sumac_model *const model = create_model(problem, "");
    sumac_stepper *const stepper = run(model, 1, 1);
    require(sumac_preconditioner_create_custom(sumac_model_operator(model), leave_alone,
                                               count_update, &updates, &counter));
    require(sumac_solver_set_preconditioner(sumac_model_solver(model), counter));
    for (int step = 1; step <= steps; step++)
        require(sumac_stepper_step(stepper, 1 + step / 10.0 - sumac_stepper_time(stepper)));
    sumac_preconditioner_destroy(counter);
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
    return updates;
}

static void test_reuse(void)
{
    tap_ok(count_matrices("1", 30) == 1, "equal steps of a linear problem share one matrix");
    if (tap_is_full())
        tap_ok(count_matrices("1 + t", 30) == 30, "but not if it has the time");
}

static void test_vibration(void)
{
    sumac_problem *const problem = create_rod(wave_form);
    const double c = cos(PI / CELLS), square = 6 * CELLS * CELLS * (1 - c) / (2 + c);
    require(sumac_problem_fix(problem, "u", "0", "boundary"));
    require(sumac_problem_set_state(problem, "u", "sin(pi * x)"));
    sumac_model *const model = create_model(problem, "rtol=1e-13");
    sumac_stepper *const stepper = run(model, 1, 0);
    tap_near(values_of(sumac_stepper_rate(stepper, 2))[CELLS / 2], -square, 1e-10,
             "%s starts from the consistent acceleration", sumac_stepper_scheme(stepper));
    for (int k = 0; k < 320; k++)
        require(sumac_stepper_step(stepper, 0.1));
    const double u = values_of(sumac_model_state(model))[CELLS / 2];
    const double v = values_of(sumac_stepper_rate(stepper, 1))[CELLS / 2];
    tap_near(u * u + v * v / square, 1, 1e-10, "and keeps the energy");
    tap_ok(sumac_stepper_time(stepper) == 32, "320 steps of 0.1 end at 32");
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

static double integral_of(const sumac_model *model, const char *functional)
{
    double value = 0;
    require(sumac_plan_integrate(sumac_model_plan(model), functional, &value, 1));
    return value;
}

/* The first velocity is [0, x], so the energy is 1 / 6. The last step is shorter. */
static void test_energy(const char *form)
{
    sumac_problem *const problem = create_problem(form, SUMAC_CELL_TRI3, (int64_t[]){6, 6, 1}, -1);
    set(problem, "E", "1");
    set(problem, "nu", "0.3");
    set(problem, "rho", "1");
    require(sumac_problem_fix(problem, "u", "0", "xmin"));
    require(sumac_problem_set_state(problem, "dt(u)", "[0, x]"));
    require(sumac_problem_request(problem, "kinetic_energy"));
    require(sumac_problem_request(problem, "strain_energy"));
    sumac_model *const model = create_model(problem, "rtol=1e-12");
    sumac_stepper *const stepper = run(model, 2, 40);
    require(sumac_stepper_step(stepper, 0.013));
    const double stored = integral_of(model, "strain_energy");
    tap_ok(fabs(integral_of(model, "kinetic_energy") + stored - 1.0 / 6) < 1e-11 && stored > 0.05,
           "%s keeps its energy, of which %.4f is then in the strain", form, stored);
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

/* The rod's first half is a spring with no mass, and the rest is nearly rigid. */
static void test_massless_part(void)
{
    sumac_problem *const problem = create_rod(wave_form);
    require(sumac_problem_set(problem, "rho", "0", "x < 0.5 + 1e-9"));
    require(sumac_problem_set(problem, "k", "1e5", "x > 0.5 - 1e-9"));
    require(sumac_problem_fix(problem, "u", "0", "xmin"));
    require(sumac_problem_load(problem, "u", "2", "xmax"));
    sumac_model *const model = create_model(problem, "");
    sumac_stepper_destroy(run(model, 1, 100));
    tap_near(distance(sumac_model_state(model), problem, "u", "min(2 * x, 1) * (1 - cos(2))"), 0,
             2e-4, "newmark takes a part that has no mass");
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

/* After a step the plan has the scheme's weights, under which a held row of R is not u - g. */
static void test_evaluation_between_steps(void)
{
    sumac_problem *const problem = create_rod(wave_form);
    sumac_vector *zero = NULL, *residual = NULL;
    require(sumac_problem_fix(problem, "u", "3", "xmin"));
    sumac_model *const model = create_model(problem, "scheme=rk4");
    sumac_stepper_destroy(run(model, 0.1, 1));
    require(sumac_vector_create_like(sumac_model_state(model), "zero", 1, &zero));
    require(sumac_vector_create_like(zero, "residual", 1, &residual));
    require(sumac_model_evaluate(model, zero, residual));
    tap_near(values_of(residual)[0], -3, 0, "a residual does not see the stepper's weights");
    sumac_vector_destroy(residual);
    sumac_vector_destroy(zero);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

static int64_t bytes_moved(void)
{
    return sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_DEVICE) +
           sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST);
}

static void test_residence(const char *options)
{
    enum { MANY = 20000 };
    sumac_problem *const problem =
        create_problem(wave_form, SUMAC_CELL_LINE2, (int64_t[]){MANY, 1, 1}, -1);
    require(sumac_problem_fix(problem, "u", "t^3", "xmin"));
    sumac_model *const model = create_model(problem, options);
    sumac_stepper *const stepper = run(model, 0.5 / MANY, 1);
    const int64_t allocations = sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS);
    const int64_t bytes = bytes_moved();
    for (int k = 0; k < 3; k++)
        require(sumac_stepper_step(stepper, 0.5 / MANY));
    tap_ok(sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS) == allocations &&
               bytes_moved() - bytes < MANY,
           "%s: later steps allocate nothing, and move no vector", options);
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

/* Two uniform gases of densities 1 and 2 keep their momentum, and the difference of their
 * velocities decays as exp(-3 collisions t). Without it, that of their temperatures decays as
 * exp(-3 (gamma - 1) collisions (m1 rho2 + m2 rho1) t / (m1 + m2)), here exp(-2.5 t). */
static void test_two_fluids(const char *options, int32_t order, double tolerance)
{
    for (int is_thermal = 0; is_thermal < 2; is_thermal++) {
        sumac_problem *const problem =
            create_problem("two-fluid", SUMAC_CELL_LINE2, (int64_t[]){2, 1, 1}, order);
        set(problem, "m2", "3");
        require(sumac_problem_set_periodic(problem, NULL, "xmax", "xmin", NULL, NULL));
        require(sumac_problem_set_state(problem, "u1", is_thermal ? "[1, 0, 3]" : "[1, 0.5, 3]"));
        require(sumac_problem_set_state(problem, "u2", "[2, 0, 1]"));
        sumac_model *const model = create_model(problem, options);
        sumac_stepper_destroy(run(model, 0.5, 50));
        const double *const one = values_of(sumac_model_state(model));
        const double *const other = one + sumac_problem_unknown_count(problem) / 2;
        const char *const what = is_thermal ? "temperatures" : "velocities";
        const double rate = is_thermal ? 2.5 : 3;
        const double left = is_thermal ? (one[2] - 1.5 * other[2]) / 1.5 : 2 * one[1] - other[1];
        tap_note("two fluids, %s: the %s relax at the rate %.8f, against %g", options, what,
                 -2 * log(left), rate);
        tap_near(-2 * log(left), rate, tolerance,
                 "%s: the %s of two fluids relax at the analytic rate", options, what);
        sumac_model_destroy(model);
        sumac_problem_destroy(problem);
    }
}

/* M du/dt = M [x, y^2], so one step of Euler's must give that, whatever M is. */
static void test_mass(const char *mass, const char *options, bool has_jacobian)
{
    char form[256];
    (void)snprintf(form, sizeof form,
                   "order 2\nfield u : vector discontinuous\n"
                   "residual dot(%s * (dt(u) - [x, y^2]), test(u))\n",
                   mass);
    sumac_problem *const problem = create_problem(form, SUMAC_CELL_TRI3, (int64_t[]){3, 2, 1}, -1);
    sumac_model *const model = create_model(problem, options);
    sumac_stepper_destroy(run(model, 1, 1));
    tap_ok(distance(sumac_model_state(model), problem, "u", "[x, y^2]") < 1e-11 &&
               (sumac_model_operator(model) != NULL) == has_jacobian,
           "%s: the mass %s is inverted %s K", options, mass, has_jacobian ? "with" : "without");
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

static void test_new_density(void)
{
    sumac_problem *const problem = create_rod(wave_form);
    set(problem, "f", "6");
    sumac_model *const model = create_model(problem, "scheme=newmark newmark-beta=0");
    sumac_stepper *const stepper = run(model, 0.1, 1);
    require(sumac_plan_set_parameter(sumac_model_plan(model), "rho", &(double){3}, 1, NULL));
    require(sumac_stepper_step(stepper, 0.1));
    tap_near(distance(sumac_stepper_rate(stepper, 1), problem, "u", "0.8"), 0, 1e-13,
             "central differences follow a new density at once");
    check_refusal(sumac_model_solve(model), SUMAC_ERROR_ARGUMENT, "the model has no Jacobian");
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

/* Plane flow that the pressure accelerates: u = [sin(t), 0] and p = cos(t) (1 - x). */
static void test_pressure(void)
{
    sumac_problem *const problem =
        create_problem("navier-stokes", SUMAC_CELL_TRI3, (int64_t[]){3, 3, 1}, -1);
    require(sumac_problem_fix(problem, "u", "[sin(t), 0]", "boundary"));
    require(sumac_problem_fix(problem, "p", "0", "x + y > 2 - 1e-9"));
    sumac_model *const model = create_model(problem, "");
    sumac_stepper *const stepper = run(model, 1, 50);
    tap_ok(distance(sumac_model_state(model), problem, "u", "[sin(1), 0]") < 1e-7 &&
               distance(sumac_model_state(model), problem, "p", "cos(1) * (1 - x)") < 1e-4,
           "%s finds the pressure of an accelerating flow", sumac_stepper_scheme(stepper));
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

void test_transient_problems(void)
{
    test_reuse();
    test_vibration();
    test_evaluation_between_steps();
    test_residence("scheme=newmark preconditioner=jacobi");
    test_residence("scheme=rk4");
    test_two_fluids("scheme=rk4", 1, 1e-7);
    if (!tap_is_full())
        return;
    test_two_fluids("scheme=crank-nicolson", 1, 2e-3);
    test_new_density();
    test_massless_part();
    test_energy("elastodynamics");
    test_energy("plane-stress-dynamics");
    test_pressure();
    test_mass("(1 + x)", "scheme=rk1", false);
    test_mass("[[1 + x, 0], [0, 2 + y]]", "scheme=rk1 shape=gpu", false);
    test_mass("[[2, y], [y, 3]]", "scheme=rk1", false);
    test_mass("(1 + x + dot(u, u))", "scheme=rk1 rtol=1e-14", true);
}
