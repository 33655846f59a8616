/* Steady problems: what a linear one costs, Newton's order, and load steps. */
#include "model/fixture.h"

#include "assemble/problem.h"
#include "base/memory.h"

#include <math.h>

static double calls_of(const char *timer)
{
    sumac_profile *profile = NULL;
    require(sumac_profile_create(context, &profile));
    const int32_t row = sumac_profile_find(profile, SUMAC_TABLE_SUMMARY, timer);
    const double count =
        row < 0 ? 0 : sumac_profile_value(profile, SUMAC_TABLE_SUMMARY, row, SUMAC_COLUMN_COUNT);
    sumac_profile_destroy(profile);
    return count;
}

static void test_linear(const char *options)
{
    sumac_problem *const problem = create_rod(wave_form);
    set(problem, "k", "1e-9");
    set(problem, "f", "1e-9");
    require(sumac_problem_fix(problem, "u", "3", "xmin"));
    require(sumac_problem_load(problem, "u", "1e-9 * (1 + t)", "xmax"));
    require(sumac_problem_set_time(problem, 1));
    sumac_model *const model = create_model(problem, options);
    sumac_plan *const plan = sumac_model_plan(model);
    const sumac_vector *const u = sumac_model_state(model);
    require(sumac_plan_set_parameter(plan, "f", &(double){0}, 1, NULL));
    const double assemblies = calls_of("assemble");
    require(sumac_model_solve(model));
    const double set_ups = calls_of("precondition");
    tap_ok(distance(u, problem, "u", "3 + 2 * x") < 1e-7 &&
               calls_of("assemble") == assemblies + 1 &&
               sumac_model_iterations(model, SUMAC_STAGE_NEWTON) == 0,
           "%s: a linear problem takes one assembly and one solve", options);
    require(sumac_plan_set_time(plan, 4));
    require(sumac_model_solve(model));
    tap_ok(distance(u, problem, "u", "3 + 5 * x") < 1e-7 && calls_of("precondition") == set_ups,
           "%s: a new load keeps the preconditioner", options);
    require(sumac_plan_set_parameter(plan, "f", &(double){2e-9}, 1, NULL));
    require(sumac_model_solve(model));
    tap_ok(distance(u, problem, "u", "3 + 7 * x - x^2") < 1e-7 &&
               calls_of("precondition") == set_ups,
           "%s: and so does a new parameter that K lacks", options);
    require(sumac_plan_set_parameter(plan, "f", &(double){0}, 1, NULL));
    require(sumac_plan_set_parameter(plan, "k", &(double){5e-9}, 1, NULL));
    require(sumac_model_solve(model));
    tap_ok(distance(u, problem, "u", "3 + x") < 1e-7, "%s: a new parameter renews K", options);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

static sumac_problem *create_solid(const char *form, int64_t length, int64_t height)
{
    sumac_problem *const problem =
        create_problem(form, SUMAC_CELL_TRI3, (int64_t[]){length, height, 1}, -1);
    set(problem, "E", "1000");
    set(problem, "nu", "0.3");
    return problem;
}

static sumac_problem *create_clamped(const char *motion)
{
    sumac_problem *const problem = create_solid("neohookean", 6, 6);
    require(sumac_problem_fix(problem, "u", "0", "xmin"));
    require(sumac_problem_fix(problem, "u", motion, "xmax"));
    return problem;
}

/* The order is taken from the last three residuals that round-off has not touched. */
static void test_newtons_order(const char *options)
{
    sumac_problem *const problem = create_clamped("[0.6, 0.5]");
    sumac_model *const model = create_model(problem, options);
    record kept;
    keep_record(model, SUMAC_STAGE_NEWTON, &kept);
    require(sumac_model_solve(model));
    int last = 0;
    for (int k = 0; k < kept.count; k++) {
        tap_note("%s: Newton's residual %d is %.3e", options, k, kept.values[k]);
        last = kept.values[k] > 1e-14 ? k : last;
    }
    const double *const r = kept.values + last - 2;
    const double order = last < 3 ? 0 : log(r[2] / r[1]) / log(r[1] / r[0]);
    tap_ok(order > 1.8 && kept.count <= 8, "%s: Newton has order %.2f on neohookean", options,
           order);

    sumac_vector *residual = NULL;
    double norm = 0;
    require(sumac_vector_create_like(sumac_model_state(model), "residual", 1, &residual));
    require(sumac_model_evaluate(model, sumac_model_state(model), residual));
    require(sumac_vector_norm(residual, SUMAC_NORM_2, &norm, 1));
    tap_near(norm, 0, 1e-9, "%s: the residual vanishes at the solution", options);
    sumac_vector_destroy(residual);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

static double apart(const sumac_model *one, const sumac_model *other)
{
    double norm = 0;
    require(sumac_vector_update(sumac_model_state(other), 1, -1, sumac_model_state(one)));
    require(sumac_vector_norm(sumac_model_state(other), SUMAC_NORM_MAX, &norm, 1));
    return norm;
}

static void test_cutbacks(void)
{
    sumac_problem *const problem = create_clamped("[0.6, 0.5]");
    sumac_model *const whole = create_model(problem, "");
    sumac_model *const cut = create_model(problem, "newton-iterations=3");
    record kept;
    keep_record(cut, SUMAC_STAGE_LOAD, &kept);
    require(sumac_model_solve(whole));
    require(sumac_model_solve(cut));
    tap_ok(kept.count > 1 && kept.values[kept.count - 1] == 1 && apart(whole, cut) < 1e-7,
           "too few iterations cut the load into %d steps, with the same end", kept.count);
    sumac_model_destroy(whole);
    sumac_model_destroy(cut);
    sumac_problem_destroy(problem);
}

/* A cantilever a hundred times as long as it is thick, with P L^2 / E I = 10. The elastica's tip
 * moves by 0.55500 L along it and 0.81061 L across. The first step raises the residual 1e5 times.
 */
static void test_elastica(void)
{
    enum { NODES = 81 * 5 };
    sumac_problem *const problem =
        create_problem("neohookean", SUMAC_CELL_TRI6, (int64_t[]){40, 2, 1}, -1);
    double places[2 * NODES];
    size_t tip = 0;
    for (size_t node = 0; node < NODES; node++) {
        const double *const x = problem->mesh->coordinates + 3 * node;
        places[2 * node] = x[0];
        places[2 * node + 1] = x[1] / 100;
        tip = x[0] == 1 && x[1] == 0.5 ? node : tip;
    }
    set(problem, "E", "1.2e4");
    set(problem, "nu", "0");
    require(sumac_problem_fix(problem, "u", "0", "xmin"));
    require(sumac_problem_set(problem, "traction", "[0, -1]", "xmax"));
    sumac_model *const model = create_model(problem, "");
    require(sumac_plan_set_coordinates(sumac_model_plan(model), places, SMC_LENGTH(places)));
    require(sumac_model_solve(model));
    const double *const u = values_of(sumac_model_state(model)) + 2 * tip;
    const int iterations = (int)sumac_model_iterations(model, SUMAC_STAGE_NEWTON);
    tap_ok(hypot(u[0] + 0.55500, u[1] + 0.81061) < 5e-4 && iterations <= 100,
           "a slender cantilever's tip moves by (%.5f, %.5f), in %d iterations", u[0], u[1],
           iterations);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

/* The first whole step inverts a corner, and half of it raises the residual. */
static void test_refused_step(void)
{
    sumac_problem *const problem =
        create_problem("neohookean", SUMAC_CELL_TRI6, (int64_t[]){8, 8, 1}, -1);
    set(problem, "E", "1");
    set(problem, "nu", "0.3");
    require(sumac_problem_fix(problem, "u", "0", "xmin"));
    require(sumac_problem_set(problem, "traction", "[0.5, 0.3]", "xmax"));
    sumac_model *const model = create_model(problem, "");
    require(sumac_model_solve(model));
    const int iterations = (int)sumac_model_iterations(model, SUMAC_STAGE_NEWTON);
    tap_ok(iterations <= 8, "after a refused step, a block takes %d iterations", iterations);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

/* The residual's rounding does not fall with the strain. */
static void test_small_strain(void)
{
    sumac_problem *const problem = create_solid("neohookean", 6, 6);
    require(sumac_problem_fix(problem, "u.x", "0", "xmin"));
    require(sumac_problem_fix(problem, "u.y", "0", "ymin"));
    require(sumac_problem_fix(problem, "u.x", "1e-9", "xmax"));
    sumac_model *const model = create_model(problem, "");
    require(sumac_model_solve(model));
    tap_near(distance(sumac_model_state(model), problem, "u", "1e-9 * [x, -3 / 7 * y]"), 0, 1e-14,
             "a strain of 1e-9 converges as far as round-off allows");
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

static const char yielding_rod[] = "field u : scalar\n"
                                   "history slip = 0\n"
                                   "strain = grad(u)[0]\n"
                                   "friction = max(-1, min(1, strain - slip))\n"
                                   "update slip = strain - friction\n"
                                   "residual (strain + friction) * grad(test(u))[0]\n";

static sumac_status note_tip(void *data, sumac_stage stage, int64_t iteration, double value)
{
    void **const own = data;
    (void)value;
    if (stage == SUMAC_STAGE_LOAD)
        ((double *)own[1])[iteration - 1] = values_of(sumac_model_state(own[0]))[CELLS];
    return SUMAC_OK;
}

/* The rod's stiffness is 2 up to the force 2, and then 1. */
static void test_history(void)
{
    sumac_problem *const problem = create_rod(yielding_rod);
    double tips[4] = {0};
    require(sumac_problem_fix(problem, "u", "8", "xmin"));
    require(sumac_problem_load(problem, "u", "4 * (1 - t)", "xmax"));
    sumac_model *const model = create_model(problem, "load-steps=4");
    require(sumac_model_set_monitor(model, note_tip, (void *[]){model, tips}));
    require(sumac_model_solve(model));
    tap_ok(fabs(tips[0] - 2.5) + fabs(tips[1] - 5) + fabs(tips[2] - 8) + fabs(tips[3] - 11) < 1e-6,
           "load steps ramp a load and a prescribed value in proportion");
    sumac_stepper *const stepper = run(model, 1, 2);
    tap_near(distance(sumac_model_state(model), problem, "u", "8 + x"), 0, 1e-6,
             "%s steps unload it, and the history leaves a set", sumac_stepper_scheme(stepper));
    sumac_stepper_destroy(stepper);
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

/* The jump is the only load, so its ramp alone can make the steps. */
static void test_ramped_gap(void)
{
    sumac_problem *const problem = create_rod(yielding_rod);
    double tips[2] = {0};
    require(sumac_problem_fix(problem, "u", "0", "abs(x - 0.5) < 1e-9"));
    require(sumac_problem_set_periodic(problem, "u", "xmax", "xmin", NULL, "4"));
    sumac_model *const model = create_model(problem, "load-steps=2");
    require(sumac_model_set_monitor(model, note_tip, (void *[]){model, tips}));
    require(sumac_model_solve(model));
    tap_ok(fabs(tips[0] - 1) < 1e-7 &&
               distance(sumac_model_state(model), problem, "u", "4 * x - 2") < 1e-7,
           "load steps ramp a periodic jump, and the state has its slaves");
    sumac_model_destroy(model);
    sumac_problem_destroy(problem);
}

void test_steady_problems(void)
{
    test_linear("preconditioner=jacobi");
    test_newtons_order("rtol=1e-13");
    test_cutbacks();
    test_small_strain();
    test_history();
    if (!tap_is_full())
        return;
    test_ramped_gap();
    test_elastica();
    test_refused_step();
    test_linear("matrix-free=yes");
    test_linear("numbering=sumac shape=gpu");
    test_newtons_order("rtol=1e-13 matrix-free=yes");
    test_newtons_order("rtol=1e-13 numbering=sumac workset-size=16");
}
