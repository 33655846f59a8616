/* The nodes of spaces: who shares them, where they lie, and how they are numbered. */
#include "space/turning.h"

#include "assemble/selection.h"
#include "element/basis.h"

#include <math.h>
#include <string.h>

static smc_space *space_on(sumac_mesh *mesh, uint32_t order, bool is_discontinuous)
{
    smc_space *space = NULL;
    require(smc_space_create(mesh, order, is_discontinuous, &space));
    return space;
}

static bool is_near(const double *a, const double *b, double tolerance)
{
    return fabs(a[0] - b[0]) < tolerance && fabs(a[1] - b[1]) < tolerance &&
           fabs(a[2] - b[2]) < tolerance;
}

/* Every cell finds each of its nodes where its own geometry puts it. Counts the nodes' uses. */
static bool cells_agree(const smc_space *space, sumac_cell_type type, uint32_t *uses)
{
    const smc_block *const block = &space->mesh->blocks[type];
    const size_t width = smc_cell_of(type)->node_count;
    const uint32_t count = space->elements[type].function_count;
    bool holds = true;
    for (uint32_t f = 0; f < count; f++) {
        double point[3], values[SMC_MAX_CELL_NODES], gradients[SMC_MAX_CELL_NODES][3];
        smc_finite_element_node(&space->elements[type], f, point);
        smc_basis_evaluate(type, point, values, gradients);
        for (size_t c = 0; c < block->count; c++) {
            double x[3] = {0};
            for (size_t k = 0; k < 3 * width; k++)
                x[k % 3] +=
                    values[k / 3] *
                    space->mesh->coordinates[3 * (size_t)block->nodes[c * width + k / 3] + k % 3];
            const size_t node = space->cell_nodes[type][c * count + f];
            holds &= is_near(x, space->positions + 3 * node, 1e-12);
            uses[node]++;
        }
    }
    return holds;
}

static int compare_points(const void *first, const void *second)
{
    const double *const a = first, *const b = second;
    return (a[0] > b[0]) - (a[0] < b[0]);
}

static bool are_apart(const smc_space *space)
{
    double(*const points)[3] = allocate(space->node_count, sizeof *points);
    memcpy(points, space->positions, space->node_count * sizeof *points);
    qsort(points, space->node_count, sizeof *points, compare_points);
    bool holds = true;
    for (uint32_t a = 0; a < space->node_count; a++)
        for (uint32_t b = a + 1; b < space->node_count && points[b][0] - points[a][0] < 1e-9; b++)
            holds &= !is_near(points[a], points[b], 1e-9);
    free(points);
    return holds;
}

/* Numbers ascend, and one of the mesh's means that node. */
static bool is_well_numbered(const smc_space *space)
{
    const sumac_mesh *const mesh = space->mesh;
    bool holds = true;
    for (size_t node = 0, old = 0; node < space->node_count; node++) {
        const int64_t number = space->node_numbers[node];
        holds &= node == 0 || number > space->node_numbers[node - 1];
        if (number > mesh->last_node_number)
            continue;
        while (old + 1 < mesh->node_count && mesh->node_numbers[old] < number)
            old++;
        holds &= !space->is_discontinuous && mesh->node_numbers[old] == number &&
                 is_near(space->positions + 3 * node, mesh->coordinates + 3 * old, 1e-300);
    }
    return holds;
}

static bool is_sound(sumac_mesh *mesh, uint32_t order, bool is_discontinuous)
{
    smc_space *const space = space_on(mesh, order, is_discontinuous);
    uint32_t *const uses = allocate(space->node_count, sizeof *uses);
    bool holds = is_well_numbered(space) && (is_discontinuous || are_apart(space));
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++)
        holds &= !smc_has_cells(mesh, type) || cells_agree(space, type, uses);
    for (uint32_t node = 0; node < space->node_count; node++)
        holds &= is_discontinuous ? uses[node] == 1 : uses[node] > 0;
    if (!holds)
        tap_note("order %u%s is wrong", order, is_discontinuous ? ", discontinuous," : "");
    free(uses);
    smc_space_release(space);
    return holds;
}

static void check_orders(sumac_mesh *mesh, const char *name, uint32_t highest)
{
    mesh = shuffled(mesh);
    bool holds = is_sound(mesh, 0, true);
    for (uint32_t order = 1; order <= highest; order++) {
        holds &= is_sound(mesh, order, false);
        holds &= is_sound(mesh, order, true);
    }
    tap_ok(holds, "%s: cells share just the nodes that lie together, to order %u", name, highest);
    sumac_mesh_destroy(mesh);
}

