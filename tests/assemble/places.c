/* Parameters by cell and by quadrature point, against the same data given in other ways. */
#include "assemble/giving.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static int compare_numbers(const void *a, const void *b)
{
    const int64_t one = *(const int64_t *)a, other = *(const int64_t *)b;
    return (one > other) - (one < other);
}

/* Gives each cell the value that its number selects, as a constant on its own group. */
static void set_by_groups(sumac_problem *problem, const sumac_mesh *mesh, const char *parameter,
                          const double *values)
{
    int64_t *const numbers = allocate(mesh->cell_count, sizeof *numbers);
    require(sumac_mesh_copy_cell_numbers(mesh, numbers, mesh->cell_count));
    for (uint32_t cell = 0; cell < mesh->cell_count; cell++) {
        const smc_block *const block =
            &mesh->blocks[smc_mesh_element_type(mesh, mesh->dimension, cell)];
        const int64_t *const found = bsearch(&block->numbers[cell - block->first], numbers,
                                             mesh->cell_count, sizeof *numbers, compare_numbers);
        char group[32];
        (void)snprintf(group, sizeof group, "%" PRIu32 ":%" PRIu32, mesh->dimension,
                       FIRST_OWN_TAG + cell);
        require(sumac_problem_set_values(problem, parameter, SUMAC_UNIFORM,
                                         values + (found - numbers), 1, group));
    }
    free(numbers);
}

/* The bits are the same only if both apply the material after integrating. */
static void check_cells(sumac_mesh *mesh, const char *name, const char *options)
{
    static const char *const form = "field u : scalar\nparam k\n"
                                    "residual k / (1 + k) * dot(grad(u), grad(test(u)))\n"
                                    "residual boundary -k * test(u)\n";
    mesh = with_shuffled_numbers(edited(mesh, (mesh_edit){.groups_each_element = true}));
    double *const values = make_numbers(mesh->cell_count, 1, 9, 1);
    sumac_problem *const by_cell = make_problem(mesh, form, "");
    sumac_problem *const by_group = make_problem(mesh, form, "");
    require(sumac_problem_set_values(by_cell, "k", SUMAC_AT_CELLS, values, mesh->cell_count, NULL));
    set_by_groups(by_group, mesh, "k", values);
    host_system system = assemble_problem(by_cell, options);
    host_system expected = assemble_problem(by_group, options);
    tap_ok(same_bits(&system, &expected) && largest_of(system.vector, system.rows) > 0,
           "%s %s: values by cell act as constants do, on cells and their facets", name, options);
    release_system(&system);
    release_system(&expected);
    sumac_problem_destroy(by_cell);
    sumac_problem_destroy(by_group);
    sumac_mesh_destroy(mesh);
    free(values);
}

static bool counts_agree(const sumac_plan *plan, const sumac_mesh *mesh)
{
    int64_t total = 0;
    for (sumac_cell_type type = SUMAC_CELL_POINT; type <= SMC_LAST_CELL_TYPE; type++)
        total += sumac_plan_points_per_cell(plan, type) * sumac_mesh_type_count(mesh, type);
    return total > 0 && total == sumac_plan_point_count(plan);
}

static bool arrays_agree(sumac_plan *plan, const double *positions, const double *weights,
                         int64_t axes, bool is_on_device)
{
    const int64_t count = sumac_plan_point_count(plan);
    double *const found = allocate((size_t)(count * axes), sizeof *found);
    sumac_array *const x = strided_array(found, count, axes, SUMAC_FLOAT64, is_on_device);
    sumac_array *const w = strided_array(found, count, 1, SUMAC_FLOAT64, is_on_device);
    require(sumac_plan_points_array(plan, x, NULL));
    require(sumac_plan_points_array(plan, NULL, w));
    require(sumac_array_read(x, found, count * axes));
    bool agree = relative_error(found, positions, (size_t)(count * axes)) == 0;
    require(sumac_array_read(w, found, count));
    agree &= relative_error(found, weights, (size_t)count) == 0;
    sumac_array_destroy(x);
    sumac_array_destroy(w);
    free(found);
    return agree;
}

/* The plan is made on a mesh half the size, so that its points must follow the coordinates. */
static void halve(double p[3])
{
    for (size_t axis = 0; axis < 3; axis++)
        p[axis] /= 2;
}

