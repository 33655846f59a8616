/* Lumped masses: known shares, positive diagonals, totals, and what lumping leaves alone. */
#include "element/lumped_rule.h"
#include "step/refusal.h"

#include <math.h>

static const char heat_form[] =
    "field u : scalar\n"
    "param rho = 2, f = 0, damper = 0\n"
    "residual rho * (dt(u) + grad(u)[0] - f) * test(u) + dot(grad(u), grad(test(u)))\n"
    "residual boundary damper * dt(u) * test(u)\n";

/* From Hinton, Rock and Zienkiewicz, and from the diagonals of the consistent matrices. */
static void check_shares(void)
{
    static const struct {
        sumac_cell_type type;
        double first, last;
    } known[] = {{SUMAC_CELL_LINE3, 1.0 / 6, 2.0 / 3},    {SUMAC_CELL_TRI6, 1.0 / 19, 16.0 / 57},
                 {SUMAC_CELL_QUAD8, 3.0 / 76, 16.0 / 76}, {SUMAC_CELL_QUAD9, 1.0 / 36, 16.0 / 36},
                 {SUMAC_CELL_TET10, 1.0 / 36, 4.0 / 27},  {SUMAC_CELL_HEX20, 7.0 / 248, 2.0 / 31}};
    for (size_t k = 0; k < SMC_LENGTH(known); k++) {
        const smc_finite_element element = smc_finite_element_of(known[k].type);
        smc_error *const error = &test_context()->error;
        smc_rule rule;
        require(smc_rule_create(element.shape, 2 * element.order, &rule, error));
        const double measure = sum_of(rule.weights, rule.count);
        require(smc_rule_lump(&element, &rule, error));
        tap_ok(rule.count == element.function_count &&
                   fabs(rule.weights[0] / measure - known[k].first) < 1e-14 &&
                   fabs(rule.weights[rule.count - 1] / measure - known[k].last) < 1e-14,
               "%s: the shares of the first and the last node",
               sumac_cell_type_name(known[k].type));
        smc_rule_release(&rule);
    }
}

/* Gives the count of positive entries, if they are all on the diagonal and the rest are zero. */
static size_t count_masses(const host_system *system)
{
    size_t masses = 0, others = 0;
    for (size_t row = 0; row < system->rows; row++)
        masses += entry_of(system, row, row) > 0;
    for (size_t k = 0; k < system->entries; k++)
        others += system->matrix[k] != 0;
    return others == masses ? masses : 0;
}

static void check_mass(sumac_cell_type type, int32_t order, const char *options)
{
    sumac_mesh *const mesh = plain_box(type, 2);
    sumac_problem *const problem = make_problem(mesh, heat_form, "");
    require(sumac_problem_set_order(problem, order));
    require(give(problem, "state u=0; damper=5@xmax"));
    sumac_plan *const plan = make_plan(problem, options);
    const size_t count = (size_t)sumac_problem_unknown_count(problem);
    double *const rate = make_numbers(count, -1, 1, 0);
    require(sumac_plan_set_state(plan, "dt(u)", rate, (int64_t)count));
    require(sumac_plan_set_weights(plan, 0, -1, 0));
    host_system negated = assemble_plan(plan);
    double *const product = multiply(&negated, rate);
    require(sumac_plan_set_weights(plan, 0, 1, 0));
    host_system mass = assemble_plan(plan);
    tap_ok(count_masses(&mass) == count, "%s at order %d, %s: the mass is a positive diagonal",
           sumac_cell_type_name(type), order, options);
    tap_near(mass.trace, 2 + 5, 1e-13, "it sums to the body's and the damper's");
    tap_near(relative_error(mass.vector, product, count), 0, 1e-14, "F has the same mass");
    free(product);
    free(rate);
    release_system(&mass);
    release_system(&negated);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void check_the_rest(void)
{
    static const char data[] = "state u=x*y; f=1/(x*x+y*y)^0.25"; /* infinite at a node */
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI6, 2);
    host_system lumped = assemble(mesh, heat_form, data, "mass=lumped");
    host_system consistent = assemble(mesh, heat_form, data, "");
    tap_near(system_error(&lumped, &consistent), 0, 1e-14,
             "advection and loads in the rate's own bracket keep their rule");
    release_system(&lumped);
    release_system(&consistent);
    sumac_mesh_destroy(mesh);
}

static void check_stock_form(void)
{
    sumac_mesh *const mesh = distorted_box(SUMAC_CELL_TET4, 2);
    host_system lumped = assemble(mesh, "mass", "rho=3", "mass=lumped");
    host_system consistent = assemble(mesh, "mass", "rho=3", "");
    double *const ones = make_numbers(lumped.rows, 1, 1, 0);
    double *const sums = multiply(&consistent, ones), *const masses = multiply(&lumped, ones);
    tap_ok(count_masses(&lumped) == lumped.rows &&
               relative_error(masses, sums, lumped.rows) < 1e-14,
           "the stock mass on tet4 is lumped to its row sums");
    free(ones);
    free(sums);
    free(masses);
    release_system(&lumped);
    release_system(&consistent);
    sumac_mesh_destroy(mesh);
}

static void check_refusals(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 1);
    for (int is_axisymmetric = 0; is_axisymmetric < 2; is_axisymmetric++) {
        sumac_problem *const problem = make_problem(mesh, heat_form, "");
        sumac_plan *plan = NULL;
        require(is_axisymmetric ? sumac_problem_set_axisymmetric(problem, 1)
                                : sumac_problem_declare(problem, "rho", SUMAC_AT_POINTS, NULL));
        check_refusal(try_plan(problem, "mass=lumped", &plan), SUMAC_ERROR_UNSUPPORTED,
                      is_axisymmetric ? "on the axis" : "at the quadrature points");
        sumac_problem_destroy(problem);
    }
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    check_shares();
    check_refusals();
    if (!tap_is_full())
        return finish();
    check_mass(SUMAC_CELL_TRI6, 2, "mass=lumped");
    check_mass(SUMAC_CELL_PRISM6, 1, "mass=lumped shape=gpu");
    check_mass(SUMAC_CELL_TET4, 3, "mass=lumped");
    check_mass(SUMAC_CELL_QUAD4, 4, "mass=lumped");
    check_mass(SUMAC_CELL_HEX20, 2, "mass=lumped fusion=off");
    check_the_rest();
    check_stock_form();
    return finish();
}
