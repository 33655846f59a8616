/* From nodes and elements in any numbering to a mesh. */
#include "mesh/fixture.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A chain of line cells whose node i, at x = i, has the number first + i * step. */
static void test_numbering(int64_t first, int64_t step, int64_t count, const char *description)
{
    const int64_t shuffle = 7919; /* a prime, so that its multiples reach every node */
    smc_mesh_builder *builder = NULL;
    sumac_mesh *mesh = NULL;
    must(smc_mesh_builder_create(context, "chain", &builder));
    for (int64_t k = 0; k < count; k++) {
        const int64_t i = k * shuffle % count;
        must(smc_mesh_builder_add_node(builder, first + i * step, (double[3]){(double)i}));
    }
    for (int64_t i = 0; i + 1 < count; i++)
        must(smc_mesh_builder_add_element(builder, SUMAC_CELL_LINE2, count - i,
                                          (int64_t[]){first + i * step, first + (i + 1) * step},
                                          NULL, 0));
    must(smc_mesh_builder_finish(builder, &mesh));
    smc_mesh_builder_destroy(builder);

    const smc_block *const block = &mesh->blocks[SUMAC_CELL_LINE2];
    bool holds = is_well_formed(mesh) && mesh->node_count == count && block->count == count - 1;
    for (int64_t i = 0; holds && i + 1 < count; i++)
        holds = sumac_mesh_node_numbers(mesh)[i] == first + i * step &&
                sumac_mesh_coordinates(mesh)[3 * i] == (double)i && block->nodes[2 * i] == i &&
                block->nodes[2 * i + 1] == i + 1 && block->numbers[i] == count - i;
    tap_ok(holds, "%s numbers out of order are mapped, and cells keep their places", description);
    sumac_mesh_destroy(mesh);
}

static const double square[][3] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {5, 5, 5}};

static void test_repeats(void)
{
    static const element elements[] = {
        {SUMAC_CELL_TRI3, {1, 2, 3}, 0}, {SUMAC_CELL_TRI3, {1, 3, 4}, 1},
        {SUMAC_CELL_TRI3, {1, 2, 3}, 1}, {SUMAC_CELL_TRI3, {1, 3, 4}, 1},
        {SUMAC_CELL_TRI3, {1, 4, 3}, 2}, {SUMAC_CELL_LINE2, {1, 2}, 0},
        {SUMAC_CELL_LINE2, {2, 1}, 3},   {SUMAC_CELL_LINE2, {1, 2}, 4}};
    sumac_mesh *const mesh = SAMPLE_MESH(square, elements);
    const smc_block *const cells = &mesh->blocks[SUMAC_CELL_TRI3];
    tap_ok(is_well_formed(mesh) && mesh->cell_count == 2 && cells->numbers[0] == 101 &&
               cells->numbers[1] == 102 && cells->nodes[4] == 2,
           "a cell listed again, even reversed, is one cell at its first place");
    tap_ok(group_of(mesh, "1")->count == 2 && group_of(mesh, "2")->count == 1 &&
               group_of(mesh, "2")->members[0] == 1,
           "it is in each of its groups once");
    tap_ok(mesh->blocks[SUMAC_CELL_LINE2].count == 1 && group_of(mesh, "3")->count == 1 &&
               group_of(mesh, "4")->count == 1,
           "and so is a boundary element");
    sumac_mesh_destroy(mesh);
}

static void test_many_repeats(void)
{
    sumac_mesh *const box = box_mesh(SUMAC_CELL_TET4, 30, 30, 30), *mesh = NULL;
    const smc_block *const cells = &box->blocks[SUMAC_CELL_TET4];
    smc_mesh_builder *builder = NULL;
    must(smc_mesh_builder_create(context, "twice", &builder));
    for (uint32_t n = 0; n < box->node_count; n++)
        must(smc_mesh_builder_add_node(builder, n, box->coordinates + 3 * (size_t)n));
    for (int64_t tag = 1; tag <= 2; tag++) {
        for (uint32_t c = 0; c < cells->count; c++) {
            const uint32_t *const n =
                cells->nodes + 4 * (size_t)(tag == 1 ? c : cells->count - 1 - c);
            must(smc_mesh_builder_add_element(builder, SUMAC_CELL_TET4, c,
                                              (int64_t[]){n[0], n[1], n[2], n[3]}, &tag, 1));
        }
    }
    must(smc_mesh_builder_finish(builder, &mesh));
    tap_ok(is_well_formed(mesh) && mesh->cell_count == cells->count &&
               group_of(mesh, "2")->count == cells->count &&
               memcmp(mesh->blocks[SUMAC_CELL_TET4].nodes, cells->nodes,
                      16 * (size_t)cells->count) == 0,
           "%" PRIu32 " cells listed twice are told apart from those with the same hash",
           cells->count);
    smc_mesh_builder_destroy(builder);
    sumac_mesh_destroy(mesh);
    sumac_mesh_destroy(box);
}