static void check_points(sumac_mesh *mesh, const char *name, const char *options)
{
    const size_t axes = mesh->space_dimension;
    double *const coordinates = coordinates_of(mesh);
    host_system expected = assemble(mesh, "poisson", "k=2+x*y; f=1+y", options);
    host_system mass = assemble(mesh, "mass", "", options);
    mesh = with_shuffled_numbers(edited(mesh, (mesh_edit){.move = halve}));
    sumac_problem *const problem = make_problem(mesh, "poisson", "");
    require(sumac_problem_declare(problem, "k", SUMAC_AT_POINTS, NULL));
    require(sumac_problem_declare(problem, "f", SUMAC_AT_POINTS, NULL));
    sumac_plan *const plan = make_plan(problem, options);
    require(sumac_plan_set_coordinates(plan, coordinates, (int64_t)(mesh->node_count * axes)));

    const size_t count = (size_t)sumac_plan_point_count(plan);
    double *const x = allocate(count * axes, sizeof *x), *const w = allocate(count, sizeof *w);
    double *const k = allocate(count, sizeof *k), *const f = allocate(count, sizeof *f);
    require(sumac_plan_points(plan, x, (int64_t)(count * axes), w, (int64_t)count));
    for (size_t q = 0; q < count; q++) {
        k[q] = 2 + x[q * axes] * x[q * axes + 1];
        f[q] = 1 + x[q * axes + 1];
    }
    require(sumac_plan_set_parameter(plan, "k", k, (int64_t)count, NULL));
    require(give_plan(plan, "f", NULL, f, (int64_t)count, 1, BY_DEVICE_ARRAY, SUMAC_FLOAT64));
    host_system system = assemble_plan(plan);
    tap_near(system_error(&system, &expected), 0, 1e-13,
             "%s %s: values at the points act as the expression does", name, options);
    tap_near(sum_of(w, count) / sum_of(mass.matrix, mass.entries), 1, 1e-13,
             "the weights sum to the measure");
    tap_ok(counts_agree(plan, mesh), "the counts by type add up");
    tap_ok(arrays_agree(plan, x, w, (int64_t)axes, true) &&
               arrays_agree(plan, x, w, (int64_t)axes, false),
           "arrays on the device and the host get the same points");
    free(x);
    free(w);
    free(k);
    free(f);
    free(coordinates);
    release_system(&system);
    release_system(&expected);
    release_system(&mass);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static int32_t points_of(sumac_mesh *mesh, const char *data)
{
    sumac_problem *const problem = make_problem(mesh, "poisson", data);
    require(sumac_problem_declare(problem, "k", SUMAC_AT_POINTS, NULL));
    sumac_plan *const plan = make_plan(problem, "");
    const int32_t count = sumac_plan_points_per_cell(plan, SUMAC_CELL_TRI3);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    return count;
}

static void check_rules(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 2);
    tap_ok(points_of(mesh, "") == 1 && points_of(mesh, "f=1") == 3,
           "the one rule is the highest that any term asks for");
    sumac_mesh_destroy(mesh);
}

/* Points run by cell, in the order of the cells' numbers: each cell's weights must find its area.
 */
