/* Wrong data for a problem or its plan gives a message, and changes nothing. */
#include "assemble/giving.h"

#include <math.h>

enum { NODES = 9, CELLS = 4, POINTS = 16, UNKNOWNS = 2 * NODES };

static const double zeros[64];

static void expect(sumac_status status, sumac_status expected, const char *part)
{
    tap_fails(status, expected, sumac_context_message(test_context()), part, "%s", part);
}

static void expect_input(sumac_status status, const char *part)
{
    expect(status, SUMAC_ERROR_INPUT, part);
}

static void expect_argument(sumac_status status, const char *part)
{
    expect(status, SUMAC_ERROR_ARGUMENT, part);
}

static sumac_status try_planning(const sumac_problem *problem)
{
    sumac_plan *plan = NULL;
    const sumac_status status = try_plan(problem, "", &plan);
    sumac_plan_destroy(plan);
    return status;
}

static void check_problem(sumac_mesh *mesh)
{
    const double spoilt[CELLS] = {1, 1, INFINITY, 1};
    sumac_problem *const problem = make_problem(mesh, "plane-stress", "E=1; nu=0.3");
    expect_input(sumac_problem_set_values(problem, "E", SUMAC_AT_CELLS, zeros, NODES, NULL),
                 "'E' needs 4 values, 1 at each cell, and was given 9");
    expect_input(sumac_problem_set_values(problem, "force", SUMAC_UNIFORM, zeros, 3, NULL),
                 "'force' is uniform, so it needs 2 values");
    expect_input(sumac_problem_set_values(problem, "force", SUMAC_AT_POINTS, zeros, 3, NULL),
                 "'force' needs values for every quadrature point, 2 at each");
    expect_input(sumac_problem_set_values(problem, "E", SUMAC_AT_CELLS, spoilt, CELLS, NULL),
                 "'E' is not finite at the cell of index 2");
    expect_argument(sumac_problem_declare(problem, "E", (sumac_place)4, NULL), "no sumac_place");
    expect(sumac_problem_declare(problem, "pressure", SUMAC_AT_POINTS, NULL),
           SUMAC_ERROR_UNSUPPORTED, "boundary integral uses 'pressure'");
    expect_input(sumac_problem_fix_nodes(problem, "u", (int64_t[]){0, NODES}, 2, zeros, 4),
                 "at the node of index 9, since there are 9");
    expect_input(sumac_problem_fix_nodes(problem, "u", (int64_t[]){0, 1}, 2, zeros, 2),
                 "'u' needs 2 values at each of the 2 nodes listed");
    expect_input(sumac_problem_fix_nodes(problem, "u.x", (int64_t[]){0, 1, 2}, 3, spoilt, 3),
                 "'u.x' is not finite at node 3");
    expect_argument(sumac_problem_fix_nodes(problem, "u.x", NULL, 1, zeros, 1), "nodes is NULL");
    int32_t is_fixed = 1;
    require(sumac_problem_unknown(problem, 0, NULL, NULL, NULL, &is_fixed));
    tap_ok(!is_fixed, "a list with a fault prescribes none of its nodes");

    require(sumac_problem_set_values(problem, "thickness", SUMAC_AT_POINTS, zeros, 15, NULL));
    expect_input(try_planning(problem),
                 "'thickness' needs 16 values, 1 at each quadrature point, and was given 15");
    require(give(problem, "pressure=1@xmax"));
    expect(try_planning(problem), SUMAC_ERROR_UNSUPPORTED, "boundary integral uses 'thickness'");
    sumac_problem_destroy(problem);

    sumac_problem *const sloped =
        make_problem(mesh, "field u : scalar\nparam k\nresidual dot(grad(k), grad(test(u)))\n", "");
    require(sumac_problem_declare(sloped, "k", SUMAC_AT_POINTS, NULL));
    expect_input(try_planning(sloped), "test.form:3:14: 'grad' cannot differentiate a parameter");
    sumac_problem_destroy(sloped);
}

static sumac_array *make_array(sumac_context *context, sumac_type type, int32_t rank,
                               const int64_t *extents)
{
    sumac_array *array = NULL;
    tap_require(sumac_array_create(context, "mine", type, rank, extents, SUMAC_ROW_MAJOR, &array),
                context);
    return array;
}

