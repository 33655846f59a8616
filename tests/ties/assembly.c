/* K and F under ties and nodal loads, against dense products on the host. */
#include "ties/reference.h"

#include <math.h>
#include <string.h>

#define ROUND_OFF 1e-13

typedef struct scenario {
    const char *name;
    sumac_cell_type type;
    int64_t divisions;
    const char *form, *data, *fixes;
    void (*constrain)(sumac_problem *problem);
} scenario;

/* For at least 27 unknowns: a chain, a mean, a tie within one node, a tie to a prescribed unknown
 * (the first) and to nothing, and a slave whose master is in its own cell. */
static const int64_t slaves[] = {26, 20, 13, 9, 17, 22, 4};
static const int64_t starts[] = {0, 2, 4, 7, 8, 10, 10, 11};
static const int64_t masters[] = {20, 3, 13, 7, 6, 11, 25, 8, 0, 15, 5};
static const double weights[] = {2, -1, 0.5, 0.25, 0.3, 0.3, 0.4, -0.75, 3, 1, 1};
static const double gaps[] = {0.1, 0, -0.2, 0, 0.5, 0.7, 0};

static void tie_generally(sumac_problem *problem)
{
    require(sumac_problem_tie(problem, SMC_LENGTH(slaves), slaves, starts, masters, weights, gaps));
    require(sumac_problem_load(problem, "u", "[1 + x, y - 3]", "x<2"));
}

static void repeat_in_x(sumac_problem *problem)
{
    require(sumac_problem_set_periodic(problem, NULL, "xmax", "xmin", NULL, NULL));
}

static void repeat_with_jump(sumac_problem *problem)
{
    require(sumac_problem_set_periodic(problem, "u", "xmax", "xmin", NULL, "[0.1, 0.2 * y]"));
    require(sumac_problem_load(problem, "u.y", "2 + y", "xmax"));
}

static void repeat_one_component(sumac_problem *problem)
{
    require(sumac_problem_set_periodic(problem, "u.y", "xmax", "xmin", NULL, NULL));
}

static void turn_a_quarter(sumac_problem *problem)
{
    require(sumac_problem_set_periodic(problem, "u", "xmin", "ymin", "[-y, x]", NULL));
}

static void repeat_thrice(sumac_problem *problem)
{
    repeat_in_x(problem);
    require(sumac_problem_set_periodic(problem, NULL, "ymin", "ymax", NULL, NULL));
    require(sumac_problem_set_periodic(problem, NULL, "zmax", "zmin", NULL, NULL));
}

static void drive_flow(sumac_problem *problem)
{
    const int64_t last = sumac_problem_unknown_count(problem) - 5, velocity = 40;
    require(sumac_problem_set_periodic(problem, "u", "xmax", "xmin", NULL, NULL));
    require(sumac_problem_set_periodic(problem, "p", "xmax", "xmin", NULL, "-1"));
    require(sumac_problem_tie(problem, 1, &last, NULL, &velocity, (double[]){0.5}, NULL));
    require(sumac_problem_load(problem, "p", "x", NULL));
}

#define SOLID "E=3; nu=0.3; force=[1, x]"

static const scenario scenarios[] = {
    {"general ties", SUMAC_CELL_TRI3, 3, "elasticity", SOLID, "fix u=[0.1, 0.2]@x+y<0.1",
     tie_generally},
    {"a periodic jump", SUMAC_CELL_TRI3, 3, "elasticity", SOLID, "fix u.x=0.1*x@ymin",
     repeat_with_jump},
    {"one periodic component", SUMAC_CELL_TRI3, 3, "elasticity", SOLID, "fix u=0@ymin",
     repeat_one_component},
    {"a quarter turn", SUMAC_CELL_TRI3, 3, "elasticity", SOLID, "fix u.x=1@xmax", turn_a_quarter},
    {"a periodic strip of one cell", SUMAC_CELL_TRI3, 1, "elasticity", SOLID, "", repeat_in_x},
    /* The rest are in the full selection. */
    {"general ties at a state", SUMAC_CELL_QUAD4, 3, "neohookean",
     SOLID "; state u=0.05*[x*y, sin(x)]", "fix u=[0.1, 0.2]@x+y<0.1", tie_generally},
    {"general ties and no load", SUMAC_CELL_QUAD8, 2, "elasticity", "E=3; nu=0.3; pressure=1@ymax",
     "", tie_generally},
    {"a triply periodic box", SUMAC_CELL_TET10, 2, "poisson", "f=x*y+z", "fix u=2@x+y+z>2.99",
     repeat_thrice},
    {"two fields", SUMAC_CELL_TRI3, 3, "stokes", "force=[y, 1]", "fix u=0@ymin", drive_flow},
};

