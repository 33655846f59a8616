/* Exterior facets of mixed and collapsed cells. The boxes' tests cover each type alone. */
#include "mesh/facets.h"
#include "mesh/fixture.h"

#include <string.h>

static void test_mixed(void)
{
    sumac_mesh *const mesh = mixed_mesh();
    smc_facet_list exterior;
    must(smc_mesh_exterior_facets(mesh, &exterior));
    /* The tetrahedron, the hexahedron, the prism and the pyramid. */
    static const smc_facet expected[] = {{0, 1}, {0, 2}, {0, 3}, {1, 0}, {1, 1}, {1, 2}, {1, 4},
                                         {2, 0}, {2, 1}, {2, 3}, {2, 4}, {3, 1}, {3, 2}, {3, 3}};
    tap_ok(exterior.count == SMC_LENGTH(expected) &&
               memcmp(exterior.facets, expected, sizeof expected) == 0,
           "four shapes match across their faces, and the list is sorted");

    uint8_t marks[4 * SMC_MAX_CELL_FACETS] = {0};
    const uint8_t two_marks[sizeof marks] = {[3] = 1, [13] = 1};
    size_t others = 9;
    must(smc_group_mark_facets(mesh, group_of(mesh, "2:3"), &exterior, marks, &others));
    tap_ok(others == 0 && memcmp(marks, two_marks, sizeof marks) == 0,
           "a group marks its triangle and its quadrilateral");
    must(smc_group_mark_facets(mesh, group_of(mesh, "2:4"), &exterior, marks, &others));
    tap_ok(others == 1 && memcmp(marks, two_marks, sizeof marks) == 0,
           "a face inside is counted, and marks nothing");
    free(exterior.facets);
    sumac_mesh_destroy(mesh);
}

static void test_counts(void)
{
    static const double positions[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1},
                                          {1, 0, 1}, {0, 1, 1}, {0, 0, 2}, {1, 1, 0}};
    static const struct {
        size_t cell_count, expected;
        element cells[4];
        const char *description;
    } cases[] = {
        {1,
         5,
         {{SUMAC_CELL_HEX8, {1, 2, 3, 3, 4, 5, 6, 6}, 0}},
         "a face collapsed to an edge is no facet"},
        {1, 4, {{SUMAC_CELL_HEX8, {1, 2, 3, 3, 4, 4, 4, 4}, 0}}, "nor is one collapsed to a point"},
        {1, 3, {{SUMAC_CELL_QUAD4, {1, 2, 3, 3}, 0}}, "nor is a collapsed edge in 2D"},
        {2,
         7,
         {{SUMAC_CELL_HEX8, {1, 2, 3, 3, 4, 5, 6, 6}, 0}, {SUMAC_CELL_TET4, {4, 5, 6, 7}, 0}},
         "a face collapsed to a triangle matches that triangle"},
        {3,
         6,
         {{SUMAC_CELL_TRI3, {1, 2, 3}, 0},
          {SUMAC_CELL_TRI3, {2, 3, 8}, 0},
          {SUMAC_CELL_TRI3, {2, 3, 7}, 0}},
         "an edge of three cells is not exterior"},
        {4,
         0,
         {{SUMAC_CELL_TRI3, {1, 3, 2}, 0},
          {SUMAC_CELL_TRI3, {1, 2, 4}, 0},
          {SUMAC_CELL_TRI3, {1, 4, 3}, 0},
          {SUMAC_CELL_TRI3, {2, 3, 4}, 0}},
         "a closed surface has none"},
        {2,
         2,
         {{SUMAC_CELL_LINE2, {1, 2}, 0}, {SUMAC_CELL_LINE3, {2, 3, 8}, 0}},
         "a chain has two ends"},
    };
    for (size_t c = 0; c < SMC_LENGTH(cases); c++) {
        sumac_mesh *const mesh =
            sample_mesh(positions, SMC_LENGTH(positions), cases[c].cells, cases[c].cell_count);
        tap_ok(exterior_count(mesh) == cases[c].expected, "%s", cases[c].description);
        sumac_mesh_destroy(mesh);
    }
}

/* Every cell meets the lowest node, so that one star holds the whole mesh. */
static void test_fan(void)
{
    enum { CELLS = 50000 };
    smc_mesh_builder *builder = NULL;
    sumac_mesh *mesh = NULL;
    must(smc_mesh_builder_create(context, "fan", &builder));
    for (int64_t n = 0; n < CELLS + 2; n++)
        must(smc_mesh_builder_add_node(builder, n, (double[3]){(double)n, n > 0}));
    for (int64_t c = 1; c <= CELLS; c++)
        must(smc_mesh_builder_add_element(builder, SUMAC_CELL_TRI3, c, (int64_t[]){0, c + 1, c},
                                          NULL, 0));
    must(smc_mesh_builder_finish(builder, &mesh));
    tap_ok(exterior_count(mesh) == CELLS + 2, "a fan of %d cells has its rim and two spokes",
           CELLS);
    smc_mesh_builder_destroy(builder);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    fixture_start();
    use_threads("4");
    test_mixed();
    test_counts();
    test_fan();
    sumac_mesh *const mesh = box_mesh(SUMAC_CELL_TET4, 20, 21, 22);
    tap_ok(has_box_sides(mesh), "threads find the sides of a large box");
    sumac_mesh_destroy(mesh);
    return fixture_finish();
}
