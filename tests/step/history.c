/* History: its first values, simultaneous updates, refused steps, and reading and restoring it. */
#include "step/refusal.h"

#include <math.h>
#include <string.h>

/* `pair` steps through Fibonacci's numbers only if both of its updates read the old values. */
static const char counting_form[] = "field u : scalar\n"
                                    "param gain = 1\n"
                                    "history total = 0, pair : vector 2 = [0, 1], once = 9\n"
                                    "update pair = [pair[1], pair[0] + pair[1]]\n"
                                    "update total = total + gain * pair[1] * sqrt(u)\n"
                                    "update once = 0\n"
                                    "residual ((1 + pair[0]) * u - total) * test(u)\n";

static double *read_history(sumac_plan *plan, const char *name)
{
    const int64_t count = sumac_plan_history_value_count(plan, name);
    double *const values = allocate((size_t)count, sizeof *values);
    require(sumac_plan_copy_history(plan, name, values, count));
    return values;
}

/* The largest difference of a component from constant + slope x. */
static double history_error(sumac_plan *plan, const char *name, size_t component, double constant,
                            double slope)
{
    const int64_t points = sumac_plan_point_count(plan);
    const size_t width = (size_t)(sumac_plan_history_value_count(plan, name) / points);
    double *const values = read_history(plan, name);
    double *const positions = allocate(2 * (size_t)points, sizeof *positions);
    require(sumac_plan_points(plan, positions, 2 * points, NULL, 0));
    for (size_t k = 0; k < (size_t)points; k++)
        values[k] = values[k * width + component] - constant - slope * positions[2 * k];
    const double error = largest_of(values, (size_t)points);
    free(positions);
    free(values);
    return error;
}

static void check_steps(sumac_plan *plan, size_t unknowns)
{
    tap_near(history_error(plan, "pair", 1, 1, 0) + history_error(plan, "once", 0, 9, 0), 0, 0,
             "a history starts as its default");
    for (int step = 0; step < 5; step++) {
        host_system ignored = assemble_plan(plan);
        release_system(&ignored);
        require(sumac_plan_accept(plan));
    }
    host_system system = assemble_plan(plan);
    tap_near(history_error(plan, "pair", 0, 5, 0) + history_error(plan, "pair", 1, 8, 0) +
                 history_error(plan, "once", 0, 0, 0),
             0, 0, "only accepting changes it, and all updates read the old values");
    tap_near(history_error(plan, "total", 0, 2 * 12, 0), 0, 1e-13, "it accumulates");
    tap_near(sum_of(system.matrix, system.entries), 6, 1e-13, "K reads it");
    release_system(&system);

    double *const state = make_numbers(unknowns, 4, 4, 0);
    state[unknowns - 1] = -400;
    require(sumac_plan_set_state(plan, "u", state, (int64_t)unknowns));
    check_bad_input(sumac_plan_accept(plan), "the step was not accepted");
    tap_near(history_error(plan, "pair", 1, 8, 0) + history_error(plan, "total", 0, 24, 0), 0,
             1e-13, "and then no history changes, in any cell");
    state[unknowns - 1] = 4;
    require(sumac_plan_set_state(plan, "u", state, (int64_t)unknowns));
    require(sumac_plan_accept(plan));
    tap_near(history_error(plan, "pair", 1, 13, 0), 0, 0, "the step can be tried again");
    free(state);
}

static void check_restart(sumac_plan *plan)
{
    const int64_t points = sumac_plan_point_count(plan);
    const size_t count = 2 * (size_t)points;
    double *const saved = make_numbers(count, -1, 1, 1), *const other =
                                                             make_numbers(count, 2, 3, 2);
    for (int is_on_device = 0; is_on_device < 2; is_on_device++) {
        sumac_array *const array = strided_array(other, points, 2, SUMAC_FLOAT64, is_on_device);
        require(sumac_plan_set_history(plan, "pair", saved, (int64_t)count));
        require(sumac_plan_copy_history_array(plan, "pair", array));
        require(sumac_plan_set_history(plan, "pair", other, (int64_t)count));
        require(sumac_plan_set_history_array(plan, "pair", array));
        double *const restored = read_history(plan, "pair");
        tap_ok(relative_error(restored, saved, count) == 0 &&
                   history_error(plan, "once", 0, 0, 0) == 0,
               "one history is saved in a strided %s array, and restored",
               is_on_device ? "device" : "host");
        free(restored);
        sumac_array_destroy(array);
    }
    tap_ok(strcmp(sumac_plan_history_name(plan, 1), "pair") == 0 &&
               !sumac_plan_history_name(plan, 3) && !sumac_plan_history_name(plan, -1) &&
               sumac_plan_history_value_count(plan, "gain") == 0,
           "histories are listed, and parameters are not");
    check_bad_input(sumac_plan_copy_history(plan, "gain", saved, points),
                    "the form has 'total', 'pair', 'once'");
    check_bad_input(sumac_plan_copy_history(plan, "pair", saved, points), "2 at each quadrature");
    check_bad_input(sumac_plan_set_parameter(plan, "once", saved, 1, NULL),
                    "sumac_plan_set_history");
    saved[3] = NAN;
    check_bad_input(sumac_plan_set_history(plan, "pair", saved, (int64_t)count), "not finite");
    free(saved);
    free(other);
}

static void check_counting(sumac_mesh *mesh, const char *options)
{
    sumac_problem *const problem = make_problem(mesh, counting_form, "state u=4");
    sumac_plan *const plan = make_plan(problem, options);
    tap_note("%s", options);
    check_steps(plan, (size_t)sumac_problem_unknown_count(problem));
    check_restart(plan);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void check_first_values(const char *options)
{
    enum { POINTS = 8 * 3 };
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 2);
    sumac_problem *const problem =
        make_problem(mesh, counting_form, "total=2+3*x; pair=[0, 7]@x<0.5; state u=(1+x)");
    double *const given = make_numbers(POINTS, 1, 2, 0), *const gains =
                                                             make_numbers(POINTS, 0, 0, 0);
    require(sumac_problem_set_values(problem, "once", SUMAC_AT_POINTS, given, POINTS, NULL));
    require(sumac_problem_set_values(problem, "gain", SUMAC_AT_POINTS, gains, POINTS, NULL));
    check_bad_input(sumac_problem_declare(problem, "once", SUMAC_AT_POINTS, NULL), "is a history");
    sumac_plan *plan = make_plan(problem, options);
    double *const once = read_history(plan, "once"), *const pair = read_history(plan, "pair");
    tap_ok(relative_error(once, given, POINTS) == 0 &&
               sum_of(pair, 2 * (size_t)POINTS) == 4 * POINTS,
           "%s: a history starts from values at the points, or by groups", options);
    require(sumac_plan_accept(plan));
    tap_near(history_error(plan, "total", 0, 2, 3), 0, 1e-14,
             "or from an expression, beside a parameter at the points");
    tap_near(history_error(plan, "once", 0, 0, 0), 0, 0, "an update of 0 clears it");
    sumac_plan_destroy(plan);
    require(give(problem, "total=log(x-0.5)"));
    check_bad_input(try_plan(problem, options, &plan), "the history cannot start");
    free(once);
    free(pair);
    free(given);
    free(gains);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    check_counting(plain_box(SUMAC_CELL_TRI3, 3), "numbering=sumac");
    if (!tap_is_full())
        return finish();
    check_counting(plain_box(SUMAC_CELL_QUAD9, 2), "fusion=off shape=gpu");
    check_first_values("fusion=auto");
    check_first_values("fusion=off");
    return finish();
}