enum { QUICK_SCENARIOS = 5 };

static void check_general_solution(sumac_plan *plan, const host_system *system)
{
    double *const u = solve_and_expand(plan, system);
    double misfit = fabs(u[0] - 0.1);
    for (size_t t = 0; t < SMC_LENGTH(slaves); t++) {
        double value = gaps[t];
        for (int64_t k = starts[t]; k < starts[t + 1]; k++)
            value += weights[k] * u[masters[k]];
        misfit += fabs(u[slaves[t]] - value);
    }
    tap_near(misfit / largest_of(u, system->rows), 0, ROUND_OFF,
             "the expanded solution meets the ties as they were given");
    free(u);
}

static void check_scenario(const scenario *own)
{
    sumac_mesh *const mesh = plain_box(own->type, own->divisions);
    sumac_problem *const problem = make_problem(mesh, own->form, own->data);
    host_system plain = assemble_problem(problem, "fusion=off");
    require(give(problem, own->fixes));
    own->constrain(problem);
    sumac_plan *const plan = make_plan(problem, "");
    host_system tied = assemble_plan(plan);
    tap_near(error_against_dense(problem, plan, &tied, &plain), 0, ROUND_OFF,
             "%s: K and F are the dense products", own->name);
    tap_ok(sumac_plan_slave_count(plan) > 0 && has_fixed_bits(problem, &tied, !tap_is_full()),
           "%s: the bits are fixed", own->name);
    if (tap_is_full()) {
        host_system in_worksets = assemble_problem(problem, "workset-size=5");
        tap_ok(same_bits(&in_worksets, &tied), "%s: worksets keep them", own->name);
        release_system(&in_worksets);
    }
    if (own == scenarios)
        check_general_solution(plan, &tied);
    release_system(&plain);
    release_system(&tied);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static sumac_problem *updatable(sumac_mesh *mesh, const char *data, const char *load)
{
    sumac_problem *const problem = make_problem(mesh, "elasticity", SOLID);
    require(give(problem, data));
    tie_generally(problem);
    require(sumac_problem_load(problem, "u", load, NULL));
    return problem;
}

static void swap_axes(const double position[3], double values[3])
{
    values[0] = position[1];
    values[1] = position[0];
}

static void check_updates(bool has_state)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 3);
    sumac_problem *const first = updatable(
        mesh, has_state ? "fix u=[1, 1]@x+y<0.1; state u=0" : "fix u=[1, 1]@x+y<0.1", "0");
    sumac_problem *const second =
        updatable(mesh, has_state ? "fix u=[y, x]@x+y<0.1; state u=[y, x]" : "fix u=[y, x]@x+y<0.1",
                  "[y, x]");
    double *const values = interpolate(mesh, 2, swap_axes);
    const int64_t count = sumac_problem_unknown_count(first);
    sumac_plan *const plan = make_plan(first, "");
    require(sumac_plan_set_prescribed(plan, "u", values, count));
    require(sumac_plan_set_loads(plan, "u", values, count));
    if (has_state)
        require(sumac_plan_set_state(plan, "u", values, count));
    host_system updated = assemble_plan(plan), fresh = assemble_problem(second, "");
    tap_ok(same_bits(&updated, &fresh),
           "new prescribed values%s and loads give a fresh plan's bits",
           has_state ? ", state" : "");
    release_system(&updated);
    release_system(&fresh);
    free(values);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(first);
    sumac_problem_destroy(second);
    sumac_mesh_destroy(mesh);
}

