/* A problem with several fields: its orders, unknowns, constraints and states. */
#include "assemble/meshes.h"
#include "assemble/problem.h"

#include <math.h>
#include <string.h>

static const char form[] = "field u : vector\n"
                           "field p : scalar order - 1\n"
                           "field q : vector 4 order 1 discontinuous\n"
                           "param k = 1\n"
                           "residual k * dot(dt(u), test(u)) + p * test(p) + dot(q, test(q))\n";

/* On two by two quadrilaterals. */
enum {
    U_NODES = 25,
    P_NODES = 9,
    Q_NODES = 16,
    P_FIRST = 2 * U_NODES,
    Q_FIRST = P_FIRST + P_NODES
};

static void expect(sumac_status status, sumac_status expected, const char *part)
{
    tap_fails(status, expected, sumac_context_message(test_context()), part, "refused: %s", part);
}

static bool field_is(const sumac_problem *problem, int32_t index, const char *name,
                     const int64_t expected[5])
{
    int32_t components = 0, order = 0, is_discontinuous = 0;
    int64_t first = 0, nodes = 0;
    require(sumac_problem_field(problem, name, &components, &order, &is_discontinuous, &first));
    require(sumac_problem_nodes(problem, name, &nodes, NULL, NULL));
    const int64_t found[5] = {components, order, is_discontinuous, first, nodes};
    return strcmp(sumac_problem_field_name(problem, index), name) == 0 &&
           memcmp(found, expected, sizeof found) == 0;
}

static void check_queries(const sumac_problem *problem)
{
    tap_ok(sumac_problem_order(problem) == 2, "the default order is one at which all fields exist");
    tap_ok(sumac_problem_field_count(problem) == 3 && !sumac_problem_field_name(problem, 3) &&
               field_is(problem, 0, "u", (int64_t[]){2, 2, 0, 0, U_NODES}) &&
               field_is(problem, 1, "p", (int64_t[]){1, 1, 0, P_FIRST, P_NODES}) &&
               field_is(problem, 2, "q", (int64_t[]){4, 1, 1, Q_FIRST, Q_NODES}) &&
               sumac_problem_unknown_count(problem) == Q_FIRST + 4 * Q_NODES,
           "the fields follow one another");
    const char *name = NULL;
    int64_t node = 0, nodes[36];
    int32_t component = 0, width = 0;
    require(sumac_problem_unknown(problem, Q_FIRST + 7, &name, &node, &component, NULL));
    tap_ok(strcmp(name, "q") == 0 && node == 1 && component == 3, "an unknown of the last field");

    const double *x = NULL;
    require(sumac_problem_nodes(problem, "u", NULL, NULL, &x));
    require(sumac_problem_copy_cell_nodes(problem, "u", SUMAC_CELL_QUAD4, nodes, 36, &width));
    tap_ok(width == 9 && x[3 * nodes[35]] == 0.75 && x[3 * nodes[35] + 1] == 0.75,
           "the last node of the last cell is its centre");
    require(sumac_problem_copy_cell_nodes(problem, "u", SUMAC_CELL_LINE2, nodes, 0, &width));
    tap_ok(width == 0, "a type that is no cell's has no nodes");
    expect(sumac_problem_copy_cell_nodes(problem, "u", SUMAC_CELL_QUAD4, nodes, 35, NULL),
           SUMAC_ERROR_ARGUMENT, "need room for 36");
    expect(sumac_problem_nodes(problem, "w", NULL, NULL, NULL), SUMAC_ERROR_INPUT,
           "unknown field 'w'; the form has 'u', 'p', 'q'");
}

static void check_orders(sumac_mesh *mesh)
{
    sumac_problem *const problem = make_problem(mesh, form, "");
    expect(sumac_problem_set_order(problem, 1), SUMAC_ERROR_INPUT,
           "field 'p': a field of order 0 must be discontinuous");
    expect(sumac_problem_set_order(problem, 5), SUMAC_ERROR_UNSUPPORTED, "from 0 to 4, not 5");
    check_queries(problem);
    require(sumac_problem_set_order(problem, 4));
    tap_ok(field_is(problem, 1, "p", (int64_t[]){1, 3, 0, 162, 49}) &&
               field_is(problem, 2, "q", (int64_t[]){4, 1, 1, 162 + 49, Q_NODES}),
           "a relative order follows the problem's, and an absolute one stays");
    require(give(problem, "k=2"));
    expect(sumac_problem_set_order(problem, 3), SUMAC_ERROR_INPUT, "call this before giving");
    expect(sumac_problem_set_axisymmetric(problem, 1), SUMAC_ERROR_INPUT, "_axisymmetric: call");
    tap_ok(sumac_problem_set_order(problem, 4) == SUMAC_OK, "the same order is no change");
    sumac_problem_destroy(problem);
}

typedef double unknown_value(const char *field, int32_t component, const double x[3]);

/* `expected` gives NaN for an unknown that `only_fixed` requires to be free. */
static bool has_values(const sumac_problem *problem, const double *values, bool only_fixed,
                       unknown_value *expected)
{
    bool holds = true;
    for (int64_t unknown = 0; unknown < sumac_problem_unknown_count(problem); unknown++) {
        const char *field = NULL;
        const double *x = NULL;
        int64_t node = 0;
        int32_t component = 0, is_fixed = 0;
        require(sumac_problem_unknown(problem, unknown, &field, &node, &component, &is_fixed));
        require(sumac_problem_nodes(problem, field, NULL, NULL, &x));
        const double value = expected(field, component, x + 3 * node);
        holds &= only_fixed && !is_fixed ? isnan(value) : values[unknown] == value;
    }
    return holds;
}

