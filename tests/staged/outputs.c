/* Outputs at the quadrature points, and the queries that tell a program what a form has. */
#include "assemble/giving.h"

#include <string.h>

enum { ROWS = 2, COLUMNS = 3, WIDTH = ROWS * COLUMNS };

static const char form[] = "field u : scalar\n"
                           "param k = 1, scale\n"
                           "param C : matrix 4 = 0\n"
                           "residual k * dot(grad(u), grad(test(u))) - x * test(u)\n"
                           "table = [[u, grad(u).x, grad(u).y], [x, y, k * u]]\n"
                           "root = scale * sqrt(u)\n"
                           "output table, root\n";

static const char *message(void)
{
    return sumac_context_message(test_context());
}

static void check_queries(sumac_mesh *mesh)
{
    int32_t rank = 0, rows = 0, columns = 0, has_default = 0, is_history = 0;
    sumac_problem *const problem = make_problem(
        mesh,
        "field u : scalar\nparam a\nparam C : matrix 4 = 0\nresidual on body a * u * test(u)\n"
        "history h : vector = 0\nupdate h = grad(u)\nG = [[u, x, y], [1, 2, 3]]\noutput G, h\n",
        "");
    tap_ok(strcmp(sumac_problem_parameter_name(problem, 0), "a") == 0 &&
               strcmp(sumac_problem_parameter_name(problem, 2), "h") == 0 &&
               !sumac_problem_parameter_name(problem, 3) &&
               !sumac_problem_parameter_name(problem, -1),
           "parameters are listed, but no group's indicator");
    require(sumac_problem_parameter(problem, "a", &rank, &rows, NULL, &has_default, &is_history));
    tap_ok(rank == 0 && rows == 1 && !has_default && !is_history, "a required scalar");
    require(sumac_problem_parameter(problem, "C", &rank, &rows, &columns, &has_default, NULL));
    tap_ok(rank == 2 && rows == 4 && columns == 4 && has_default, "a matrix of a stated size");
    require(sumac_problem_parameter(problem, "h", &rank, &rows, &columns, NULL, &is_history));
    tap_ok(rank == 1 && rows == 2 && columns == 1 && is_history, "a history of the space's size");
    require(sumac_problem_output(problem, "G", &rank, &rows, &columns));
    tap_ok(rank == 2 && rows == 2 && columns == 3 &&
               strcmp(sumac_problem_output_name(problem, 1), "h") == 0 &&
               !sumac_problem_output_name(problem, 2),
           "outputs are listed, with their shapes");
    const sumac_status status = sumac_problem_request_output(problem, "a");
    tap_fails(status, SUMAC_ERROR_INPUT, message(), "unknown output 'a'; the form has 'G', 'h'",
              "an unknown output");
    sumac_problem_destroy(problem);
}

/* The state is 1 + 2 x + 3 y, which every space holds exactly. */
static double *expected_table(sumac_plan *plan, double k)
{
    const size_t count = (size_t)sumac_plan_point_count(plan);
    double *const points = allocate(2 * count, sizeof *points);
    double *const table = allocate(WIDTH * count, sizeof *table);
    require(sumac_plan_points(plan, points, 2 * (int64_t)count, NULL, 0));
    for (size_t q = 0; q < count; q++) {
        const double x = points[2 * q], y = points[2 * q + 1], u = 1 + 2 * x + 3 * y;
        memcpy(table + WIDTH * q, (double[WIDTH]){u, 2, 3, x, y, k * u}, sizeof(double[WIDTH]));
    }
    free(points);
    return table;
}

static double *check_values(sumac_plan *plan, double k, const char *description)
{
    const int64_t count = sumac_plan_output_value_count(plan, "table");
    double *const values = allocate((size_t)count, sizeof *values);
    double *const expected = expected_table(plan, k);
    require(sumac_plan_evaluate(plan, "table", values, count));
    tap_ok(count > 0 && count == WIDTH * sumac_plan_point_count(plan) &&
               relative_error(values, expected, (size_t)count) < 1e-14,
           "%s", description);
    free(expected);
    return values;
}