static void check_arrays(sumac_plan *plan)
{
    sumac_context *other = NULL;
    require(sumac_context_create(&other));
    enum { ARRAY_COUNT = 6 };
    sumac_array *const arrays[ARRAY_COUNT] = {
        make_array(test_context(), SUMAC_FLOAT64, 2, (int64_t[]){2, NODES}),
        make_array(test_context(), SUMAC_FLOAT64, 2, (int64_t[]){NODES, 3}),
        make_array(test_context(), SUMAC_FLOAT32, 2, (int64_t[]){NODES, 2}),
        make_array(test_context(), SUMAC_INT64, 2, (int64_t[]){NODES, 2}),
        make_array(other, SUMAC_FLOAT64, 2, (int64_t[]){NODES, 2}),
        make_array(test_context(), SUMAC_FLOAT64, 1, (int64_t[]){1})};
    expect_input(sumac_plan_set_coordinates_array(plan, arrays[0]),
                 "'position' needs a flat array or one of the shape [9][2], but 'mine' is [2][9]");
    expect_input(sumac_plan_set_coordinates_array(plan, arrays[1]), "needs 18 values");
    expect_argument(sumac_plan_set_coordinates_array(plan, arrays[2]), "the plan's precision");
    expect_argument(sumac_plan_set_state_array(plan, "u", arrays[3]), "floating-point values");
    expect_argument(sumac_plan_set_prescribed_array(plan, "u", arrays[4]), "of another context");
    expect_argument(sumac_plan_set_parameter_array(plan, "nu", arrays[5], NULL),
                    "declare it SUMAC_UNIFORM");
    expect_argument(sumac_plan_set_coordinates_array(plan, NULL), "values is NULL");
    for (size_t k = 0; k < ARRAY_COUNT; k++)
        sumac_array_destroy(arrays[k]);

    sumac_options *options = NULL;
    sumac_plan *refused = NULL;
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 1);
    sumac_problem *const problem = make_problem(mesh, "mass", "");
    tap_require(sumac_options_create(other, &options), other);
    expect_argument(sumac_plan_create(problem, options, &refused), "options of its own context");
    sumac_options_destroy(options);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    sumac_context_destroy(other);
}

static void check_values(sumac_plan *plan, const sumac_mesh *mesh)
{
    double spoilt[3 * NODES] = {[UNKNOWNS - 1] = NAN};
    const double half = 0.5;
    expect_input(sumac_plan_set_parameter(plan, "nu", &half, 1, NULL),
                 "'lambda' is not finite with the parameters given");
    expect_input(sumac_plan_set_parameter(plan, "nu", &half, 1, "ymax"),
                 "to change 'nu' for 'ymax', set it there on the problem before planning; it has "
                 "values everywhere (the group NULL), for 'x<0.5'");
    expect_input(sumac_plan_set_parameter(plan, "nu", spoilt + UNKNOWNS - 1, 1, NULL),
                 "'nu' is not finite");
    expect_input(sumac_plan_set_parameter(plan, "E", zeros, CELLS, NULL), "'E' is uniform");
    expect_input(sumac_plan_set_parameter(plan, "G", &half, 1, NULL), "unknown parameter 'G'");
    expect_input(sumac_plan_set_parameter(plan, "pressure", &half, 1, NULL),
                 "'pressure' had its default of 0, so the plan left its terms out");
    expect_input(sumac_plan_set_parameter(plan, "force", zeros, 2, NULL),
                 "'force' is an expression of position");
    expect_input(sumac_plan_set_state(plan, "u", spoilt, UNKNOWNS), "'u' is not finite at node 9");
    expect_input(sumac_plan_set_state(plan, "v", zeros, UNKNOWNS), "unknown field 'v'");
    expect_input(sumac_plan_set_prescribed(plan, "u", zeros, -1), "needs 18 values");
    expect_input(sumac_plan_set_coordinates(plan, spoilt, UNKNOWNS), "not finite at node 9");
    expect_argument(sumac_plan_set_state_vector(plan, NULL), "state");
    expect_argument(sumac_plan_set_parameter(plan, NULL, &half, 1, NULL), "the name is NULL");
    expect_argument(sumac_plan_points(plan, NULL, 0, spoilt, POINTS), "SUMAC_AT_POINTS");
    tap_ok(sumac_plan_point_count(plan) == 0 && sumac_plan_point_count(NULL) == 0 &&
               sumac_plan_points_per_cell(plan, SUMAC_CELL_QUAD4) == 0 &&
               sumac_plan_set_coordinates(NULL, zeros, 1) == SUMAC_ERROR_ARGUMENT &&
               sumac_plan_set_state_vector(NULL, NULL) == SUMAC_ERROR_ARGUMENT &&
               sumac_plan_points_array(NULL, NULL, NULL) == SUMAC_ERROR_ARGUMENT,
           "a null plan is refused, and has no points");

    /* These three are right, and give what the plan has already. */
    require(sumac_plan_set_prescribed(plan, "u", spoilt, UNKNOWNS));
    require(sumac_plan_set_coordinates(plan, mesh->coordinates, INT64_C(3) * NODES));
    require(sumac_plan_set_parameter(plan, "E", &(double){2}, 1, NULL));
    spoilt[UNKNOWNS - 1] = 1;
    expect_input(sumac_plan_set_coordinates(plan, spoilt, INT64_C(3) * NODES),
                 "node 6 cannot move along z");
}

