#include "assemble/oracle.h"

#include "assemble/meshes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MESH, PHYSICS, RULE, K, RHO, E, NU, CELLS, DOFS, NNZ, TRACE, NORM, ENERGY, RTOL, COLUMNS };

static void probe_field(const double p[3], double u[3])
{
    const double x = p[0], y = p[1], z = p[2];
    u[0] = 1 + x - 2 * y + 0.5 * z + x * y + 0.3 * x * x * x - y * z * z;
    u[1] = 0.5 - x + y * y + x * x * y - 0.7 * x * z;
    u[2] = z - 0.4 * x * y + y * y * z + 0.2 * x * x;
}

/* The default degree is exact on affine cells, and is covered by a converged row's tolerance. */
static const char *options_for(const char *rule)
{
    if (strcmp(rule, "exact") == 0 || strcmp(rule, "converged") == 0)
        return "";
    if (strcmp(rule, "gauss4") == 0)
        return "quadrature=6";
    return strcmp(rule, "gauss3") == 0 ? "quadrature=4" : "quadrature=2";
}

static bool agrees(const char *name, double value, const char *column, double tolerance)
{
    const double expected = strtod(column, NULL);
    if (fabs(value - expected) <= tolerance * fabs(expected))
        return true;
    tap_note("%s is %.15g, not %s within %g", name, value, column, tolerance);
    return false;
}

/* Destroys the mesh. */
static sumac_mesh *vertices_of(sumac_mesh *mesh, sumac_cell_type linear)
{
    smc_mesh_builder *const builder = start_mesh();
    const sumac_cell_type type = smc_mesh_element_type(mesh, mesh->dimension, 0);
    for (size_t node = 0; node < mesh->node_count; node++)
        require(smc_mesh_builder_add_node(builder, mesh->node_numbers[node],
                                          mesh->coordinates + 3 * node));
    for (size_t cell = 0; cell < mesh->cell_count; cell++) {
        const uint32_t *const nodes =
            mesh->blocks[type].nodes + cell * smc_cell_of(type)->node_count;
        int64_t vertices[SMC_MAX_CELL_VERTICES];
        for (uint32_t v = 0; v < smc_cell_of(linear)->node_count; v++)
            vertices[v] = mesh->node_numbers[nodes[v]];
        require(
            smc_mesh_builder_add_element(builder, linear, (int64_t)cell + 1, vertices, NULL, 0));
    }
    sumac_mesh_destroy(mesh);
    return finish_mesh(builder);
}

static double probe_energy(const sumac_problem *problem, const host_system *system)
{
    int64_t count = 0;
    const double *positions = NULL;
    require(sumac_problem_nodes(problem, "u", &count, NULL, &positions));
    const size_t components = system->rows / (size_t)count;
    double *const u = allocate(system->rows, sizeof *u);
    for (size_t node = 0; node < (size_t)count; node++) {
        double values[3];
        probe_field(positions + 3 * node, values);
        memcpy(u + node * components, values, components * sizeof *u);
    }
    const double energy = energy_of(system, u);
    free(u);
    return energy;
}

/* `linear` is SUMAC_CELL_POINT to take the mesh as it is. */
static void check_row(char *const *row, const char *options, double tolerance,
                      sumac_cell_type linear)
{
    char data[128];
    if (strcmp(row[PHYSICS], "poisson") == 0)
        (void)snprintf(data, sizeof data, "k=%s", row[K]);
    else if (strcmp(row[PHYSICS], "mass") == 0)
        (void)snprintf(data, sizeof data, "rho=%s", row[RHO]);
    else
        (void)snprintf(data, sizeof data, "E=%s; nu=%s", row[E], row[NU]);
    const bool is_raised = linear != SUMAC_CELL_POINT;
    sumac_mesh *const read = oracle_mesh(row[MESH]);
    sumac_mesh *const mesh = is_raised ? vertices_of(read, linear) : read;
    sumac_problem *const problem = make_problem(mesh, row[PHYSICS], "");
    if (is_raised)
        require(sumac_problem_set_order(problem, 2));
    require(give(problem, data));
    host_system system = assemble_problem(problem, options);

    bool passed = agrees("elements", (double)sumac_mesh_cell_count(mesh), row[CELLS], 0);
    passed &= agrees("dofs", (double)system.rows, row[DOFS], 0);
    passed &= agrees("nnz", (double)system.entries, row[NNZ], 0);
    passed &= agrees("trace", system.trace, row[TRACE], tolerance);
    passed &= agrees("frobenius", system.frobenius, row[NORM], tolerance);
    passed &= agrees("energy", probe_energy(problem, &system), row[ENERGY], tolerance);
    tap_ok(passed, "%s %s %s to %g %s", row[MESH], row[PHYSICS], row[RULE], tolerance, options);
    release_system(&system);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

/* `listed` and `options` may be NULL, for all rows and for each row's own rule and tolerance. */
static void check_rows(const char *prefix, const char *listed, const char *options,
                       sumac_cell_type linear)
{
    char *const table = read_source_file("tests/oracle/expected.tsv");
    int count = 0;
    for (char *rest = table; rest;) {
        char *row[COLUMNS], name[128];
        if (!next_row(&rest, row, COLUMNS) || strncmp(row[MESH], prefix, strlen(prefix)) != 0)
            continue;
        row[MESH][strcspn(row[MESH], ".")] = '\0';
        (void)snprintf(name, sizeof name, "%s %s %s", row[MESH], row[PHYSICS], row[RULE]);
        if (listed && !strstr(listed, name))
            continue;
        check_row(row, options ? options : options_for(row[RULE]),
                  options ? 1e-9 : strtod(row[RTOL], NULL), linear);
        count++;
    }
    if (count == 0)
        tap_ok(false, "the oracle has rows for %s", prefix);
    free(table);
}

void check_oracle_rows(const char *prefix, const char *quick)
{
    check_rows(prefix, tap_is_full() ? NULL : quick, NULL, SUMAC_CELL_POINT);
}

void check_converged_row(const char *mesh, const char *physics, const char *options)
{
    char name[128];
    (void)snprintf(name, sizeof name, "%s %s converged", mesh, physics);
    check_rows(mesh, name, options, SUMAC_CELL_POINT);
}

void check_raised_rows(const char *mesh, sumac_cell_type linear)
{
    check_rows(mesh, NULL, NULL, linear);
}
