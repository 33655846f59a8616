#include "mesh/draft.h"

#include "base/memory.h"
#include "mesh/repeats.h"
#include "mesh/sort.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A coordinate that varies by less than this share of the mesh's extent is constant. */
static const double flatness = 1e-12;

/* Where the draft's nodes and elements end up; SMC_NO_INDEX for those left out. */
typedef struct renumbering {
    uint32_t *nodes;
    uint32_t *elements[SMC_CELL_TYPES]; /* indices within the block */
} renumbering;

static sumac_status find_dimension(const smc_mesh_draft *draft, sumac_mesh *mesh)
{
    mesh->dimension = draft->dimension;
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++)
        if (draft->blocks[type].count > 0)
            mesh->dimension = SMC_MAX(mesh->dimension, smc_cell_of(type)->dimension);
    if (mesh->dimension == 0)
        return SMC_FAIL(&mesh->context->error, SUMAC_ERROR_INPUT,
                        "the mesh has no cells: no lines, surface elements or volume elements");
    return SUMAC_OK;
}

static void mark_used_nodes(const smc_mesh_draft *draft, uint32_t dimension, uint32_t *marks)
{
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        const smc_mesh_draft_block *const block = &draft->blocks[type];
        const smc_cell *const cell = smc_cell_of(type);
        const size_t count = cell->dimension == dimension ? block->count * cell->node_count : 0;
        for (size_t i = 0; i < count; i++)
            marks[block->nodes[i]] = 1;
    }
}

static sumac_status check_all_used(const smc_mesh_draft *draft, const uint32_t *marks,
                                   smc_error *error)
{
    for (size_t n = 0; n < draft->node_count; n++)
        if (!marks[n])
            return SMC_FAIL(error, SUMAC_ERROR_INPUT,
                            "node %" PRId64 " is in no cell, so it would have no unknowns; leave "
                            "it out, or use a builder with SUMAC_UNUSED_DROP",
                            draft->nodes[n].number);
    return SUMAC_OK;
}

static sumac_status take_nodes(const smc_mesh_draft *draft, sumac_mesh *mesh, uint32_t *indices)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &mesh->context->error;
    smc_keyed *used = NULL;
    SMC_TRY(SMC_NEW(error, used, draft->node_count));
    mark_used_nodes(draft, mesh->dimension, indices);
    if (draft->refuses_unused_nodes)
        SMC_TRY(check_all_used(draft, indices, error));
    for (uint32_t n = 0; n < draft->node_count; n++) {
        const int64_t number = draft->nodes[n].number;
        if (indices[n]) /* the key orders negative numbers too */
            used[mesh->node_count++] = (smc_keyed){(uint64_t)number - (uint64_t)INT64_MIN, n};
        indices[n] = SMC_NO_INDEX;
        mesh->last_node_number = SMC_MAX(mesh->last_node_number, number);
    }
    mesh->unused_node_count = (int64_t)(draft->node_count - mesh->node_count);

    SMC_TRY(smc_sort_keyed(used, mesh->node_count, error));
    SMC_TRY(SMC_NEW(error, mesh->node_numbers, mesh->node_count));
    SMC_TRY(SMC_NEW(error, mesh->coordinates, 3 * (size_t)mesh->node_count));
    for (uint32_t n = 0; n < mesh->node_count; n++) {
        const smc_mesh_draft_node *const node = &draft->nodes[used[n].value];
        indices[used[n].value] = n;
        mesh->node_numbers[n] = node->number;
        memcpy(mesh->coordinates + 3 * (size_t)n, node->position, sizeof node->position);
    }
done:
    free(used);
    return status;
}

/* Drops z, and then y, while it is constant but for round-off. */
static void find_space(sumac_mesh *mesh)
{
    double low[3], high[3], tolerance = 0;
    smc_mesh_bounds(mesh, low, high);
    for (uint32_t d = 0; d < 3; d++)
        tolerance = SMC_MAX(tolerance, flatness * high[d] - flatness * low[d]);
    for (mesh->space_dimension = 3; mesh->space_dimension > mesh->dimension;
         mesh->space_dimension--) {
        const uint32_t d = mesh->space_dimension - 1;
        const double nearest_zero = low[d] > 0 ? low[d] : SMC_MIN(high[d], 0);
        if (high[d] - low[d] > tolerance + 4 * DBL_EPSILON * fabs(nearest_zero))
            break;
        for (size_t n = 0; n < mesh->node_count; n++)
            mesh->coordinates[3 * n + d] = nearest_zero;
    }
}

static bool renumber_nodes(const uint32_t *indices, const uint32_t *from, uint32_t *to,
                           size_t width)
{
    bool are_all_kept = true;
    for (size_t a = 0; a < width; a++) {
        to[a] = indices[from[a]];
        are_all_kept &= to[a] != SMC_NO_INDEX;
    }
    return are_all_kept;
}

/* Moves a draft block's arrays to the mesh and closes the gaps in them. On entry the renumbering
 * holds each element's original. `is_wanted` is by original; NULL wants all. */
static void compact_block(smc_mesh_draft *draft, sumac_mesh *mesh, sumac_cell_type type,
                          const uint8_t *is_wanted, const renumbering *indices)
{
    const size_t width = smc_cell_of(type)->node_count, count = draft->blocks[type].count;
    uint32_t *const places = indices->elements[type];
    smc_block block = {.nodes = draft->blocks[type].nodes, .numbers = draft->blocks[type].numbers};
    draft->blocks[type] = (smc_mesh_draft_block){0};
    for (size_t e = 0; e < count; e++) {
        if (places[e] != e) {
            places[e] = places[places[e]];
        } else if ((!is_wanted || is_wanted[e]) &&
                   renumber_nodes(indices->nodes, block.nodes + e * width,
                                  block.nodes + block.count * width, width)) {
            block.numbers[block.count] = block.numbers[e];
            places[e] = block.count++;
        } else {
            places[e] = SMC_NO_INDEX;
        }
    }
    mesh->blocks[type] = block;
}

