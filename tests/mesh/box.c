/* Boxes of every type. */
#include "mesh/fixture.h"

#include <math.h>

/* Of the box with 2, 3 and 4 divisions. */
static const struct {
    int64_t cells, nodes;
} sizes[SMC_CELL_TYPES] = {
    [SUMAC_CELL_LINE2] = {2, 3},
    [SUMAC_CELL_LINE3] = {2, 5},
    [SUMAC_CELL_TRI3] = {12, 12},
    [SUMAC_CELL_TRI6] = {12, 35},
    [SUMAC_CELL_QUAD4] = {6, 12},
    [SUMAC_CELL_QUAD8] = {6, 35 - 6},
    [SUMAC_CELL_QUAD9] = {6, 35},
    [SUMAC_CELL_TET4] = {144, 60},
    [SUMAC_CELL_TET10] = {144, 315},
    [SUMAC_CELL_HEX8] = {24, 60},
    [SUMAC_CELL_HEX20] = {24, 60 + 40 + 45 + 48},
    [SUMAC_CELL_HEX27] = {24, 315},
    [SUMAC_CELL_PRISM6] = {48, 60},
    [SUMAC_CELL_PRISM15] = {48, 5 * 35 + 4 * 12},
    [SUMAC_CELL_PRISM18] = {48, 315},
    [SUMAC_CELL_PYRAMID5] = {144, 60 + 24},
    [SUMAC_CELL_LINE4] = {2, 7},
    [SUMAC_CELL_LINE5] = {2, 9},
    [SUMAC_CELL_TRI10] = {12, 7 * 10},
    [SUMAC_CELL_TRI15] = {12, 9 * 13},
    [SUMAC_CELL_QUAD16] = {6, 7 * 10},
    [SUMAC_CELL_QUAD25] = {6, 9 * 13},
    [SUMAC_CELL_TET20] = {144, 7 * 10 * 13},
    [SUMAC_CELL_TET35] = {144, 9 * 13 * 17},
    [SUMAC_CELL_HEX64] = {24, 7 * 10 * 13},
    [SUMAC_CELL_HEX125] = {24, 9 * 13 * 17},
};

static void test_type(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    sumac_mesh *const mesh = box_mesh(type, 2, 3, 4);
    tap_ok(sumac_mesh_cell_count(mesh) == sizes[type].cells &&
               sumac_mesh_type_count(mesh, type) == sizes[type].cells &&
               sumac_mesh_node_count(mesh) == sizes[type].nodes &&
               sumac_mesh_unused_node_count(mesh) == 0 &&
               sumac_mesh_dimension(mesh) == (int32_t)cell->dimension &&
               sumac_mesh_space_dimension(mesh) == (int32_t)cell->dimension,
           "%s has its counts and dimensions", cell->name);
    tap_ok(is_well_formed(mesh) && is_positively_oriented(mesh), "%s is well formed and positive",
           cell->name);
    tap_ok(fabs(measure_of(mesh) - 1) < 1e-14, "%s fills the unit box", cell->name);
    tap_ok(has_box_sides(mesh), "%s conforms, and has a group on each side", cell->name);
    sumac_mesh_destroy(mesh);
}

static void refuse(sumac_cell_type type, const int64_t *divisions, sumac_status expected,
                   const char *part, const char *description)
{
    sumac_mesh *mesh = NULL;
    fails(sumac_mesh_create_box(context, type, divisions, &mesh), expected, part, description);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    fixture_start();
    for (sumac_cell_type type = SUMAC_CELL_LINE2; type <= SMC_LAST_CELL_TYPE; type++)
        test_type(type);

    sumac_mesh *mesh = NULL;
    must(sumac_mesh_create_box(context, SUMAC_CELL_LINE2, (int64_t[1]){1}, &mesh));
    tap_ok(has_box_sides(mesh), "a line needs only one number of divisions");
    sumac_mesh_destroy(mesh);

    const int64_t ones[] = {1, 1, 1};
    refuse(SUMAC_CELL_POINT, ones, SUMAC_ERROR_ARGUMENT, "points", "points are refused");
    refuse(SMC_LAST_CELL_TYPE + 1, ones, SUMAC_ERROR_ARGUMENT, "no cell type",
           "so is an unknown type");
    refuse(SUMAC_CELL_HEX8, NULL, SUMAC_ERROR_ARGUMENT, "divisions is NULL",
           "so are null divisions");
    refuse(SUMAC_CELL_HEX8, (int64_t[]){1, 0, 1}, SUMAC_ERROR_ARGUMENT, "along y, not 0",
           "so is no division");
    refuse(SUMAC_CELL_TET4, (int64_t[]){INT64_MAX, INT64_MAX, INT64_MAX}, SUMAC_ERROR_UNSUPPORTED,
           "4294967294 elements", "so are too many cells");
    refuse(SUMAC_CELL_HEX27, (int64_t[]){1000, 1000, 1000}, SUMAC_ERROR_UNSUPPORTED,
           "4294967294 nodes", "so are too many nodes");
    tap_ok(sumac_mesh_create_box(NULL, SUMAC_CELL_HEX8, ones, &mesh) == SUMAC_ERROR_ARGUMENT &&
               !mesh &&
               sumac_mesh_create_box(context, SUMAC_CELL_HEX8, ones, NULL) == SUMAC_ERROR_ARGUMENT,
           "so are null handles");
    return fixture_finish();
}