static void check_kept_nodes(void)
{
    sumac_mesh *const mesh = plain_box(SUMAC_CELL_TET10, 2);
    smc_space *const own = space_on(mesh, 2, false);
    tap_ok(own->is_geometric && own->positions == mesh->coordinates,
           "the geometric space copies nothing");
    smc_space_release(own);
    static const uint32_t kept[] = {[1] = 27, [3] = 27, [4] = 125};
    for (uint32_t order = 1; order <= 4; order += order == 1 ? 2 : 1) {
        smc_space *const space = space_on(mesh, order, false);
        uint32_t count = 0;
        for (uint32_t node = 0; node < space->node_count; node++)
            count += space->node_numbers[node] <= mesh->last_node_number;
        const uint32_t side = 2 * order + 1;
        tap_ok(count == kept[order] && space->node_count == side * side * side,
               "order %u keeps %u nodes of a tet10 box", order, kept[order]);
        smc_space_release(space);
    }
    sumac_mesh_destroy(mesh);
}

static void check_numbering(void)
{
    /* The triangles are (3, 1, 2), with the number 9, and (2, 4, 3), with the number 8. */
    static const double corners[][3] = {{0, 0}, {3, 0}, {0, 3}, {3, 3}};
    static const double generated[][3] = {{1, 0}, {2, 0}, {0, 1}, {0, 2}, {2, 1}, {1, 2},
                                          {3, 1}, {3, 2}, {1, 3}, {2, 3}, {2, 2}, {1, 1}};
    smc_mesh_builder *const builder = start_mesh();
    for (int64_t k = 0; k < 4; k++)
        require(smc_mesh_builder_add_node(builder, k + 1, corners[k]));
    require(smc_mesh_builder_add_node(builder, 20, (double[3]){9, 9}));
    require(
        smc_mesh_builder_add_element(builder, SUMAC_CELL_TRI3, 9, (int64_t[]){3, 1, 2}, NULL, 0));
    require(
        smc_mesh_builder_add_element(builder, SUMAC_CELL_TRI3, 8, (int64_t[]){2, 4, 3}, NULL, 0));
    sumac_mesh *const mesh = finish_mesh(builder);
    smc_space *const space = space_on(mesh, 3, false), *const broken = space_on(mesh, 1, true);
    bool holds = space->node_count == 16;
    for (size_t k = 0; holds && k < SMC_LENGTH(generated); k++)
        holds = space->node_numbers[4 + k] == 21 + (int64_t)k &&
                is_near(space->positions + 3 * (4 + k), generated[k], 1e-14);
    tap_ok(holds, "new nodes go by their edge's sorted vertices, and then by cell number");
    tap_ok(memcmp(broken->cell_nodes[SUMAC_CELL_TRI3], (uint32_t[]){3, 4, 5, 0, 1, 2},
                  6 * sizeof(uint32_t)) == 0 &&
               broken->node_numbers[0] == 21,
           "discontinuous nodes go by cell number");
    smc_space_release(space);
    smc_space_release(broken);
    sumac_mesh_destroy(mesh);
}

static void check_threads(void)
{
    sumac_mesh *const mesh = shuffled(plain_box(SUMAC_CELL_TET4, 14));
    smc_space *spaces[2];
    for (size_t k = 0; k < 2; k++) {
        require(setenv("SUMAC_THREADS", k ? "5" : "1", 1) == 0 ? SUMAC_OK : SUMAC_ERROR_MEMORY);
        spaces[k] = space_on(mesh, 4, false);
    }
    const size_t nodes = spaces[0]->node_count;
    bool holds =
        nodes == spaces[1]->node_count &&
        memcmp(spaces[0]->cell_nodes[SUMAC_CELL_TET4], spaces[1]->cell_nodes[SUMAC_CELL_TET4],
               35 * sizeof(uint32_t) * mesh->cell_count) == 0;
    for (size_t k = 0; holds && k < 3 * nodes; k++)
        holds = spaces[0]->positions[k] == spaces[1]->positions[k];
    tap_ok(holds, "the number of threads changes nothing");
    smc_space_release(spaces[0]);
    smc_space_release(spaces[1]);
    sumac_mesh_destroy(mesh);
}

static uint8_t *select_nodes(const smc_space *space, const char *text)
{
    uint8_t *const marks = allocate(space->node_count, 1);
    smc_exterior exterior = {0};
    smc_selection selection;
    require(smc_selection_create(space->mesh, &exterior, text, &selection));
    require(smc_select_nodes(&selection, space, marks));
    smc_selection_release(&selection);
    free(exterior.list.facets);
    return marks;
}

static bool selects_alike(const smc_space *space, const char *group, const char *condition)
{
    uint8_t *const a = select_nodes(space, group), *const b = select_nodes(space, condition);
    const bool holds = memchr(a, 1, space->node_count) && memcmp(a, b, space->node_count) == 0;
    free(a);
    free(b);
    return holds;
}

