/* States and prescribed values, against the free system at rest. */
#include "assemble/meshes.h"

#include <math.h>

#define STATE "state u=[x*y, 1-x, 0.5*y]"
#define CONSTRAINTS                                                                                \
    "fix u=[1, 2, 3]@xmin; fix u.y=x+z@ymax; fix u.z=0@z<0.2; fix u=[y, 0, -z]@x<0.2 and z>0.8"

static void state_field(const double p[3], double u[3])
{
    u[0] = p[0] * p[1];
    u[1] = 1 - p[0];
    u[2] = 0.5 * p[1];
}

/* NaN where an unknown is free. */
static void prescribed_field(const double p[3], double g[3])
{
    for (int k = 0; k < 3; k++)
        g[k] = p[0] == 0 ? (double)(k + 1) : NAN;
    if (p[1] == 1)
        g[1] = p[0] + p[2];
    if (p[2] < 0.2)
        g[2] = 0;
    if (p[0] < 0.2 && p[2] > 0.8) {
        g[0] = p[1];
        g[1] = 0;
        g[2] = -p[2];
    }
}

static void move_to_state(host_system *system, const double *u)
{
    double *const product = multiply(system, u);
    for (size_t row = 0; row < system->rows; row++)
        system->vector[row] -= product[row];
    free(product);
}

static void eliminate(host_system *system, const double *g, const double *u)
{
    for (size_t row = 0; row < system->rows; row++) {
        for (int64_t k = system->row_starts[row]; k < system->row_starts[row + 1]; k++) {
            const size_t column = (size_t)system->columns[k];
            if (!isnan(g[column]))
                system->vector[row] -= system->matrix[k] * (g[column] - u[column]);
            if (!isnan(g[row]) || !isnan(g[column]))
                system->matrix[k] = row == column;
        }
        if (!isnan(g[row]))
            system->vector[row] = g[row] - u[row];
    }
}

static bool lists_prescribed(const sumac_problem *problem, const host_system *system,
                             const double *g, const double *u)
{
    for (int64_t row = 0; row < (int64_t)system->rows; row++) {
        int64_t node = 0;
        int32_t component = 0, is_fixed = 0;
        require(sumac_problem_unknown(problem, row, NULL, &node, &component, &is_fixed));
        if (3 * node + component != row || !is_fixed != !!isnan(g[row]) ||
            (is_fixed && system->vector[row] != g[row] - u[row]))
            return false;
    }
    return true;
}

static void check_elimination(const char *name, sumac_cell_type type, const char *form,
                              const char *data, const char *options)
{
    sumac_mesh *const mesh = edited(plain_box(type, 3), (mesh_edit){.scatters_cells = true});
    sumac_problem *const problem = make_problem(mesh, form, data);
    double *const u = interpolate(mesh, 3, state_field);
    double *const g = interpolate(mesh, 3, prescribed_field);
    host_system expected = assemble_problem(problem, options);

    require(give(problem, "state u=[9, 9, 9];" STATE));
    host_system system = assemble_problem(problem, options);
    move_to_state(&expected, u);
    tap_near(system_error(&system, &expected), 0, 1e-13, "%s: F is -R at the state", name);
    release_system(&system);

    require(give(problem, CONSTRAINTS));
    system = assemble_problem(problem, options);
    eliminate(&expected, g, u);
    tap_ok(relative_error(system.matrix, expected.matrix, system.entries) == 0,
           "%s: prescribed rows and columns are the identity's, and the rest is unchanged", name);
    tap_near(relative_error(system.vector, expected.vector, system.rows), 0, 1e-13,
             "%s: the eliminated columns move to F", name);
    tap_ok(lists_prescribed(problem, &system, g, u), "%s: prescribed rows have g - u", name);
    release_system(&system);
    release_system(&expected);
    free(u);
    free(g);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void check_all_prescribed(const char *options)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 2);
    host_system system = assemble(mesh, "poisson", "fix u=2", options);
    tap_ok(system.trace == 9 && system.frobenius == 3 && sum_of(system.vector, system.rows) == 18,
           "%s: every unknown may be prescribed", options);
    release_system(&system);
    sumac_mesh_destroy(mesh);
}

/* Its matrix is not symmetric, and has a part on the boundary that the constraints reach. */
static const char spring_form[] =
    "field u : vector\n"
    "param spring = 0, load : vector = 0\n"
    "v = test(u)\n"
    "residual inner(grad(u), grad(v)) + dot(grad(u) * [1, 2, 3] + cross([3, 1, 2], u) - load, v)\n"
    "residual boundary spring * dot(u, normal) * v.x\n";

int main(void)
{
    static const char elastic_data[] = "E=5; nu=0.3; force=[1, 2, 3]@y<0.5";
    check_elimination("tet4", SUMAC_CELL_TET4, "elasticity", elastic_data, "");
    check_all_prescribed("strategy=rank");
    check_all_prescribed("strategy=rank packing=lpt");
    if (!tap_is_full())
        return finish();
    check_all_prescribed("strategy=tiled");
    check_elimination("tet4 in CSR", SUMAC_CELL_TET4, "elasticity", elastic_data, "layout=csr");
    check_elimination("unsymmetric hex8", SUMAC_CELL_HEX8, spring_form,
                      "spring=4@zmax; load=[x, 1, 0]", "");
    return finish();
}
