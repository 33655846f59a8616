/* The facets between two cells. */
#include "space/turning.h"

#include "mesh/facets.h"
#include "space/space.h"

static sumac_cell_type type_of(const sumac_mesh *mesh, smc_facet side)
{
    return smc_mesh_element_type(mesh, mesh->dimension, side.cell);
}

static int64_t number_of(const sumac_mesh *mesh, smc_facet side)
{
    const smc_block *const block = &mesh->blocks[type_of(mesh, side)];
    return block->numbers[side.cell - block->first];
}

static bool sides_fit(const sumac_mesh *mesh, const smc_interior_facet *facet)
{
    const smc_facet plus = facet->sides[0], minus = facet->sides[1];
    uint32_t a[SMC_MAX_FACET_NODES], b[SMC_MAX_FACET_NODES], reached = 0;
    const uint32_t count = smc_cell_of(smc_mesh_facet_nodes(mesh, plus, a))->vertex_count;
    smc_mesh_facet_nodes(mesh, minus, b);
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t corner = facet->corners >> 2 * k & 3;
        reached |= (uint32_t)(a[k] == b[corner]) << corner;
    }
    return reached == (1U << count) - 1 && (type_of(mesh, plus) == type_of(mesh, minus)
                                                ? plus.cell < minus.cell
                                                : number_of(mesh, plus) < number_of(mesh, minus));
}

static uint64_t sort_key(const sumac_mesh *mesh, const smc_interior_facet *facet)
{
    return (uint64_t)type_of(mesh, facet->sides[0]) << 48 |
           (uint64_t)type_of(mesh, facet->sides[1]) << 40 | (uint64_t)facet->sides[0].cell << 8 |
           facet->sides[0].local;
}

/* `lost` facets of each cell have collapsed to nothing. */
static void check(sumac_mesh *mesh, const char *name, uint32_t lost)
{
    smc_interior_list interior;
    smc_facet_list exterior;
    require(smc_mesh_interior_facets(mesh, &interior));
    require(smc_mesh_exterior_facets(mesh, &exterior));
    size_t sides = 0;
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++)
        if (smc_has_cells(mesh, type))
            sides += (size_t)mesh->blocks[type].count * (smc_cell_of(type)->facet_count - lost);
    bool holds = interior.count > 0 && 2 * interior.count + exterior.count == sides;
    for (const smc_interior_facet *f = interior.facets; f < interior.facets + interior.count; f++)
        holds &= sides_fit(mesh, f) &&
                 (f == interior.facets || sort_key(mesh, f - 1) < sort_key(mesh, f));
    tap_ok(holds, "%s: %zu interior facets, matched and in order", name, interior.count);
    free(interior.facets);
    free(exterior.facets);
    sumac_mesh_destroy(mesh);
}

/* The cells take the corners of a cube, and four points under it. */
static void check_refused(const sumac_cell_type *types, const int64_t (*nodes)[8], size_t count,
                          const char *part)
{
    smc_mesh_builder *const builder = start_mesh();
    for (int k = 0; k < 12; k++) {
        const int layer = k / 4;
        const double position[3] = {k % 4 == 1 || k % 4 == 2, k % 4 > 1, layer == 2 ? -1 : layer};
        require(smc_mesh_builder_add_node(builder, k + 1, position));
    }
    for (size_t k = 0; k < count; k++)
        require(smc_mesh_builder_add_element(builder, types[k], (int64_t)k + 7, nodes[k], NULL, 0));
    sumac_mesh *const mesh = finish_mesh(builder);
    smc_interior_list interior;
    const sumac_status status = smc_mesh_interior_facets(mesh, &interior);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(test_context()), part, "%s",
              part);
    free(interior.facets);
    sumac_mesh_destroy(mesh);
}

int main(void)
{
    static const char *const names[] = {"tri6", "tri3-quad4", "tet4", "hex20", "prism6"};
    for (size_t k = 0; k < SMC_LENGTH(names); k++)
        check(shuffled(oracle_mesh(names[k])), names[k], 0);
    check(shuffled(plain_box(SUMAC_CELL_LINE2, 9)), "line2", 0);
    check(shuffled(mixed_solid()), "four shapes", 0);

    const mesh_edit collapse = {.collapses_prisms = true};
    check(turned(edited(plain_box(SUMAC_CELL_PRISM6, 3), collapse)), "collapsed", 1);
    check_refused((sumac_cell_type[]){SUMAC_CELL_TRI3, SUMAC_CELL_TRI3, SUMAC_CELL_TRI3},
                  (const int64_t[][8]){{1, 2, 3}, {1, 2, 5}, {1, 2, 9}}, 3,
                  "3 cells, among them elements 7 and 8, meet at one facet");
    check_refused((sumac_cell_type[]){SUMAC_CELL_HEX8, SUMAC_CELL_TET4},
                  (const int64_t[][8]){{1, 2, 3, 3, 5, 6, 7, 7}, {1, 3, 2, 9}}, 2,
                  "elements 7 and 8 share a face that is collapsed");
    return finish();
}