static void check_point_order(void)
{
    static const double nodes[] = {0, 0, 1, 0, 1, 1, 0, 1, 5, 0, 0, 7};
    static const int64_t quadrilateral[] = {1, 2, 3, 4}, right[] = {2, 5, 3}, top[] = {4, 3, 6};
    smc_mesh_builder *const builder = start_mesh();
    for (int64_t k = 0; k < 6; k++)
        require(
            smc_mesh_builder_add_node(builder, k + 1, (double[3]){nodes[2 * k], nodes[2 * k + 1]}));
    require(smc_mesh_builder_add_element(builder, SUMAC_CELL_TRI3, 30, right, NULL, 0));
    require(smc_mesh_builder_add_element(builder, SUMAC_CELL_QUAD4, 20, quadrilateral, NULL, 0));
    require(smc_mesh_builder_add_element(builder, SUMAC_CELL_TRI3, 10, top, NULL, 0));
    sumac_mesh *const mesh = finish_mesh(builder);
    sumac_problem *const problem = make_problem(mesh, "mass", "");
    const double density[] = {1, 1, 1, 10, 10, 10, 10, 100, 100, 100};
    require(sumac_problem_set_values(problem, "rho", SUMAC_AT_POINTS, density, 10, NULL));
    sumac_plan *const plan = make_plan(problem, "");
    double w[10];
    require(sumac_plan_points(plan, NULL, 0, w, 10));
    tap_near(fabs(sum_of(w, 3) - 3) + fabs(sum_of(w + 3, 4) - 1) + fabs(sum_of(w + 7, 3) - 2), 0,
             1e-14, "on a mixed mesh, points follow the cells' numbers");
    host_system system = assemble_plan(plan);
    tap_near(sum_of(system.matrix, system.entries), 3 + 10 + 200, 1e-12, "and so do their values");
    release_system(&system);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

static void check_listed_nodes(void)
{
    /* A repeated node takes its last value. */
    static const int64_t nodes[] = {3, 0, 6, 3};
    static const double values[] = {9, 1, 2, 1.5};
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_QUAD4, 2);
    sumac_problem *const problem = make_problem(mesh, "poisson", "k=2+x*y; f=1+y");
    require(sumac_problem_fix_nodes(problem, "u", NULL, 0, NULL, 0));
    require(sumac_problem_fix_nodes(problem, "u", nodes, 4, values, 4));
    host_system system = assemble_problem(problem, "");
    host_system expected = assemble(mesh, "poisson", "k=2+x*y; f=1+y; fix u=1+y@xmin", "");
    tap_ok(same_bits(&system, &expected), "a list of nodes prescribes as a group does");
    release_system(&system);
    release_system(&expected);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

/* K is the sum of A[i][j] times the integral of the derivatives i of v and j of u, so that with
 * v = x and u = y it picks out the entry that a transposed array would miss. */
static void check_matrix_array(void)
{
    static const double values[] = {1, 2, 3, 4, 10, 20, 30, 40};
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TRI3, 1);
    sumac_problem *const problem = make_problem(
        mesh, "field u : scalar\nparam A : matrix\nresidual dot(grad(test(u)), A * grad(u))\n", "");
    sumac_array *array = NULL;
    require(sumac_problem_declare(problem, "A", SUMAC_AT_CELLS, NULL));
    sumac_plan *const plan = make_plan(problem, "");
    require(sumac_array_create(test_context(), "A", SUMAC_FLOAT64, 3, (int64_t[]){2, 2, 2},
                               SUMAC_COLUMN_MAJOR, &array));
    require(sumac_array_write(array, values, SMC_LENGTH(values)));
    require(sumac_plan_set_parameter_array(plan, "A", array, NULL));
    host_system system = assemble_plan(plan);
    double picked = 0;
    for (size_t row = 0; row < system.rows; row++)
        for (size_t column = 0; column < system.rows; column++)
            picked += mesh->coordinates[3 * row] * entry_of(&system, row, column) *
                      mesh->coordinates[3 * column + 1];
    tap_near(picked, (2 + 20) / 2.0, 1e-13, "a column-major array of matrices keeps their rows");
    release_system(&system);
    sumac_array_destroy(array);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

/* More values than pass from the host in one piece. A node's load is that of its two cells. */
static void check_many_cells(void)
{
    enum { CELLS = 1 << 19 };
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_LINE2, CELLS);
    sumac_problem *const problem =
        make_problem(mesh, "field u : scalar\nparam f\nresidual -f * test(u)\n", "");
    double *const values = make_numbers(CELLS, 1, 2, 1);
    double *const expected = allocate(CELLS + 1, sizeof *expected);
    require(sumac_problem_set_values(problem, "f", SUMAC_AT_CELLS, values, CELLS, NULL));
    host_system system = assemble_problem(problem, "");
    for (size_t k = 0; k < 2 * (size_t)CELLS; k++)
        expected[mesh->blocks[SUMAC_CELL_LINE2].nodes[k]] += values[k / 2] / (2 * CELLS);
    tap_near(relative_error(system.vector, expected, CELLS + 1), 0, 1e-14,
             "half a million cells each get their own value");
    release_system(&system);
    free(values);
    free(expected);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    check_cells(distorted_box(SUMAC_CELL_QUAD4, 5), "quad4", "");
    check_point_order();
    if (!tap_is_full())
        return finish();
    check_points(distorted_box(SUMAC_CELL_QUAD4, 5), "quad4", "");
    check_listed_nodes();
    check_rules();
    check_matrix_array();
    check_many_cells();
    check_cells(mixed_solid(), "mixed", "shape=gpu");
    check_cells(distorted_box(SUMAC_CELL_TRI3, 5), "tri3", "strategy=rank");
    check_points(mixed_solid(), "mixed", "quadrature=2");
    check_points(distorted_box(SUMAC_CELL_TRI3, 5), "tri3", "quadrature=1 shape=gpu");
    sumac_mesh *const solid = distorted_box(SUMAC_CELL_TET10, 2);
    check_points(boundary_of(solid), "curved surface", "quadrature=4 strategy=globalnz");
    sumac_mesh_destroy(solid);
    return finish();
}
