/* A space of order p holds the polynomials of degree p on any mesh of straight-sided cells, however
 * they are turned. The constant field e gathers each cell's squared error. */
#include "space/turning.h"

#include <math.h>
#include <stdio.h>

static const char form[] = "field u : scalar\n"
                           "field e : scalar order 0 discontinuous\n"
                           "param exact, f\n"
                           "residual dot(grad(u), grad(test(u))) - f * test(u)\n"
                           "residual degree (2 * order) (u - exact)^2 * test(e)\n";

/* Two powers of linear functions, which between them have every monomial. */
static void give_polynomial(sumac_problem *problem, int dimension, int order)
{
    static const char *const first[] = {"0.4*x", "0.4*x - 0.3*y", "0.4*x - 0.3*y + 0.2*z"};
    static const char *const second[] = {"0.1*x", "0.1*x + 0.5*y", "0.1*x + 0.5*y - 0.3*z"};
    static const double first_squares[] = {0.16, 0.25, 0.29}, second_squares[] = {0.01, 0.26, 0.35};
    const int d = dimension - 1, lower = order < 2 ? 0 : order - 2;
    char exact[200], source[200];
    (void)snprintf(exact, sizeof exact, "(0.7 + %s)^%d + (0.6 + %s)^%d", first[d], order, second[d],
                   order);
    (void)snprintf(source, sizeof source, "-%d * (%g * (0.7 + %s)^%d + %g * (0.6 + %s)^%d)",
                   order * (order - 1), first_squares[d], first[d], lower, second_squares[d],
                   second[d], lower);
    require(sumac_problem_set(problem, "exact", exact, NULL));
    require(sumac_problem_set(problem, "f", source, NULL));
    require(sumac_problem_set_state(problem, "u", exact));
}

typedef struct errors {
    double l2;       /* the root mean square, for a polynomial of about 1 */
    double residual; /* the largest inside, relative to the largest on the boundary */
} errors;

static errors measure_errors(const sumac_problem *problem, sumac_plan *plan, double measure)
{
    int64_t nodes = 0, outer_count = 0;
    require(sumac_problem_nodes(problem, "u", &nodes, NULL, NULL));
    int64_t *const outer = allocate((size_t)nodes, sizeof *outer);
    require(sumac_problem_copy_group_nodes(problem, "u", "boundary", outer, nodes, &outer_count));
    host_system system = assemble_plan(plan);
    const double flux = largest_of(system.vector, (size_t)nodes);
    for (int64_t k = 0; k < outer_count; k++)
        system.vector[outer[k]] = 0;
    const errors found = {
        sqrt(fabs(sum_of(system.vector + nodes, system.rows - (size_t)nodes)) / measure),
        outer_count < nodes ? largest_of(system.vector, (size_t)nodes) / flux : NAN};
    release_system(&system);
    free(outer);
    return found;
}

/* A state that is no polynomial must show in both measures. */
static errors measure_ripple(const sumac_problem *problem, sumac_plan *plan, double measure)
{
    int64_t nodes = 0;
    require(sumac_problem_nodes(problem, "u", &nodes, NULL, NULL));
    double *const values = allocate((size_t)nodes, sizeof *values);
    for (int64_t k = 0; k < nodes; k++)
        values[k] = sin((double)k);
    require(sumac_plan_set_state(plan, "u", values, nodes));
    free(values);
    return measure_errors(problem, plan, measure);
}

static void check(sumac_mesh *mesh, const char *name, int order)
{
    sumac_problem *const problem = make_problem(mesh, form, "");
    require(sumac_problem_set_order(problem, order));
    give_polynomial(problem, sumac_mesh_dimension(mesh), order);
    sumac_plan *const plan = make_plan(problem, "");
    const errors exact = measure_errors(problem, plan, measure_of(mesh));
    const errors rippled = measure_ripple(problem, plan, measure_of(mesh));
    tap_ok(exact.l2 < 1e-13 && exact.residual < 1e-11 && rippled.l2 > 0.1 &&
               rippled.residual > 0.01,
           "%s, order %d: L2 error %.1e, interior residual %.1e", name, order, exact.l2,
           exact.residual);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
}

static void check_orders(sumac_mesh *mesh, const char *name, int lowest, int highest)
{
    mesh = shuffled(mesh);
    for (int order = lowest; order <= highest; order++)
        check(mesh, name, order);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    static const char *const names[] = {"tri3", "quad4", "tri3-quad4", "tet4", "hex8", "prism6"};
    if (!tap_is_full()) {
        check_orders(oracle_mesh("tet4"), "tet4", 3, 3);
        return finish();
    }
    check_orders(distorted_box(SUMAC_CELL_LINE2, 7), "line2", 1, 4);
    for (size_t k = 0; k < SMC_LENGTH(names); k++)
        check_orders(oracle_mesh(names[k]), names[k], 1, 4);
    check_orders(oracle_mesh("tri6-straight"), "tri6", 1, 3);
    check_orders(layered_solid(), "three shapes", 3, 3);
    return finish();
}