static double prescribed(const char *field, int32_t component, const double x[3])
{
    if (*field == 'u')
        return component == 1 && x[0] == 1 ? x[1] : NAN;
    if (*field == 'p')
        return x[0] == 0 && x[1] == 0 ? 7 : NAN;
    return component == 3 && x[1] == 0 ? 2 * x[0] : component == 2 && x[0] == 0.5 ? 5 : NAN;
}

static double state(const char *field, int32_t component, const double x[3])
{
    return *field == 'q' ? (component == 1 ? x[1] : component + 1) : *field == 'p' ? x[0] : 0;
}

static double rate(const char *field, int32_t component, const double x[3])
{
    return *field == 'u' ? x[1 - component] : 0;
}

static double second_rate(const char *field, int32_t component, const double x[3])
{
    return *field == 'u' && component == 1 ? x[0] * x[1] : 0;
}

static void check_data(sumac_mesh *mesh)
{
    static const char *const refused[][2] = {
        {"fix q[4]=0@xmin", "the field's components are q[0] to q[3]"},
        {"fix p.x=0@xmin", "no 'p.x': the field is a scalar"},
        {"fix q=[1, 2]@xmin", "a vector of 4"},
        {"fix dt(u)=0@xmin", "'dt(u)' is a rate"},
        {"fix p=k@xmin", "in 'k', column 1"},
        {"state p=2*t", "in '2*t', column 3"},
        {"state dt(dt(dt(u)))=0", "two derivatives in time at most"},
        {"state dt()=0", "unknown field ''"},
        {"state dt(u=0", "unknown field 'dt(u'"},
        {"state u=[1/(x-0.25), 0]", "is not finite at node 10 (0.25, 0, 0)"},
    };
    sumac_problem *const problem = make_problem(mesh, form, "k=1+t; state dt(u)=[y, x]");
    tap_ok(problem->state && !problem->rates[1], "a rate brings a state with it");
    require(give(problem, "fix u.y=y@xmax; fix q[3]=2*x@ymin; fix q.2=5@x==0.5"));
    require(sumac_problem_fix_nodes(problem, "p", (int64_t[]){0}, 1, (double[]){7}, 1));
    require(give(problem, "state q=[1, 2, 3, 4]; state p=x; state q.1=y; state dt(dt(u.y))=x*y"));
    for (size_t k = 0; k < SMC_LENGTH(refused); k++)
        expect(give(problem, refused[k][0]), SUMAC_ERROR_INPUT, refused[k][1]);
    expect(sumac_problem_fix_nodes(problem, "p", (int64_t[]){P_NODES}, 1, (double[]){7}, 1),
           SUMAC_ERROR_INPUT, "since there are 9");
    double values[4 * Q_NODES] = {[4 * Q_NODES - 1] = NAN};
    expect(sumac_problem_set_state_values(problem, "dt(u)", values, 18), SUMAC_ERROR_INPUT,
           "'dt(u)' needs 50 values, 2 at each node");
    expect(sumac_problem_set_state_values(problem, "q", values, SMC_LENGTH(values)),
           SUMAC_ERROR_INPUT, "'q' is not finite at node 25");
    tap_ok(has_values(problem, problem->prescribed, true, prescribed), "each field has its fixes");
    tap_ok(has_values(problem, problem->state, false, state), "a state leaves the rest alone");
    tap_ok(has_values(problem, problem->rates[0], false, rate) &&
               has_values(problem, problem->rates[1], false, second_rate),
           "rates have arrays of their own");
    sumac_problem_destroy(problem);
}

static void cross_axis(double position[3])
{
    position[0] -= 0.25;
}

static void check_axisymmetry(sumac_mesh *mesh)
{
    sumac_problem *problem =
        make_problem(mesh, "axisymmetric\nfield u : scalar\nresidual u * test(u)\n", "");
    expect(sumac_problem_set_axisymmetric(problem, 0), SUMAC_ERROR_INPUT, "cannot undo");
    sumac_problem_destroy(problem);

    sumac_mesh *const across =
        edited(plain_box(SUMAC_CELL_TRI3, 1), (mesh_edit){.move = cross_axis});
    problem = make_problem(across, "poisson", "");
    expect(sumac_problem_set_axisymmetric(problem, 1), SUMAC_ERROR_INPUT, "node 1 has x = -0.25");
    tap_ok(!problem->frame.is_axisymmetric, "and the problem stays plane");
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(across);
}

int main(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_QUAD4, 2);
    check_orders(mesh);
    check_data(mesh);
    check_axisymmetry(mesh);
    sumac_problem *const constant =
        make_problem(mesh, "field c : scalar order 0 discontinuous\nresidual c * test(c)\n", "");
    expect(give(constant, "fix c=0@xmin"), SUMAC_ERROR_INPUT, "they lie at the cells' centres");
    sumac_problem_destroy(constant);
    sumac_mesh_destroy(mesh);
    return finish();
}
