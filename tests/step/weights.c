/* Time and weights: K against differences of F and against the stock forms, and prescribed rows. */
#include "step/refusal.h"

#include <math.h>

enum { RATES = 3 };

static const char *const rate_names[RATES] = {"u", "dt(u)", "dt(dt(u))"};

static const char wave_form[] =
    "field u : scalar\n"
    "param rho = 3, c = 0.5, f = 0\n"
    "residual (rho * dt(dt(u)) + c * dt(u) - f) * test(u) + dot(grad(u), grad(test(u)))\n";

static const char nonlinear_form[] =
    "field u : vector\n"
    "v = test(u)\n"
    "residual (1 + dot(u, u)) * dot(dt(dt(u)), v) + dot(dt(u), dt(u)) * dot(dt(u), v)\n"
    "residual (t + diameter) * inner(grad(u + dt(u) * dot(u, u)), grad(v))\n"
    "residual boundary on xmax dot(dt(u), normal) * dot(u + normal, v)\n";

/* Its Jacobian is full and unsymmetric, which fused kernels multiply in an order of their own. */
static const char upwind_form[] = "field u : scalar\n"
                                  "b = [1 + u, x]\n"
                                  "residual (dt(u) + dot(b, grad(u)) + dt(dt(u))) * (test(u) + "
                                  "diameter * dot(b, grad(test(u))))\n";

static host_system assemble_with(sumac_plan *plan, double w0, double w1, double w2)
{
    require(sumac_plan_set_weights(plan, w0, w1, w2));
    return assemble_plan(plan);
}

static void check_against_stock(void)
{
    sumac_mesh *const mesh = distorted_box(SUMAC_CELL_TRI3, 3);
    sumac_problem *const problem = make_problem(mesh, wave_form, "");
    sumac_plan *const plan = make_plan(problem, "");
    host_system mass = assemble(mesh, "mass", "", ""), laplace = assemble(mesh, "poisson", "", "");
    static const double weights[][RATES] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.25, 7, -40}};
    tap_ok(sumac_problem_time_order(problem) == 2, "the form is of the second order in time");
    for (size_t k = 0; k < SMC_LENGTH(weights); k++) {
        const double *const w = weights[k];
        host_system system = k == 0 ? assemble_plan(plan) : assemble_with(plan, w[0], w[1], w[2]);
        double *const expected = allocate(mass.entries, sizeof *expected);
        for (size_t e = 0; e < mass.entries; e++)
            expected[e] = w[0] * laplace.matrix[e] + (0.5 * w[1] + 3 * w[2]) * mass.matrix[e];
        tap_near(relative_error(system.matrix, expected, mass.entries), 0, 1e-14,
                 "the weights (%g, %g, %g) combine poisson and mass", w[0], w[1], w[2]);
        free(expected);
        release_system(&system);
    }
    release_system(&mass);
    release_system(&laplace);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static host_system assemble_along(sumac_plan *plan, size_t count, const double *weights,
                                  const double *direction, double step)
{
    for (size_t rate = 0; rate < RATES; rate++) {
        double *const values = make_numbers(count, -1, 1, rate);
        for (size_t k = 0; k < count; k++)
            values[k] += step * weights[rate] * direction[k];
        require(sumac_plan_set_state(plan, rate_names[rate], values, (int64_t)count));
        free(values);
    }
    return assemble_plan(plan);
}

/* Gives the system, to compare the back-ends by. */
static host_system check_differences(const char *form, sumac_cell_type type, const char *options)
{
    static const double weights[RATES] = {0.3, 1.7, 2.9}, step = 1e-6;
    sumac_mesh *const mesh = distorted_box(type, 2);
    sumac_problem *const problem = make_problem(mesh, form, "state u=0");
    sumac_plan *const plan = make_plan(problem, options);
    const size_t count = (size_t)sumac_problem_unknown_count(problem);
    double *const direction = make_numbers(count, -1, 1, RATES);
    require(sumac_plan_set_time(plan, 0.75));
    require(sumac_plan_set_weights(plan, weights[0], weights[1], weights[2]));
    host_system system = assemble_along(plan, count, weights, direction, 0);
    host_system ahead = assemble_along(plan, count, weights, direction, step);
    host_system behind = assemble_along(plan, count, weights, direction, -step);
    double *const product = multiply(&system, direction);
    for (size_t k = 0; k < count; k++)
        behind.vector[k] = (behind.vector[k] - ahead.vector[k]) / (2 * step);
    tap_near(relative_error(product, behind.vector, count), 0, 1e-8,
             "%s, %s: K is the change in -F when the state and its rates move by the weights",
             sumac_cell_type_name(type), options);
    free(product);
    free(direction);
    release_system(&ahead);
    release_system(&behind);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return system;
}