static void test_left_out(void)
{
    static const element elements[] = {{SUMAC_CELL_POINT, {5}, 1},
                                       {SUMAC_CELL_LINE2, {3, 5}, 2},
                                       {SUMAC_CELL_LINE2, {2, 3}, 0},
                                       {SUMAC_CELL_LINE2, {3, 4}, 2},
                                       {SUMAC_CELL_TRI3, {2, 3, 4}, 0}};
    sumac_mesh *const mesh = SAMPLE_MESH(square, elements);
    tap_ok(is_well_formed(mesh) && sumac_mesh_node_count(mesh) == 3 &&
               sumac_mesh_unused_node_count(mesh) == 2 && mesh->node_numbers[0] == 2,
           "nodes of no cell are left out and counted");
    tap_ok(sumac_mesh_space_dimension(mesh) == 2, "they do not lift the mesh out of its plane");
    const smc_block *const lines = &mesh->blocks[SUMAC_CELL_LINE2];
    tap_ok(group_of(mesh, "1")->count == 0 && group_of(mesh, "2")->count == 1 &&
               lines->count == 1 && lines->numbers[0] == 104,
           "elements that use them, or are in no group, are dropped");
    tap_ok(sumac_mesh_type_count(mesh, SUMAC_CELL_LINE2) == 0 &&
               sumac_mesh_type_count(mesh, SMC_LAST_CELL_TYPE + 1) == 0,
           "only cells count towards a type");
    sumac_mesh_destroy(mesh);
}

static void test_mixed(void)
{
    sumac_mesh *const mesh = mixed_mesh();
    static const sumac_cell_type types[] = {SUMAC_CELL_TET4, SUMAC_CELL_HEX8, SUMAC_CELL_PRISM6,
                                            SUMAC_CELL_PYRAMID5};
    bool holds = is_well_formed(mesh) && mesh->cell_count == 4;
    for (uint32_t c = 0; c < 4; c++)
        holds &= smc_mesh_element_type(mesh, 3, c) == types[c];
    tap_ok(holds && smc_mesh_element_type(mesh, 2, 0) == SUMAC_CELL_TRI3 &&
               smc_mesh_element_type(mesh, 2, 2) == SUMAC_CELL_QUAD4 &&
               smc_mesh_element_type(mesh, 0, 0) == SUMAC_CELL_POINT,
           "elements are indexed by type within their dimension");
    sumac_mesh_destroy(smc_mesh_retain(mesh));
    tap_ok(sumac_mesh_cell_count(mesh) == 4, "a mesh outlives all but its last reference");
    sumac_mesh_destroy(mesh);
}

