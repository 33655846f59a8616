/* Parameters by group, by condition and at the nodes, against linear triangles on the host. */
#include "assemble/meshes.h"

#include <math.h>

enum { DIVISIONS = 6, NODES = (DIVISIONS + 1) * (DIVISIONS + 1) };

/* Poisson's data on a cell or an edge. The source and the ambient value are linear there. */
typedef struct local_data {
    double k, f[3], flux, h, ambient[2];
} local_data;

/* Gives the data round a centre, for the vertices at `p`. */
typedef local_data data_rule(const double centre[2], const double *const p[3]);

typedef struct dense_system {
    double matrix[NODES][NODES], vector[NODES];
} dense_system;

static void disturb_interior(double p[3])
{
    const double bubble = p[0] * (1 - p[0]) * p[1] * (1 - p[1]);
    p[0] += 0.7 * bubble;
    p[1] -= 0.9 * bubble;
}

static void add_edge(const sumac_mesh *mesh, data_rule *rule, const uint32_t nodes[2],
                     dense_system *sum)
{
    const double *const a = mesh->coordinates + 3 * nodes[0];
    const double *const b = mesh->coordinates + 3 * nodes[1];
    const double centre[2] = {(a[0] + b[0]) / 2, (a[1] + b[1]) / 2};
    if (centre[0] != 0 && centre[0] != 1 && centre[1] != 0 && centre[1] != 1)
        return;
    const local_data data = rule(centre, (const double *[]){a, b, b});
    const double length = hypot(a[0] - b[0], a[1] - b[1]);
    for (size_t i = 0; i < 2; i++)
        for (size_t j = 0; j < 2; j++) {
            const double mass = length * (i == j ? 2 : 1) / 6;
            sum->matrix[nodes[i]][nodes[j]] += data.h * mass;
            sum->vector[nodes[i]] += (data.flux + data.h * data.ambient[j]) * mass;
        }
}

static void add_triangle(const sumac_mesh *mesh, data_rule *rule, const uint32_t nodes[3],
                         dense_system *sum)
{
    const double *p[3];
    double centre[2] = {0}, edges[3][2];
    for (size_t i = 0; i < 3; i++)
        p[i] = mesh->coordinates + 3 * nodes[i];
    for (size_t i = 0; i < 3; i++)
        for (size_t axis = 0; axis < 2; axis++) {
            centre[axis] += p[i][axis] / 3;
            edges[i][axis] = p[(i + 1) % 3][axis] - p[(i + 2) % 3][axis];
        }
    const local_data data = rule(centre, p);
    const double area = fabs(edges[0][0] * edges[1][1] - edges[0][1] * edges[1][0]) / 2;
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) {
            const double product = edges[i][0] * edges[j][0] + edges[i][1] * edges[j][1];
            sum->matrix[nodes[i]][nodes[j]] += data.k * product / (4 * area);
            sum->vector[nodes[i]] += data.f[j] * area * (i == j ? 2 : 1) / 12;
        }
        add_edge(mesh, rule, (uint32_t[]){nodes[i], nodes[(i + 1) % 3]}, sum);
    }
}

/* Destroys the problem. */
static void check(const char *name, const sumac_mesh *mesh, sumac_problem *problem, data_rule *rule)
{
    dense_system expected = {0};
    for (size_t cell = 0; cell < mesh->cell_count; cell++)
        add_triangle(mesh, rule, mesh->blocks[SUMAC_CELL_TRI3].nodes + 3 * cell, &expected);
    host_system system = assemble_problem(problem, "");
    double errors[NODES + 1];
    for (size_t row = 0; row < NODES; row++) {
        double values[NODES];
        for (size_t column = 0; column < NODES; column++)
            values[column] = entry_of(&system, row, column);
        errors[row] = relative_error(values, expected.matrix[row], NODES);
    }
    errors[NODES] = relative_error(system.vector, expected.vector, NODES);
    tap_near(largest_of(errors, NODES + 1), 0, 1e-13, "%s", name);
    release_system(&system);
    sumac_problem_destroy(problem);
}

static const char constants[] = "k=9@x>0.5; k=2; k=3@x<0.45; k=5@y<0.3; f=7@body; f=-1@x+y>1.2;"
                                "flux=4@xmin; flux=6@boundary; flux=8@y>1-1e-9;"
                                "h=2@xmax; h=3@x<0.5 and y<1e-9; ambient=5";

static local_data constants_rule(const double c[2], const double *const p[3])
{
    (void)p;
    const double f = c[0] + c[1] > 1.2 ? -1 : 7;
    return (local_data){.k = c[1] < 0.3    ? 5
                             : c[0] < 0.45 ? 3
                                           : 2,
                        .f = {f, f, f},
                        .flux = c[1] == 1 ? 8 : 6,
                        .h = c[0] == 1                 ? 2
                             : c[0] < 0.5 && c[1] == 0 ? 3
                                                       : 0,
                        .ambient = {5, 5}};
}

static const char expressions[] = "k=1+x; k=4@x>0.45; k=2+3*y@y>0.6; f=x-2*y@x<0.7; f=3@y<0.2;"
                                  "h=2@ymin; ambient=1+x; ambient=7@x>0.5";