/* A step in time adds w0 times the solution to the state, and must still meet the ties. */
static void check_weights(void)
{
    static const char form[] = "field u : scalar\nresidual (dt(u) + u) * test(u)\n";
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_LINE2, 3);
    sumac_problem *const problem = make_problem(mesh, form, "state u=3*x; fix u=1@xmin");
    require(sumac_problem_tie(problem, 1, (int64_t[]){3}, (int64_t[]){0, 2}, (int64_t[]){0, 1},
                              (double[]){2, 3}, (double[]){4}));
    sumac_plan *const plan = make_plan(problem, "");
    require(sumac_plan_set_weights(plan, 0.25, 1, 0));
    host_system system = assemble_plan(plan);
    double *const step = solve_and_expand(plan, &system);
    tap_near(3 + 0.25 * step[3], 2 * 1 + 3 * (1 + 0.25 * step[1]) + 4, ROUND_OFF,
             "a weighted step meets the tie");
    free(step);
    release_system(&system);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void check_modes(void)
{
    enum { ROWS = 32, COLUMNS = 2 };
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 3);
    sumac_problem *const problem = updatable(mesh, "fix u=[1, 1]@x+y<0.1", "0");
    sumac_plan *const plan = make_plan(problem, "");
    sumac_vector *model = NULL, *modes = NULL;
    double values[COLUMNS * ROWS];
    for (size_t k = 0; k < SMC_LENGTH(values); k++)
        values[k] = (double)k + 1;
    require(sumac_plan_create_vector(plan, &model));
    require(sumac_vector_create_like(model, "modes", COLUMNS, &modes));
    require(sumac_vector_write(modes, values, SMC_LENGTH(values)));
    require(sumac_plan_expand_mode(plan, modes));
    require(sumac_vector_read(modes, values, SMC_LENGTH(values)));
    for (const double *u = values; u < values + SMC_LENGTH(values); u += ROWS)
        tap_ok(u[22] == 0 && u[17] == u[15] && u[9] == -0.75 * u[8] && u[8] != 0,
               "a mode has no gaps, and nothing from prescribed masters");
    sumac_vector_destroy(model);
    sumac_vector_destroy(modes);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

/* With no ties the plan is fused, and keeps its nodes in an order of its own. */
static void check_fused_loads(const char *options)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 3);
    sumac_problem *const problem = make_problem(mesh, "elasticity", SOLID "; fix u.x=1@ymin");
    host_system plain = assemble_problem(problem, options);
    require(sumac_problem_load(problem, "u", "[7, 8]", "x>0.99"));
    require(sumac_problem_load_nodes(problem, "u.y", (int64_t[]){15, 5, 15}, 3, (double[]){1, 2, 3},
                                     3));
    sumac_plan *const plan = make_plan(problem, options);
    double loads[32] = {
        [7] = 8, [11] = 2, [14] = 7, [15] = 8, [22] = 7, [23] = 8, [30] = 7, [31] = 3};
    for (int round = 0; round < 2; round++) {
        host_system loaded = assemble_plan(plan);
        bool is_added = true;
        for (size_t k = 0; k < SMC_LENGTH(loads); k++) {
            is_added &= loaded.vector[k] == plain.vector[k] + loads[k];
            loads[k] *= (double)k;
        }
        tap_ok(is_added, "%s loads are added last, but not where prescribed (%s)",
               round ? "new" : "nodal", options);
        double given[SMC_LENGTH(loads)];
        memcpy(given, loads, sizeof given);
        given[0] = NAN; /* not loaded */
        given[6] = 5;   /* prescribed */
        require(sumac_plan_set_loads(plan, "u", given, SMC_LENGTH(given)));
        release_system(&loaded);
    }
    release_system(&plain);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    for (size_t k = 0; k < (tap_is_full() ? SMC_LENGTH(scenarios) : QUICK_SCENARIOS); k++)
        check_scenario(&scenarios[k]);
    check_updates(false);
    check_modes();
    if (tap_is_full()) {
        check_updates(true);
        check_weights();
        check_fused_loads("numbering=caller");
        check_fused_loads("numbering=sumac");
    }
    return finish();
}
