/* Functionals against exact integrals, their bits under other schedules, and their requests. */
#include "step/refusal.h"

#include <math.h>
#include <string.h>

static const char form[] = "field u : scalar\n"
                           "param exact, k = 1\n"
                           "residual dot(grad(u), grad(test(u)))\n"
                           "functional moments = [[1, x^4], [u * t, k * grad(u)[1]]]\n"
                           "functional error = (u - exact)^2\n"
                           "functional flux boundary = dot(grad(u), normal) * x\n"
                           "functional parts on xmin boundary = y\n"
                           "functional parts degree 1 = x^2\n"
                           "functional facets interior = 1 + jump(u)\n"
                           "functional root = sqrt(u - 1)\n"
                           "functional nothing = 0 * u\n";

static double integrate(sumac_plan *plan, const char *name)
{
    double value = NAN;
    require(sumac_plan_integrate(plan, name, &value, 1));
    return value;
}

static void check_requests(void)
{
    static const double expected[] = {1, 0.2, 2 * 2.5, 3 * (0.5 + 4 * 0.5)};
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 4);
    sumac_problem *const problem = make_problem(mesh, form, "state u=2*x+3*y; k=4@x>0.5");
    int32_t rank = 0, rows = 0, columns = 0;
    double values[4];
    require(sumac_problem_functional(problem, "moments", &rank, &rows, &columns));
    tap_ok(strcmp(sumac_problem_functional_name(problem, 4), "facets") == 0 &&
               !sumac_problem_functional_name(problem, 7) && rank == 2 && rows == 2 && columns == 2,
           "each name is listed once, with its shape");
    check_refusal(sumac_problem_request(problem, "k"), SUMAC_ERROR_INPUT, "has 'moments', 'error'");
    require(sumac_problem_request(problem, "moments"));
    require(sumac_problem_request(problem, "nothing"));
    sumac_plan *plan = make_plan(problem, "results=vector");
    require(sumac_plan_set_time(plan, 2));
    require(sumac_plan_integrate(plan, "moments", values, 4));
    tap_near(relative_error(values, expected, 4), 0, 1e-15, "a matrix, exact to degree 2p + 2");
    tap_near(integrate(plan, "nothing"), 0, 0, "one that is structurally zero");
    check_refusal(sumac_plan_integrate(plan, "moments", values, 1), SUMAC_ERROR_ARGUMENT,
                  "has 4 values");
    check_refusal(sumac_plan_integrate(plan, "flux", values, 1), SUMAC_ERROR_INPUT,
                  "sumac_problem_request()");
    sumac_plan_destroy(plan);
    require(sumac_problem_request(problem, "error"));
    check_refusal(try_plan(problem, "", &plan), SUMAC_ERROR_INPUT, "'exact' has no default");
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void check_domains(const char *options)
{
    static const char *const names[] = {"error", "flux", "parts", "facets", "root"};
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_QUAD4, 4);
    sumac_problem *const problem = make_problem(mesh, form, "state u=x*x; exact=x*x");
    double kept = 7;
    for (size_t k = 0; k < SMC_LENGTH(names); k++)
        require(sumac_problem_request(problem, names[k]));
    sumac_plan *const plan = make_plan(problem, options);
    tap_near(integrate(plan, "error") * 256 * 30, 1, 1e-13,
             "%s: the square of an interpolant's error is h^4 / 30", options);
    tap_near(integrate(plan, "flux"), 1.75, 1e-14, "a flux through the boundary");
    tap_near(integrate(plan, "parts"), 0.5 + 1.0 / 3 - 1.0 / (12 * 16), 1e-15,
             "statements add, each on its group and with its degree");
    tap_near(integrate(plan, "facets"), 6, 1e-14, "the interior facets count once");
    check_refusal(sumac_plan_integrate(plan, "root", &kept, 1), SUMAC_ERROR_INPUT, "quad4 cell");
    tap_ok(kept == 7 && sumac_plan_wait(plan) == SUMAC_OK, "which leaves the result and the plan");
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static double integrate_error(sumac_mesh *mesh, const char *options)
{
    sumac_problem *const problem = make_problem(mesh,
                                                "field u : scalar\n"
                                                "residual u * test(u)\n"
                                                "functional error = (u - sin(y))^2\n",
                                                "state u=exp(9*x)*y");
    require(sumac_problem_request(problem, "error"));
    sumac_plan *const plan = make_plan(problem, options);
    const double value = integrate(plan, "error");
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    return value;
}

static void check_bits(void)
{
    sumac_mesh *mesh = oracle_mesh("tri3-quad4");
    const double first = integrate_error(mesh, "results=vector");
    tap_ok(first > 0 && integrate_error(mesh, "results=vector fusion=off shape=gpu") == first,
           "on a mixed mesh, neither back-end nor shape changes a bit");
    mesh = edited(mesh, (mesh_edit){.scatters_cells = true});
    tap_ok(integrate_error(mesh, "results=vector") == first, "nor does the order of the cells");
    tap_near(integrate_error(mesh, "results=vector precision=single") / first, 1, 1e-5,
             "single precision comes close");
    sumac_mesh_destroy(mesh);
}

/* More values than one launch sums. */
static void check_largest(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_LINE2, 3);
    sumac_problem *const problem = make_problem(mesh,
                                                "field u : scalar\n"
                                                "residual u * test(u)\n"
                                                "n = [1, 2, 3, 4, 5, 6, 7, 8, 9]\n"
                                                "functional table = 2 * x * outer(n, n)\n",
                                                "");
    double values[81], expected[81];
    require(sumac_problem_request(problem, "table"));
    sumac_plan *const plan = make_plan(problem, "results=vector");
    require(sumac_plan_integrate(plan, "table", values, 81));
    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 9; j++)
            expected[9 * i + j] = (i + 1) * (j + 1);
    tap_near(relative_error(values, expected, 81), 0, 1e-15, "a matrix of 81 values");
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    check_requests();
    if (!tap_is_full())
        return finish();
    check_domains("fusion=auto");
    check_domains("fusion=off");
    check_bits();
    check_largest();
    return finish();
}