static void mark_grouped(const smc_mesh_draft *draft, sumac_cell_type type,
                         const uint32_t *originals, uint8_t *marks)
{
    for (size_t g = 0; g < draft->group_count; g++) {
        const smc_mesh_draft_group *const group = &draft->groups[g];
        if (group->dimension != smc_cell_of(type)->dimension)
            continue;
        for (size_t m = 0; m < group->count; m++)
            if (group->members[m].type == type)
                marks[originals[group->members[m].index]] = 1;
    }
}

static sumac_status take_block(smc_mesh_draft *draft, sumac_mesh *mesh, sumac_cell_type type,
                               renumbering *indices)
{
    smc_error *const error = &mesh->context->error;
    const smc_mesh_draft_block *const block = &draft->blocks[type];
    const smc_cell *const cell = smc_cell_of(type);
    SMC_CHECK(SMC_NEW(error, indices->elements[type], block->count));
    uint32_t *const originals = indices->elements[type];
    if (draft->keeps_repeated_cells && cell->dimension == mesh->dimension)
        for (uint32_t e = 0; e < block->count; e++)
            originals[e] = e;
    else
        SMC_CHECK(smc_find_repeats(block->nodes, block->count, cell->node_count, originals, error));
    uint8_t *is_grouped = NULL;
    if (cell->dimension < mesh->dimension) {
        SMC_CHECK(SMC_NEW(error, is_grouped, block->count));
        mark_grouped(draft, type, originals, is_grouped);
    }
    compact_block(draft, mesh, type, is_grouped, indices);
    free(is_grouped);
    return SUMAC_OK;
}

/* Sorts the members and drops those that are there twice. */
static sumac_status tidy_members(smc_group *group, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const uint32_t count = group->count;
    smc_keyed *sorted = NULL;
    SMC_TRY(SMC_NEW(error, sorted, count));
    for (uint32_t m = 0; m < count; m++)
        sorted[m].key = group->members[m];
    SMC_TRY(smc_sort_keyed(sorted, count, error));
    group->count = 0;
    for (uint32_t m = 0; m < count; m++)
        if (m == 0 || sorted[m].key != sorted[m - 1].key)
            group->members[group->count++] = (uint32_t)sorted[m].key;
done:
    free(sorted);
    return status;
}

static sumac_status take_group(const smc_mesh_draft_group *source, const sumac_mesh *mesh,
                               const renumbering *indices, smc_group *group)
{
    smc_error *const error = &mesh->context->error;
    *group = (smc_group){.dimension = source->dimension, .tag = source->tag};
    SMC_CHECK(smc_copy_string(error, source->name ? source->name : "", &group->name));
    SMC_CHECK(SMC_NEW(error, group->members, source->count));
    bool ascends = true;
    for (size_t m = 0; m < source->count; m++) {
        const smc_mesh_draft_member member = source->members[m];
        const uint32_t place = indices->elements[member.type][member.index];
        if (place == SMC_NO_INDEX)
            continue;
        const uint32_t index = mesh->blocks[member.type].first + place;
        ascends &= group->count == 0 || group->members[group->count - 1] < index;
        group->members[group->count++] = index;
    }
    return ascends ? SUMAC_OK : tidy_members(group, error);
}

static int compare_groups(const void *first, const void *second)
{
    const smc_group *const a = first, *const b = second;
    if (a->dimension != b->dimension)
        return a->dimension < b->dimension ? -1 : 1;
    return (a->tag > b->tag) - (a->tag < b->tag);
}

static sumac_status take_groups(const smc_mesh_draft *draft, sumac_mesh *mesh,
                                const renumbering *indices)
{
    SMC_CHECK(SMC_NEW(&mesh->context->error, mesh->groups, draft->group_count));
    mesh->group_count = (uint32_t)draft->group_count;
    for (uint32_t g = 0; g < mesh->group_count; g++)
        SMC_CHECK(take_group(&draft->groups[g], mesh, indices, &mesh->groups[g]));
    qsort(mesh->groups, mesh->group_count, sizeof *mesh->groups, compare_groups);
    return SUMAC_OK;
}

sumac_status smc_mesh_draft_finish(smc_mesh_draft *draft, sumac_mesh *mesh)
{
    sumac_status status = SUMAC_OK;
    renumbering indices = {0};
    SMC_TRY(find_dimension(draft, mesh));
    SMC_TRY(SMC_NEW(&mesh->context->error, indices.nodes, draft->node_count));
    SMC_TRY(take_nodes(draft, mesh, indices.nodes));
    mesh->space_dimension = draft->space_dimension;
    if (mesh->space_dimension == 0)
        find_space(mesh);
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++)
        SMC_TRY(take_block(draft, mesh, type, &indices));
    smc_mesh_index_blocks(mesh);
    SMC_TRY(take_groups(draft, mesh, &indices));
done:
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++)
        free(indices.elements[type]);
    free(indices.nodes);
    return status;
}

void smc_mesh_draft_release(smc_mesh_draft *draft)
{
    for (size_t g = 0; g < draft->group_count; g++) {
        free(draft->groups[g].name);
        free(draft->groups[g].members);
    }
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        free(draft->blocks[type].nodes);
        free(draft->blocks[type].numbers);
    }
    free(draft->groups);
    free(draft->nodes);
    *draft = (smc_mesh_draft){0};
}
