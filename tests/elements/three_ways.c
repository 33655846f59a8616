/* One problem, by a form, by element code and by stored values. The recorded checksums hold every
 * device to the same bits; a failure prints what it found. */
#include "elements/fixture.h"

#include <inttypes.h>
#include <math.h>

#include "elements/tetrahedron.cl"

enum { NODES = 4, PAIRS = NODES * NODES };

static const uint64_t form_checksum = UINT64_C(0x549ee5bf0e4d18d4);
static const uint64_t element_checksum = UINT64_C(0x90361a9dfa10a59a);

static const double source = 2.5;

typedef struct model {
    sumac_mesh *mesh;
    int64_t cells, nodes, *cell_nodes;
    double *conductivities;
    sumac_connectivity *connectivity;
} model;

static host_system by_form(const model *given, const char *options)
{
    sumac_mesh *mesh = NULL;
    require(sumac_mesh_create(test_context(), 3, given->nodes, sumac_mesh_coordinates(given->mesh),
                              SUMAC_CELL_TET4, given->cells, given->cell_nodes, &mesh));
    sumac_problem *const problem = make_problem(mesh, "poisson", "");
    require(sumac_problem_set_values(problem, "k", SUMAC_AT_CELLS, given->conductivities,
                                     given->cells, NULL));
    require(sumac_problem_set_values(problem, "f", SUMAC_UNIFORM, &source, 1, NULL));
    const host_system system = assemble_problem(problem, options);
    sumac_problem_destroy(problem);
    sumac_mesh_destroy(mesh);
    return system;
}

static host_system by_element_code(const model *given, const char *options)
{
    char *const function = read_source_file("tests/elements/tetrahedron.cl");
    sumac_code *const code =
        make_code("poisson", "double corners[4][3];\n"
                             "for (int n = 0; n < 12; n++)\n"
                             "    corners[n / 3][n % 3] = x(nodes(cell, n / 3), n % 3);\n"
                             "tetrahedron(corners, k(cell, 0), f, K, F);\n");
    require(sumac_code_add_definitions(code, "tetrahedron.cl", function));
    give_array(code, "x", SUMAC_FLOAT64, given->nodes, 3, sumac_mesh_coordinates(given->mesh));
    give_array(code, "nodes", SUMAC_INT64, given->cells, NODES, given->cell_nodes);
    give_array(code, "k", SUMAC_FLOAT64, given->cells, 1, given->conductivities);
    require(sumac_code_set_real(code, "f", source));
    sumac_plan *plan = NULL;
    require(try_element_plan(given->connectivity, &code, 1, options, &plan));
    const host_system system = assemble_plan(plan);
    sumac_plan_destroy(plan);
    sumac_code_destroy(code);
    free(function);
    return system;
}

static host_system by_stored_values(const model *given, const char *options)
{
    const double *const coordinates = sumac_mesh_coordinates(given->mesh);
    double *const matrices = allocate((size_t)given->cells * PAIRS, sizeof *matrices);
    double *const vectors = allocate((size_t)given->cells * NODES, sizeof *vectors);
    for (int64_t cell = 0; cell < given->cells; cell++) {
        double corners[NODES][3];
        for (int n = 0; n < NODES * 3; n++)
            corners[n / 3][n % 3] =
                coordinates[3 * given->cell_nodes[cell * NODES + n / 3] + n % 3];
        tetrahedron(corners, given->conductivities[cell], source, matrices + cell * PAIRS,
                    vectors + cell * NODES);
    }
    sumac_options *const parsed = parse_options(options);
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    require(sumac_plan_create_sum(given->connectivity, parsed, &plan));
    require(sumac_plan_create_matrix(plan, &matrix));
    require(sumac_plan_create_vector(plan, &vector));
    require(sumac_plan_sum_matrix(plan, matrices, given->cells * PAIRS, SUMAC_REPLACE, matrix));
    require(sumac_plan_sum_vector(plan, vectors, given->cells * NODES, SUMAC_REPLACE, vector));
    const host_system system = copy_system(matrix, vector);
    sumac_vector_destroy(vector);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_options_destroy(parsed);
    free(matrices);
    free(vectors);
    return system;
}

static void check(const model *given, const char *options)
{
    host_system form = by_form(given, options), element = by_element_code(given, options);
    host_system stored = by_stored_values(given, options);
    tap_near(system_error(&element, &form), 0, 1e-14, "%s: element code gives the form's system",
             options);
    tap_ok(same_bits(&stored, &element), "%s: the same arithmetic on the host gives its bits",
           options);
    tap_ok(form.checksum == form_checksum && element.checksum == element_checksum &&
               stored.checksum == element_checksum,
           "%s: %016" PRIx64 ", %016" PRIx64 " and %016" PRIx64 " are the recorded checksums",
           options, form.checksum, element.checksum, stored.checksum);
    release_system(&form);
    release_system(&element);
    release_system(&stored);
}

int main(void)
{
    model given = {
        .mesh = edited(distorted_box(SUMAC_CELL_TET4, 12), (mesh_edit){.scatters_cells = true})};
    given.cells = sumac_mesh_cell_count(given.mesh);
    given.nodes = sumac_mesh_node_count(given.mesh);
    given.cell_nodes = cell_nodes_of(given.mesh, SUMAC_CELL_TET4);
    given.connectivity = connectivity_of(given.mesh, SUMAC_CELL_TET4, 1);
    given.conductivities = allocate((size_t)given.cells, sizeof *given.conductivities);
    for (int64_t cell = 0; cell < given.cells; cell++)
        given.conductivities[cell] = 1 + (double)(cell % 29) / 7;

    static const char *const schedules[] = {"strategy=tiled", "strategy=rank", "strategy=globalnz",
                                            "shape=gpu numbering=sumac"};
    for (size_t k = 0; k < (tap_is_full() ? SMC_LENGTH(schedules) : 1); k++)
        check(&given, schedules[k]);
    sumac_connectivity_destroy(given.connectivity);
    sumac_mesh_destroy(given.mesh);
    free(given.cell_nodes);
    free(given.conductivities);
    return finish();
}