static void test_space(void)
{
    static const struct {
        sumac_cell_type type;
        uint32_t expected;
        double positions[3][3];
        const char *description;
    } cases[] = {
        {SUMAC_CELL_TRI3, 2, {{0, 0, 7}, {1, 0, 7}, {0, 1, 7}}, "a plane z = 7"},
        {SUMAC_CELL_TRI3,
         2,
         {{0, 0, 1e-14}, {1e3, 0, -1e-13}, {0, 1e3, 0}},
         "a plane with round-off"},
        {SUMAC_CELL_TRI3,
         2,
         {{0, 0, 1e6}, {1, 0, 1e6 + 2e-10}, {0, 1, 1e6}},
         "a far plane with round-off"},
        {SUMAC_CELL_TRI3, 3, {{0, 0, 0}, {1, 0, 1e-9}, {0, 1, 0}}, "a slight slope"},
        {SUMAC_CELL_TRI3, 3, {{0, 0, 0}, {1e-20, 0, 1e-20}, {0, 1e-20, 0}}, "a tiny surface"},
        {SUMAC_CELL_TRI3, 3, {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, "a plane y = 0"},
        {SUMAC_CELL_LINE3, 1, {{0, 2, 3}, {2, 2, 3}, {1, 2, 3}}, "a line along x"},
        {SUMAC_CELL_LINE3, 2, {{0, 0, 0}, {0, 2, 0}, {0, 1, 0}}, "a line along y"},
        {SUMAC_CELL_LINE3, 3, {{0, 0, 0}, {2, 0, 0}, {1, 0, 0.1}}, "an arch in z"},
    };
    for (size_t c = 0; c < SMC_LENGTH(cases); c++) {
        const element cell = {cases[c].type, {1, 2, 3}, 0};
        sumac_mesh *const mesh = sample_mesh(cases[c].positions, 3, &cell, 1);
        bool holds = mesh->space_dimension == cases[c].expected;
        for (uint32_t i = 0; i < 9; i++)
            holds &= mesh->coordinates[i] == (i % 3 < mesh->space_dimension
                                                  ? cases[c].positions[i / 3][i % 3]
                                                  : mesh->coordinates[i % 3]);
        tap_ok(holds, "%s lies in %" PRIu32 "D", cases[c].description, cases[c].expected);
        sumac_mesh_destroy(mesh);
    }
}

static void test_faults(void)
{
    smc_mesh_builder *builder = NULL;
    sumac_mesh *mesh = NULL;
    must(smc_mesh_builder_create(context, "faulty", &builder));
    fails(smc_mesh_builder_add_element(builder, SUMAC_CELL_POINT, 1, (int64_t[]){1}, NULL, 0),
          SUMAC_ERROR_INPUT, "unknown node 1", "an element before any node is refused");
    must(smc_mesh_builder_add_node(builder, 7, square[0]));
    must(smc_mesh_builder_add_node(builder, INT64_MAX, square[1]));
    tap_ok(smc_mesh_builder_add_node(builder, 7, square[0]) == SUMAC_OK,
           "a node may be given again in its place");
    fails(smc_mesh_builder_add_node(builder, 7, square[1]), SUMAC_ERROR_INPUT,
          "node 7 is defined twice", "but not elsewhere");
    fails(smc_mesh_builder_add_node(builder, INT64_MAX, square[0]), SUMAC_ERROR_INPUT,
          "node 9223372036854775807 is defined twice", "nor under a huge number");
    fails(smc_mesh_builder_add_node(builder, 8, (double[3]){0, NAN}), SUMAC_ERROR_INPUT, "node 8",
          "a NaN is refused");
    fails(smc_mesh_builder_add_node(builder, 9, (double[3]){0, 0, -INFINITY}), SUMAC_ERROR_INPUT,
          "not finite", "so is an infinity");
    fails(smc_mesh_builder_add_element(builder, SUMAC_CELL_LINE2, 42, (int64_t[]){7, -3}, NULL, 0),
          SUMAC_ERROR_INPUT, "line2 element 42 refers to unknown node -3", "so is an unknown node");
    fails(smc_mesh_builder_name_group(builder, 4, 1, "time"), SUMAC_ERROR_INPUT, "dimension 4",
          "so is a fourth dimension");
    must(smc_mesh_builder_add_element(builder, SUMAC_CELL_POINT, 1, (int64_t[]){7}, NULL, 0));
    fails(smc_mesh_builder_finish(builder, &mesh), SUMAC_ERROR_INPUT, "no cells",
          "so is a mesh of points");
    smc_mesh_builder_destroy(builder);

    tap_ok(sumac_mesh_dimension(NULL) == 0 && sumac_mesh_space_dimension(NULL) == 0 &&
               sumac_mesh_cell_count(NULL) == 0 &&
               sumac_mesh_type_count(NULL, SUMAC_CELL_TET4) == 0 &&
               sumac_mesh_node_count(NULL) == 0 && sumac_mesh_unused_node_count(NULL) == 0 &&
               !sumac_mesh_node_numbers(NULL) && !sumac_mesh_coordinates(NULL) &&
               sumac_mesh_group_count(NULL) == 0,
           "a null mesh has nothing");
}

int main(void)
{
    fixture_start();
    test_numbering(1, 1, 100000, "dense");
    test_numbering(3, 11, 20000, "sparse");
    test_numbering(1, INT64_C(1) << 50, 5000, "huge");
    test_numbering(-50, 1, 100, "negative");
    test_repeats();
    test_many_repeats();
    test_left_out();
    test_mixed();
    test_space();
    test_faults();
    return fixture_finish();
}
