/* Meshes from a caller's arrays, and back to arrays. */
#include "mesh/fixture.h"

#include <math.h>
#include <string.h>

#define LIST(...) ((const int64_t[]){__VA_ARGS__})
#define ARE(values, count, ...)                                                                    \
    ((count) == SMC_LENGTH(LIST(__VA_ARGS__)) &&                                                   \
     memcmp(values, LIST(__VA_ARGS__), sizeof LIST(__VA_ARGS__)) == 0)

enum { ROOM = 16 };

static const double square[] = {0, 0, 1, 0, 1, 1, 0, 1};

static void test_one_call(void)
{
    sumac_mesh *mesh = NULL;
    int64_t nodes[6], numbers[2];
    must(sumac_mesh_create(context, 2, 4, square, SUMAC_CELL_TRI3, 2, LIST(2, 3, 0, 0, 1, 2),
                           &mesh));
    must(sumac_mesh_copy_cells(mesh, SUMAC_CELL_TRI3, 2, numbers, nodes));
    tap_ok(is_well_formed(mesh) && measure_of(mesh) == 1, "two triangles make the unit square");
    tap_ok(ARE(nodes, 6, 2, 3, 0, 0, 1, 2) && ARE(numbers, 2, 0, 1) &&
               ARE(sumac_mesh_node_numbers(mesh), 4, 0, 1, 2, 3),
           "nodes and cells keep their order");

    sumac_mesh *read = NULL;
    const char *const path = tap_scratch_path("square.msh");
    must(sumac_mesh_write(mesh, path, SUMAC_ENCODING_TEXT));
    must(sumac_mesh_read(context, path, &read));
    must(sumac_mesh_copy_cells(read, SUMAC_CELL_TRI3, 2, numbers, nodes));
    tap_ok(ARE(nodes, 6, 2, 3, 0, 0, 1, 2) && ARE(numbers, 2, 1, 2) &&
               ARE(sumac_mesh_node_numbers(read), 4, 1, 2, 3, 4),
           "a file counts them from 1");
    sumac_mesh_destroy(read);
    sumac_mesh_destroy(mesh);

    const double flat[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    must(sumac_mesh_create(context, 3, 3, flat, SUMAC_CELL_TRI3, 2, LIST(0, 1, 2, 2, 1, 0), &mesh));
    tap_ok(sumac_mesh_space_dimension(mesh) == 3, "a flat surface stays in its space");
    tap_ok(sumac_mesh_cell_count(mesh) == 2 && measure_of(mesh) == 1, "a repeated cell counts");
    sumac_mesh_destroy(mesh);
}

static void test_one_call_refusals(void)
{
    const sumac_cell_type tri = SUMAC_CELL_TRI3;
    const int64_t *const cells = LIST(0, 1, 2, 0, 2, 3);
    sumac_mesh *mesh = NULL;
    fails(sumac_mesh_create(context, 2, 4, square, tri, 1, LIST(0, 2, 3), &mesh), SUMAC_ERROR_INPUT,
          "sumac_mesh_create: node 1 is in no cell", "an unused node is refused");
    fails(sumac_mesh_create(context, 2, 4, square, tri, 2, LIST(1, 2, 3, 1, 3, 4), &mesh),
          SUMAC_ERROR_ARGUMENT, "no node 4, which the tri3 at index 1", "as is counting from 1");
    fails(sumac_mesh_create(context, 1, 2, (double[]){0, NAN}, SUMAC_CELL_LINE2, 1, cells, &mesh),
          SUMAC_ERROR_INPUT, "node 1 has a coordinate", "a NaN");
    fails(sumac_mesh_create(context, 2, 4, square, SUMAC_CELL_TET4, 1, cells, &mesh),
          SUMAC_ERROR_ARGUMENT, "space of dimension 2", "a solid in a plane");
    fails(sumac_mesh_create(context, 4, 2, square, tri, 2, cells, &mesh), SUMAC_ERROR_ARGUMENT,
          "dimension is 4", "four dimensions");
    fails(sumac_mesh_create(context, 2, 4, square, (sumac_cell_type)99, 2, cells, &mesh),
          SUMAC_ERROR_ARGUMENT, "cell type 99", "an unknown type");
    fails(sumac_mesh_create(context, 2, -4, square, tri, 2, cells, &mesh), SUMAC_ERROR_ARGUMENT,
          "is -4", "a negative count");
    fails(sumac_mesh_create(context, 2, 4, square, tri, INT64_MAX, cells, &mesh),
          SUMAC_ERROR_UNSUPPORTED, "at most", "a count that would overflow");
    fails(sumac_mesh_create(context, 2, 4, NULL, tri, 2, cells, &mesh), SUMAC_ERROR_ARGUMENT,
          "nodes is NULL", "a null array");
}

/* A box comes back from its arrays with y stretched by 1 + x^(order - 1) / 4, which only cells with
 * all their nodes in the right places follow. */
static void test_high_order(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    sumac_mesh *const box = box_mesh(type, 2, 1, 1), *mesh = NULL;
    const int64_t cells = sumac_mesh_cell_count(box), count = sumac_mesh_node_count(box);
    int64_t *nodes = NULL;
    double *positions = NULL;
    must(SMC_NEW(&context->error, nodes, (size_t)cells * cell->node_count));
    must(SMC_NEW(&context->error, positions, (size_t)count * cell->dimension));
    must(sumac_mesh_copy_cells(box, type, cells, NULL, nodes));
    for (int64_t node = 0; node < count; node++) {
        double *const position = positions + node * cell->dimension;
        memcpy(position, sumac_mesh_coordinates(box) + 3 * node, cell->dimension * sizeof(double));
        position[1] *= 1 + pow(position[0], cell->order - 1) / 4;
    }
    must(sumac_mesh_create(context, (int32_t)cell->dimension, count, positions, type, cells, nodes,
                           &mesh));
    tap_ok(is_well_formed(mesh) && fabs(measure_of(mesh) - 1 - 0.25 / cell->order) < 1e-13,
           "curved %s cells from arrays have their measure", cell->name);
    free(positions);
    free(nodes);
    sumac_mesh_destroy(mesh);
    sumac_mesh_destroy(box);
}

/*  40 - 50 - 60     A quadrilateral, numbered 7, and two triangles, 9 and 3.
 *  |    |  / |
 *  10 - 20 - 30 */
static sumac_mesh_builder *start_strip(void)
{
    sumac_mesh_builder *builder = NULL;
    must(sumac_mesh_builder_create(context, 2, 1, &builder));
    must(sumac_mesh_builder_add_nodes(builder, 3, LIST(60, 50, 40), (double[]){2, 1, 1, 1, 0, 1}));
    must(sumac_mesh_builder_add_nodes(builder, 3, LIST(10, 20, 30), (double[]){0, 0, 1, 0, 2, 0}));
    must(sumac_mesh_builder_add_cells(builder, SUMAC_CELL_TRI3, 1, LIST(9), LIST(20, 30, 60)));
    must(sumac_mesh_builder_add_cells(builder, SUMAC_CELL_QUAD4, 1, LIST(7), LIST(10, 20, 50, 40)));
    must(sumac_mesh_builder_add_cells(builder, SUMAC_CELL_TRI3, 1, LIST(3), LIST(20, 60, 50)));
    must(sumac_mesh_builder_group_cells(builder, "steel", 1, LIST(3)));
    return builder;
}

static int64_t group_nodes(const sumac_mesh *mesh, const char *group, int64_t nodes[ROOM])
{
    int64_t count = 0;
    must(sumac_mesh_copy_group_nodes(mesh, group, nodes, ROOM, &count));
    return count;
}

static void test_numbers(void)
{
    sumac_mesh_builder *const builder = start_strip();
    sumac_mesh *mesh = NULL;
    int64_t nodes[ROOM], numbers[ROOM];
    uint32_t *positions = NULL;
    must(sumac_mesh_builder_build(builder, SUMAC_UNUSED_REFUSE, &mesh));
    sumac_mesh_builder_destroy(builder);
    tap_ok(is_well_formed(mesh) && fabs(measure_of(mesh) - 2) < 1e-14 &&
               ARE(sumac_mesh_node_numbers(mesh), 6, 10, 20, 30, 40, 50, 60),
           "mixed cells on numbers with gaps");
    must(sumac_mesh_copy_cells(mesh, SUMAC_CELL_TRI3, 2, numbers, nodes));
    tap_ok(ARE(numbers, 2, 9, 3) && ARE(nodes, 6, 1, 2, 5, 1, 5, 4), "cells by type are as added");
    must(sumac_mesh_copy_cell_numbers(mesh, numbers, 3));
    must(smc_mesh_cell_positions(mesh, &positions));
    tap_ok(ARE(numbers, 3, 3, 7, 9) && positions[0] == 2 && positions[1] == 0 && positions[2] == 1,
           "values by cell go by ascending number");
    fails(sumac_mesh_copy_cell_numbers(mesh, numbers, 2), SUMAC_ERROR_ARGUMENT, "3 cells, not 2",
          "a short array of numbers is refused");
    fails(sumac_mesh_copy_cells(mesh, SUMAC_CELL_TRI3, 1, NULL, nodes), SUMAC_ERROR_ARGUMENT,
          "2 tri3 cells, not 1", "and one of cells");
    free(positions);
    sumac_mesh_destroy(mesh);
}

static void test_groups(void)
{
    sumac_mesh_builder *const builder = start_strip();
    sumac_mesh *mesh = NULL;
    int64_t nodes[ROOM], count = 0;
    must(sumac_mesh_builder_group_facets(builder, "1", SUMAC_CELL_LINE2, 1, LIST(10, 20)));
    must(sumac_mesh_builder_group_facets(builder, "1", SUMAC_CELL_LINE2, 2, LIST(30, 20, 20, 10)));
    must(sumac_mesh_builder_group_nodes(builder, "pins", 2, LIST(60, 10)));
    must(sumac_mesh_builder_group_cells(builder, "steel", 2, LIST(9, 3)));
    must(sumac_mesh_builder_group_nodes(builder, "none", 0, NULL));
    must(sumac_mesh_builder_build(builder, SUMAC_UNUSED_REFUSE, &mesh));
    sumac_mesh_builder_destroy(builder);
    tap_ok(is_well_formed(mesh) && group_of(mesh, "1:1")->count == 2 &&
               group_of(mesh, "steel")->count == 2 && group_of(mesh, "steel")->tag == 2,
           "a group gathers its calls, and has each member once");
    tap_ok(ARE(nodes, group_nodes(mesh, "1", nodes), 0, 1, 2) &&
               ARE(nodes, group_nodes(mesh, "pins", nodes), 0, 5) &&
               ARE(nodes, group_nodes(mesh, "steel", nodes), 1, 2, 4, 5) &&
               group_nodes(mesh, "none", nodes) == 0,
           "the nodes of facets, nodes, cells and nothing");
    tap_ok(ARE(nodes, group_nodes(mesh, "x>1.5", nodes), 2, 5) &&
               group_nodes(mesh, "boundary", nodes) == 6,
           "the nodes of a condition and of the boundary");
    must(sumac_mesh_copy_group_nodes(mesh, "steel", NULL, 0, &count));
    fails(sumac_mesh_copy_group_nodes(mesh, "steel", nodes, count - 1, &count),
          SUMAC_ERROR_ARGUMENT, "has 4 nodes, but there is room for 3", "a short array is refused");
    fails(sumac_mesh_copy_group_nodes(mesh, "wood", nodes, ROOM, &count), SUMAC_ERROR_INPUT,
          "unknown group 'wood'", "and an unknown group");
    sumac_mesh_destroy(mesh);
}

static void test_failures_change_nothing(void)
{
    sumac_mesh_builder *const builder = start_strip();
    const sumac_cell_type tri = SUMAC_CELL_TRI3, line = SUMAC_CELL_LINE2;
    fails(sumac_mesh_builder_add_nodes(builder, 2, LIST(5, 10), square), SUMAC_ERROR_INPUT,
          "two nodes have the number 10", "a node number is refused the second time");
    fails(sumac_mesh_builder_add_nodes(builder, 1, LIST(-1), square), SUMAC_ERROR_ARGUMENT,
          "node number -1", "as is a negative one");
    fails(sumac_mesh_builder_add_cells(builder, tri, 1, NULL, LIST(5, 10, 20)),
          SUMAC_ERROR_ARGUMENT, "no node 5", "a node of a failed call");
    fails(sumac_mesh_builder_add_cells(builder, tri, 2, LIST(1, 7), LIST(10, 20, 40, 10, 20, 50)),
          SUMAC_ERROR_INPUT, "two cells have the number 7", "a second cell of one number");
    fails(sumac_mesh_builder_add_cells(builder, tri, 1, LIST(INT64_MAX), LIST(10, 20, 40)),
          SUMAC_ERROR_ARGUMENT, "is not between 0 and", "a cell number that is too high");
    fails(sumac_mesh_builder_group_cells(builder, "wood", 2, LIST(3, 1)), SUMAC_ERROR_ARGUMENT,
          "no cell 1", "a cell of a failed call");
    fails(sumac_mesh_builder_add_cells(builder, line, 1, NULL, LIST(10, 20)), SUMAC_ERROR_ARGUMENT,
          "facets go in groups", "a facet as a cell");
    fails(sumac_mesh_builder_group_facets(builder, "wood", tri, 1, LIST(20, 30, 60)),
          SUMAC_ERROR_ARGUMENT, "no facet or edge", "a cell as a facet");
    fails(sumac_mesh_builder_group_facets(builder, "0", line, 1, LIST(10, 20)),
          SUMAC_ERROR_ARGUMENT, "a tag is a number from 1", "the tag 0");
    fails(sumac_mesh_builder_group_nodes(builder, NULL, 1, LIST(10)), SUMAC_ERROR_ARGUMENT,
          "group is NULL", "no name");

    sumac_mesh *mesh = NULL;
    must(sumac_mesh_builder_add_nodes(builder, 1, LIST(5), square));
    fails(sumac_mesh_builder_build(builder, SUMAC_UNUSED_REFUSE, &mesh), SUMAC_ERROR_INPUT,
          "node 5 is in no cell", "an unused node");
    must(sumac_mesh_builder_build(builder, SUMAC_UNUSED_DROP, &mesh));
    tap_ok(sumac_mesh_node_count(mesh) == 6 && sumac_mesh_unused_node_count(mesh) == 1 &&
               sumac_mesh_cell_count(mesh) == 3 && sumac_mesh_group_count(mesh) == 1,
           "it is dropped on request, and no failed call has left anything");
    sumac_mesh_destroy(mesh);
    sumac_mesh_builder_destroy(builder);
}

/* As a process of a parallel code may have. */
static void test_no_cells(void)
{
    sumac_mesh *mesh = NULL;
    sumac_form *form = NULL;
    sumac_problem *problem = NULL;
    sumac_plan *plan = NULL;
    sumac_matrix *matrix = NULL;
    sumac_vector *vector = NULL;
    must(sumac_mesh_create(context, 3, 0, NULL, SUMAC_CELL_TET4, 0, NULL, &mesh));
    sumac_mesh *const fine = refined(mesh, 1);
    must(sumac_mesh_copy_cell_numbers(mesh, NULL, 0));
    tap_ok(sumac_mesh_dimension(mesh) == 3 && measure_of(mesh) == 0 &&
               sumac_mesh_node_count(fine) == 0,
           "a mesh with no cells can be measured and refined");
    fails(sumac_mesh_write(mesh, tap_scratch_path("empty.msh"), SUMAC_ENCODING_TEXT),
          SUMAC_ERROR_UNSUPPORTED, "no cells", "but not written");

    must(sumac_form_load(context, "poisson", &form));
    must(sumac_problem_create(mesh, form, &problem));
    must(sumac_problem_set(problem, "f", "x", NULL));
    must(sumac_plan_create(problem, NULL, &plan));
    must(sumac_plan_create_matrix(plan, &matrix));
    must(sumac_plan_create_vector(plan, &vector));
    must(sumac_plan_set_coordinates(plan, square, 0));
    must(sumac_plan_assemble(plan, matrix, vector));
    must(sumac_plan_wait(plan));
    tap_ok(sumac_matrix_row_count(matrix) == 0 && sumac_vector_size(vector) == 0,
           "its system has no rows");
    sumac_vector_destroy(vector);
    sumac_matrix_destroy(matrix);
    sumac_plan_destroy(plan);
    sumac_problem_destroy(problem);
    sumac_form_destroy(form);
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(mesh);
}

/* Large enough for several threads. */
static void test_round_trip(void)
{
    const sumac_cell_type type = SUMAC_CELL_TET4;
    sumac_mesh *const box = box_mesh(type, 24, 24, 24), *copy = NULL;
    sumac_mesh_builder *builder = NULL;
    const int64_t cells = sumac_mesh_cell_count(box),
                  size = cells * sumac_cell_type_node_count(type);
    int64_t *nodes = NULL;
    must(SMC_NEW(&context->error, nodes, (size_t)size));
    must(sumac_mesh_copy_cells(box, type, cells, NULL, nodes));
    for (int64_t i = 0; i < size; i++)
        nodes[i]++;
    must(sumac_mesh_builder_create(context, 3, 1, &builder));
    must(sumac_mesh_builder_add_nodes(builder, box->node_count, NULL, sumac_mesh_coordinates(box)));
    must(sumac_mesh_builder_add_cells(builder, type, 5, NULL, nodes));
    must(sumac_mesh_builder_add_cells(builder, type, cells - 5, NULL, nodes + 20));
    must(sumac_mesh_builder_build(builder, SUMAC_UNUSED_REFUSE, &copy));
    const smc_block *const these = &box->blocks[type], *const those = &copy->blocks[type];
    tap_ok(memcmp(these->nodes, those->nodes, (size_t)size * sizeof *these->nodes) == 0 &&
               memcmp(these->numbers, those->numbers, (size_t)cells * sizeof(int64_t)) == 0 &&
               measure_of(copy) == measure_of(box),
           "a box comes back from arrays that count from 1");
    free(nodes);
    sumac_mesh_builder_destroy(builder);
    sumac_mesh_destroy(copy);
    sumac_mesh_destroy(box);
}

int main(void)
{
    fixture_start();
    test_one_call();
    test_one_call_refusals();
    const sumac_cell_type curved[] = {SUMAC_CELL_TRI10,  SUMAC_CELL_TRI15, SUMAC_CELL_QUAD16,
                                      SUMAC_CELL_QUAD25, SUMAC_CELL_TET20, SUMAC_CELL_TET35,
                                      SUMAC_CELL_HEX64,  SUMAC_CELL_HEX125};
    for (size_t i = 0; i < SMC_LENGTH(curved); i++)
        test_high_order(curved[i]);
    test_numbers();
    test_groups();
    test_failures_change_nothing();
    test_no_cells();
    test_round_trip();
    return fixture_finish();
}