static local_data expressions_rule(const double c[2], const double *const p[3])
{
    local_data data = {.k = c[1] > 0.6    ? 2 + 3 * c[1]
                            : c[0] > 0.45 ? 4
                                          : 1 + c[0],
                       .h = c[1] == 0 ? 2 : 0};
    for (size_t a = 0; a < 3; a++)
        data.f[a] = c[1] < 0.2 ? 3 : c[0] < 0.7 ? p[a][0] - 2 * p[a][1] : 0;
    for (size_t a = 0; a < 2; a++)
        data.ambient[a] = c[0] > 0.5 ? 7 : 1 + p[a][0];
    return data;
}

static double rough(const double p[3])
{
    return 2 + sin(40 * p[0] + 17 * p[1]);
}

static void rough_field(const double p[3], double values[3])
{
    values[0] = rough(p);
}

static void wavy_field(const double p[3], double values[3])
{
    values[0] = cos(9 * p[0]);
}

static sumac_problem *nodal_problem(sumac_mesh *mesh)
{
    sumac_problem *const problem = make_problem(mesh, "poisson", "k=6; h=2");
    double *const first = interpolate(mesh, 1, rough_field);
    double *const second = interpolate(mesh, 1, wavy_field);
    require(sumac_problem_set_values(problem, "f", SUMAC_AT_NODES, first, NODES, "x<0.3"));
    require(sumac_problem_set_values(problem, "f", SUMAC_AT_NODES, second, NODES, NULL));
    require(sumac_problem_set_values(problem, "k", SUMAC_AT_NODES, first, NODES, "x<0.7"));
    require(sumac_problem_set_values(problem, "f", SUMAC_AT_NODES, first, NODES, "y>0.6"));
    require(sumac_problem_set_values(problem, "ambient", SUMAC_AT_NODES, second, NODES, "ymax"));
    require(give(problem, "k=y+1@y<0.2"));
    free(first);
    free(second);
    return problem;
}

static local_data nodal_rule(const double c[2], const double *const p[3])
{
    const double mean = (rough(p[0]) + rough(p[1]) + rough(p[2])) / 3;
    local_data data = {.k = c[1] < 0.2 ? c[1] + 1 : c[0] < 0.7 ? mean : 6, .h = 2};
    for (size_t a = 0; a < 3; a++)
        data.f[a] = c[1] > 0.6 ? rough(p[a]) : cos(9 * p[a][0]);
    for (size_t a = 0; a < 2; a++)
        data.ambient[a] = c[1] == 1 ? cos(9 * p[a][0]) : 0;
    return data;
}

static void check_same(const char *name, host_system system, host_system expected)
{
    tap_near(system_error(&system, &expected), 0, 1e-13, "%s", name);
    release_system(&system);
    release_system(&expected);
}

/* Plane stress is plane strain with E (1 + 2 nu) / (1 + nu)^2 and nu / (1 + nu). */
static void check_plane_stress(sumac_mesh *mesh)
{
    check_same("plane stress is plane strain with other constants",
               assemble(mesh, "plane-stress",
                        "E=5; nu=0.3; thickness=2; force=[1, 2]; pressure=3@xmax", ""),
               assemble(mesh, "elasticity",
                        "E=2*5*1.6/1.3^2; nu=0.3/1.3; force=[2, 4]; pressure=6@xmax", ""));
}

static void position_field(const double p[3], double values[3])
{
    values[0] = p[1];
    values[1] = 1 - 2 * p[0];
}

static void check_nodal_vector(sumac_mesh *mesh)
{
    sumac_problem *const problem = make_problem(mesh, "elasticity", "E=5; nu=0.3");
    double *const values = interpolate(mesh, 2, position_field);
    require(sumac_problem_set_values(problem, "force", SUMAC_AT_NODES, values, 2 * NODES, NULL));
    check_same("a vector at the nodes is given by node, then by component",
               assemble_problem(problem, ""),
               assemble(mesh, "elasticity", "E=5; nu=0.3; force=[y, 1-2*x]", ""));
    free(values);
    sumac_problem_destroy(problem);
}

static void raise_plane(double p[3])
{
    p[2] = 3;
}

static void check_raised_plane(sumac_mesh *mesh)
{
    sumac_mesh *const raised = edited(smc_mesh_retain(mesh), (mesh_edit){.move = raise_plane});
    check_same("z is the height of a plane mesh", assemble(raised, "mass", "rho=z+x", ""),
               assemble(mesh, "mass", "rho=3+x", ""));
    sumac_mesh_destroy(raised);
}

int main(void)
{
    const mesh_edit edit = {.move = disturb_interior, .reverses_every = 3, .scatters_cells = true};
    sumac_mesh *const mesh = edited(plain_box(SUMAC_CELL_TRI3, DIVISIONS), edit);
    check("constants by group and by condition, where the last wins", mesh,
          make_problem(mesh, "poisson", constants), constants_rule);
    check("values at the nodes, by group", mesh, nodal_problem(mesh), nodal_rule);
    if (tap_is_full()) {
        check("expressions among constants", mesh, make_problem(mesh, "poisson", expressions),
              expressions_rule);
        check_plane_stress(mesh);
        check_nodal_vector(mesh);
        check_raised_plane(mesh);
    }
    sumac_mesh_destroy(mesh);
    return finish();
}