static void check_device_array(sumac_plan *plan, const double *expected)
{
    const int64_t points = sumac_plan_point_count(plan), extents[] = {points, ROWS, COLUMNS};
    double *const values = allocate((size_t)points * WIDTH, sizeof *values);
    sumac_array *device = NULL, *host = NULL, *turned = NULL;
    require(sumac_array_create(test_context(), "table", SUMAC_FLOAT64, 3, extents,
                               SUMAC_COLUMN_MAJOR, &device));
    require(sumac_array_create(test_context(), "turned", SUMAC_FLOAT64, 3,
                               (int64_t[]){points, COLUMNS, ROWS}, SUMAC_ROW_MAJOR, &turned));
    require(sumac_array_wrap_host(test_context(), "host", SUMAC_FLOAT64, 3, extents,
                                  (int64_t[]){WIDTH, COLUMNS, 1}, values, &host));
    const size_t bytes = (size_t)points * WIDTH * sizeof *values;
    require(sumac_plan_evaluate_array(plan, "table", device));
    require(sumac_array_copy(host, device));
    tap_ok(memcmp(values, expected, bytes) == 0, "a device array of another layout has those bits");
    memset(values, 0, bytes);
    require(sumac_plan_evaluate_array(plan, "table", host));
    tap_ok(memcmp(values, expected, bytes) == 0, "and so has a host array");
    const sumac_status status = sumac_plan_evaluate_array(plan, "table", turned);
    tap_fails(status, SUMAC_ERROR_INPUT, message(), "[2][3], but 'turned' is", "a wrong shape");
    sumac_array_destroy(device);
    sumac_array_destroy(host);
    sumac_array_destroy(turned);
    free(values);
}

static void check_output(sumac_mesh *mesh, int32_t order)
{
    const double five = 5;
    sumac_problem *const problem = make_problem(mesh, form, "");
    require(sumac_problem_request_output(problem, "table"));
    require(sumac_problem_set_order(problem, order));
    require(give(problem, "state u=1+2*x+3*y"));
    sumac_plan *const plan = make_plan(problem, "results=vector");
    free(check_values(plan, 1, "an output has its values at the points"));
    require(sumac_plan_set_parameter(plan, "k", &five, 1, NULL));
    double *const values = check_values(plan, 5, "and follows the plan's data");
    check_device_array(plan, values);
    sumac_status status = sumac_plan_evaluate(plan, "table", values, 1);
    tap_fails(status, SUMAC_ERROR_INPUT, message(), "6 at each quadrature point", "a wrong count");
    status = sumac_plan_evaluate(plan, "root", values, sumac_plan_point_count(plan));
    tap_fails(status, SUMAC_ERROR_INPUT, message(), "sumac_problem_request_output()",
              "one that was not requested is not planned");
    sumac_plan *other = NULL;
    require(sumac_problem_request_output(problem, "root"));
    status = try_plan(problem, "results=vector", &other);
    tap_fails(status, SUMAC_ERROR_INPUT, message(), "'scale' has no default",
              "a request makes its parameters necessary");
    free(values);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
}

/* On triangles the stiffness and the load have different rules. */
static void check_same_system(sumac_mesh *mesh)
{
    sumac_problem *const problem = make_problem(mesh, form, "k=1+x*x; scale=1; state u=x-0.5");
    host_system without = assemble_problem(problem, "");
    require(sumac_problem_request_output(problem, "root"));
    sumac_plan *const plan = make_plan(problem, "");
    const int64_t count = sumac_plan_output_value_count(plan, "root");
    double *const values = allocate((size_t)count, sizeof *values);
    const sumac_status status = sumac_plan_evaluate(plan, "root", values, count);
    tap_fails(status, SUMAC_ERROR_INPUT, message(), "cannot evaluate 'root'",
              "a value that is not finite is reported");
    tap_ok(largest_of(values, (size_t)count) == 0, "and nothing is written");
    host_system with = assemble_plan(plan);
    tap_ok(same_bits(&with, &without), "a request changes no bit of K or F");
    release_system(&with);
    release_system(&without);
    free(values);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
}

int main(void)
{
    sumac_mesh *const triangles = distorted_box(SUMAC_CELL_TRI3, 3);
    check_queries(triangles);
    check_output(triangles, 1);
    if (tap_is_full()) {
        sumac_mesh *const quadrilaterals = distorted_box(SUMAC_CELL_QUAD4, 3);
        check_output(quadrilaterals, 2);
        check_same_system(triangles);
        sumac_mesh_destroy(quadrilaterals);
    }
    sumac_mesh_destroy(triangles);
    return finish();
}