/* The conditions are exact, since new nodes keep a coordinate that their face's nodes share. */
static void check_groups(sumac_cell_type type)
{
    sumac_mesh *const mesh = shuffled(plain_box(type, 2));
    const char *const outside = mesh->dimension == 3
                                    ? "x <= 0 or x >= 1 or y <= 0 or y >= 1 or z <= 0 or z >= 1"
                                    : "x <= 0 or x >= 1 or y <= 0 or y >= 1";
    bool holds = true;
    for (uint32_t k = 0; k < 2 * SMC_MAX_ORDER; k++) {
        smc_space *const space = space_on(mesh, 1 + k / 2, k % 2);
        holds &= selects_alike(space, "xmax", "x == 1") && selects_alike(space, "body", "x > -1") &&
                 selects_alike(space, "boundary", outside);
        smc_space_release(space);
    }
    tap_ok(holds, "%s: a group has the nodes that lie on it", sumac_cell_type_name(type));
    sumac_mesh_destroy(mesh);
}

static void check_low_groups(void)
{
    static const double corners[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}};
    static const struct {
        sumac_cell_type type;
        int64_t nodes[4], tag;
    } elements[] = {{SUMAC_CELL_TET4, {1, 2, 3, 4}, 1},
                    {SUMAC_CELL_TET4, {2, 3, 4, 5}, 2},
                    {SUMAC_CELL_LINE2, {2, 1}, 3},
                    {SUMAC_CELL_LINE2, {1, 3}, 3},
                    {SUMAC_CELL_POINT, {4}, 4}};
    smc_mesh_builder *const builder = start_mesh();
    for (size_t k = 0; k < SMC_LENGTH(corners); k++) {
        require(smc_mesh_builder_add_node(builder, (int64_t)k + 1, corners[k]));
    }
    for (size_t k = 0; k < SMC_LENGTH(elements); k++)
        require(smc_mesh_builder_add_element(builder, elements[k].type, (int64_t)k + 1,
                                             elements[k].nodes, &elements[k].tag, 1));
    sumac_mesh *const mesh = finish_mesh(builder);
    smc_space *const space = space_on(mesh, 4, false);
    tap_ok(selects_alike(space, "3", "z == 0 and x * y == 0"),
           "two edges do not bring in the third, nor their face");
    tap_ok(selects_alike(space, "4", "z == 1 and x == 0"), "a point has one node");
    tap_ok(selects_alike(space, "1", "x + y + z < 1.001"), "a cell has its own");
    smc_space_release(space);
    sumac_mesh_destroy(mesh);
}

static void check_refused(sumac_mesh *mesh, uint32_t order, sumac_status status, const char *part)
{
    smc_space *space = NULL;
    const sumac_status given = smc_space_create(mesh, order, false, &space);
    tap_fails(given, status, sumac_context_message(test_context()), part, "refused: %s", part);
    smc_space_release(space);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    static const char *const names[] = {"tri3", "tri6",  "quad4", "quad8", "quad9", "tri3-quad4",
                                        "tet4", "tet10", "hex8",  "hex20", "hex27", "prism6"};
    static const sumac_cell_type boxes[] = {SUMAC_CELL_TRI15,  SUMAC_CELL_QUAD16,
                                            SUMAC_CELL_TET20,  SUMAC_CELL_TET35,
                                            SUMAC_CELL_HEX125, SUMAC_CELL_PRISM15};
    for (size_t k = 0; k < SMC_LENGTH(names); k++)
        check_orders(oracle_mesh(names[k]), names[k], SMC_MAX_ORDER);
    for (size_t k = 0; k < SMC_LENGTH(boxes); k++) {
        check_orders(distorted_box(boxes[k], 2), sumac_cell_type_name(boxes[k]), SMC_MAX_ORDER);
        check_groups(boxes[k]);
    }
    check_orders(distorted_box(SUMAC_CELL_LINE3, 7), "line3", SMC_MAX_ORDER);
    check_orders(layered_solid(), "three shapes", SMC_MAX_ORDER);
    check_orders(mixed_solid(), "with pyramids", 1);
    check_groups(SUMAC_CELL_TET4);
    check_groups(SUMAC_CELL_HEX8);
    check_low_groups();
    check_kept_nodes();
    check_numbering();
    check_threads();

    const mesh_edit collapse = {.collapses_prisms = true};
    check_orders(edited(oracle_mesh("prism6"), collapse), "collapsed", 1);
    check_refused(edited(oracle_mesh("prism6"), collapse), 2, SUMAC_ERROR_UNSUPPORTED,
                  "is collapsed");
    check_refused(mixed_solid(), 2, SUMAC_ERROR_UNSUPPORTED, "pyramid");
    check_refused(oracle_mesh("tri3"), 0, SUMAC_ERROR_INPUT, "must be discontinuous");
    return finish();
}
