#include "io/gmsh_layout.h"

#include "base/memory.h"

#include <math.h>

static sumac_status add_set(smc_gmsh_layout *layout, smc_gmsh_group_set set, smc_error *error)
{
    if (layout->set_count == UINT32_MAX)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED, "the groups overlap in too many ways");
    SMC_CHECK(SMC_RESERVE(error, layout->sets, layout->set_capacity, layout->set_count + 1));
    layout->sets[layout->set_count++] = set;
    return SUMAC_OK;
}

/* Moves each member of the group from its set to the one that has this group as well. */
static sumac_status split_sets(const sumac_mesh *mesh, uint32_t index, smc_gmsh_layout *layout,
                               uint32_t *element_sets)
{
    const smc_group *const group = &mesh->groups[index];
    const size_t first_new = layout->set_count;
    for (uint32_t i = 0; i < group->count; i++) {
        const uint32_t old = element_sets[group->members[i]];
        if (layout->sets[old].latest_superset < first_new) {
            const smc_gmsh_group_set grown = {
                .rest = old, .group = index, .size = layout->sets[old].size + 1};
            SMC_CHECK(add_set(layout, grown, &mesh->context->error));
            layout->sets[old].latest_superset = (uint32_t)layout->set_count - 1;
        }
        element_sets[group->members[i]] = layout->sets[old].latest_superset;
    }
    return SUMAC_OK;
}

static sumac_status add_piece(smc_gmsh_layout *layout, uint32_t set, smc_error *error)
{
    SMC_CHECK(SMC_RESERVE(error, layout->pieces, layout->piece_capacity, layout->piece_count + 1));
    layout->pieces[layout->piece_count++] =
        (smc_gmsh_piece){.set = set,
                         .low = {INFINITY, INFINITY, INFINITY},
                         .high = {-INFINITY, -INFINITY, -INFINITY}};
    return SUMAC_OK;
}

/* Gives each element its piece. A point entity has one position, so points share none. */
static sumac_status make_pieces(smc_gmsh_layout *layout, const uint32_t *element_sets,
                                bool are_points, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    uint32_t *piece_after = NULL; /* for each set, 1 + its piece, or 0 */
    SMC_TRY(SMC_NEW(error, piece_after, layout->set_count));
    for (size_t i = 0; i < layout->element_count; i++) {
        const uint32_t set = element_sets[i];
        if (!piece_after[set] || are_points) {
            SMC_TRY(add_piece(layout, set, error));
            piece_after[set] = (uint32_t)layout->piece_count;
        }
        layout->element_pieces[i] = piece_after[set] - 1;
    }
done:
    free(piece_after);
    return status;
}

static void widen_box(const sumac_mesh *mesh, uint32_t node, smc_gmsh_piece *piece)
{
    const double *const position = &mesh->coordinates[3 * (size_t)node];
    for (int axis = 0; axis < 3; axis++) {
        piece->low[axis] = SMC_MIN(piece->low[axis], position[axis]);
        piece->high[axis] = SMC_MAX(piece->high[axis], position[axis]);
    }
}

static void widen_boxes(const sumac_mesh *mesh, sumac_cell_type type, smc_gmsh_layout *layout)
{
    const smc_block *const block = &mesh->blocks[type];
    const size_t node_count = smc_cell_of(type)->node_count;
    for (size_t i = 0; i < block->count; i++) {
        smc_gmsh_piece *const piece = &layout->pieces[layout->element_pieces[block->first + i]];
        for (size_t node = 0; node < node_count; node++)
            widen_box(mesh, block->nodes[i * node_count + node], piece);
    }
}

static sumac_status add_link_pieces(const sumac_mesh *mesh, const smc_link *link,
                                    smc_gmsh_layout *layout)
{
    SMC_CHECK(add_piece(layout, 0, &mesh->context->error));
    SMC_CHECK(add_piece(layout, 0, &mesh->context->error));
    for (size_t p = 0; p < link->count; p++) {
        widen_box(mesh, link->pairs[p].slave, &layout->pieces[layout->piece_count - 2]);
        widen_box(mesh, link->pairs[p].master, &layout->pieces[layout->piece_count - 1]);
    }
    return SUMAC_OK;
}

sumac_status smc_gmsh_lay_out(const sumac_mesh *mesh, uint32_t dimension, smc_gmsh_layout *layout)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &mesh->context->error;
    uint32_t *element_sets = NULL;
    for (sumac_cell_type type = 0; (int)type < SMC_CELL_TYPES; type++) {
        if (smc_cell_of(type)->dimension == dimension)
            layout->element_count += mesh->blocks[type].count;
    }
    SMC_TRY(SMC_NEW(error, element_sets, layout->element_count));
    SMC_TRY(SMC_NEW(error, layout->element_pieces, layout->element_count));
    SMC_TRY(add_set(layout, (smc_gmsh_group_set){0}, error));
    /* Backwards, so that a walk from a set to the empty one meets ascending tags. */
    for (uint32_t index = mesh->group_count; index-- > 0;) {
        if (mesh->groups[index].dimension == dimension)
            SMC_TRY(split_sets(mesh, index, layout, element_sets));
    }
    SMC_TRY(make_pieces(layout, element_sets, dimension == 0, error));
    for (sumac_cell_type type = 0; (int)type < SMC_CELL_TYPES; type++) {
        if (smc_cell_of(type)->dimension == dimension)
            widen_boxes(mesh, type, layout);
    }
    layout->first_link_piece = layout->piece_count;
    for (uint32_t k = 0; k < mesh->link_count; k++) {
        if (mesh->links[k].dimension == dimension)
            SMC_TRY(add_link_pieces(mesh, &mesh->links[k], layout));
    }
done:
    free(element_sets);
    return status;
}

void smc_gmsh_layout_release(smc_gmsh_layout *layout)
{
    free(layout->sets);
    free(layout->pieces);
    free(layout->element_pieces);
    *layout = (smc_gmsh_layout){0};
}