static void check_plan(sumac_mesh *mesh)
{
    sumac_problem *const problem =
        make_problem(mesh, "elasticity",
                     "E=2; nu=0.3; nu=0.2@x<0.5; force=[x, 0]; fix u=0@xmin; state u=[y, x*x]");
    sumac_plan *const plan = make_plan(problem, "");
    host_system before = assemble_plan(plan);
    check_values(plan, mesh);
    check_arrays(plan);
    host_system after = assemble_plan(plan);
    tap_ok(same_bits(&after, &before), "after all that, the plan gives what it gave");
    release_system(&before);
    release_system(&after);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
}

static void check_bare_plan(sumac_mesh *mesh)
{
    sumac_problem *const problem = make_problem(mesh, "poisson", "");
    require(sumac_problem_declare(problem, "f", SUMAC_AT_POINTS, "body"));
    sumac_plan *const plan = make_plan(problem, "coordinates=fixed precision=single");
    sumac_vector *vector = NULL;
    require(sumac_plan_create_vector(plan, &vector));
    expect_input(sumac_plan_assemble(plan, NULL, vector),
                 "'f' was declared for 'body', and has no values yet");
    expect_argument(sumac_plan_set_coordinates(plan, zeros, UNKNOWNS), "coordinates=fixed");
    expect_input(sumac_plan_set_state(plan, "u", zeros, NODES), "call sumac_problem_set_state()");
    expect_input(sumac_plan_set_state_vector(plan, vector), "call sumac_problem_set_state()");
    expect_input(sumac_plan_set_prescribed(plan, "u", zeros, NODES), "prescribes no unknown");
    expect_input(sumac_plan_set_parameter(plan, "k", &(double){1e39}, 1, NULL),
                 "not finite in single precision");
    expect_input(sumac_plan_set_parameter(plan, "f", (double[POINTS]){0, 1e39}, POINTS, "body"),
                 "not finite in single precision at the quadrature point of index 1");
    expect_input(sumac_plan_points(plan, NULL, 0, (double[POINTS]){0}, POINTS - 1),
                 "'weights' needs 16 values");

    sumac_array *const table =
        make_array(test_context(), SUMAC_FLOAT32, 3, (int64_t[]){CELLS, 4, 2});
    sumac_array *const misshapen = make_array(test_context(), SUMAC_FLOAT32, 2, (int64_t[]){2, 8});
    sumac_array *x = NULL;
    require(sumac_array_slice(table, NULL, NULL, (int64_t[]){1, 1, 0}, &x));
    expect_argument(sumac_plan_points_array(plan, table, x), "overlap");
    expect_input(sumac_plan_set_parameter_array(plan, "f", misshapen, "body"), "is [2][8]");
    require(sumac_plan_points_array(plan, table, NULL));
    require(sumac_plan_set_parameter_array(plan, "f", x, "body"));
    host_system system = assemble_plan(plan);
    tap_near(sum_of(system.vector, NODES), 0.5, 1e-6,
             "with f = x from a table by cell and point, the plan assembles");
    release_system(&system);
    sumac_array_destroy(x);
    sumac_array_destroy(table);
    sumac_array_destroy(misshapen);
    sumac_vector_destroy(vector);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
}

int main(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_QUAD4, 2);
    check_problem(mesh);
    check_plan(mesh);
    check_bare_plan(mesh);
    sumac_mesh_destroy(mesh);
    return finish();
}