static void check_back_ends(const char *form, sumac_cell_type type, const char *fused,
                            const char *staged)
{
    host_system one = check_differences(form, type, fused),
                other = check_differences(form, type, staged);
    tap_near(system_error(&one, &other), 0, 1e-13, "the fused and the staged plan agree");
    release_system(&one);
    release_system(&other);
}

static void check_schedules(const char *form)
{
    static const char *const others[] = {"mass=lumped shape=gpu state=compact",
                                         "mass=lumped strategy=rank"};
    host_system first = check_differences(form, SUMAC_CELL_QUAD4, "mass=lumped");
    for (size_t k = 0; k < SMC_LENGTH(others); k++) {
        host_system other = check_differences(form, SUMAC_CELL_QUAD4, others[k]);
        tap_ok(same_bits(&other, &first), "the schedule changes no bit");
        release_system(&other);
    }
    release_system(&first);
}

/* On two cells of length 1/2, node 1 meets node 0 with the stiffness -2 and the mass 1/4. */
static void check_prescribed(const char *state, double u, double acceleration, const char *options)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_LINE2, 2);
    sumac_problem *const problem = make_problem(mesh, wave_form, "fix u=5@xmin");
    require(give(problem, state));
    sumac_plan *const plan = make_plan(problem, options);
    const double residual = -2 * u + acceleration / 4, step = (5 - u) / 0.5;
    host_system explicit = assemble_with(plan, 0, 0, 1), implicit = assemble_with(plan, 0.5, 0, 1);
    tap_ok(explicit.vector[0] == 0 && entry_of(&explicit, 0, 0) == 1 &&
               entry_of(&explicit, 1, 0) == 0 && fabs(explicit.vector[1] + residual) < 1e-14,
           "'%s', %s: with w0 = 0 a prescribed unknown keeps its rates", state, options);
    tap_ok(implicit.vector[0] == step &&
               fabs(implicit.vector[1] + residual + (0.5 * -2 + 0.25) * step) < 1e-14,
           "otherwise w0 times its step reaches the value, and the weighted K lifts that");
    release_system(&explicit);
    release_system(&implicit);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static double total_load(sumac_plan *plan)
{
    host_system system = assemble_plan(plan);
    const double total = sum_of(system.vector, system.rows);
    release_system(&system);
    return total;
}

static void check_time(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_LINE2, 2);
    sumac_problem *const problem = make_problem(mesh, "poisson", "f=1/t");
    sumac_plan *plan = NULL;
    check_bad_input(try_plan(problem, "", &plan), "not finite");
    require(sumac_problem_set_time(problem, 4));
    plan = make_plan(problem, "");
    tap_near(total_load(plan), 0.25, 1e-15, "a plan starts at its problem's time");
    require(sumac_plan_set_time(plan, 0.5));
    check_bad_input(sumac_plan_set_time(plan, 0), "not finite");
    check_bad_input(sumac_plan_set_time(plan, NAN), "the time is not finite");
    check_bad_input(sumac_problem_set_time(problem, INFINITY), "the time is not finite");
    check_bad_input(sumac_plan_set_weights(plan, 1, NAN, 0), "a weight is not finite");
    check_bad_input(sumac_plan_set_weights(plan, 0, 0, 1), "has no dt()");
    require(sumac_plan_set_weights(plan, 1, 0, 0));
    tap_near(total_load(plan), 2, 1e-15, "and keeps the last time that it took");
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    check_time();
    if (!tap_is_full())
        return finish();
    check_prescribed("", 0, 0, "fusion=auto");
    static const char moving[] = "state u=2*max(0, 1-2*x); state dt(dt(u))=6*max(0, 1-2*x)";
    check_prescribed(moving, 2, 6, "fusion=auto");
    check_prescribed(moving, 2, 6, "fusion=off");
    check_against_stock();
    check_back_ends(nonlinear_form, SUMAC_CELL_TRI3, "numbering=sumac", "fusion=off");
    check_back_ends(nonlinear_form, SUMAC_CELL_QUAD4, "mass=lumped", "mass=lumped fusion=off");
    check_back_ends(upwind_form, SUMAC_CELL_TRI3, "fusion=auto", "fusion=off");
    check_schedules(nonlinear_form);
    check_schedules(upwind_form);
    return finish();
}
