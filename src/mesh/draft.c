#include "mesh/draft.h"

#include "base/parallel.h"
#include "device/host_memory.h"
#include "mesh/repeats.h"
#include "mesh/sort.h"

#include <inttypes.h>
#include <string.h>

enum { GRAIN = 1 << 15 };

/* Where the draft's nodes and elements end up; SMC_NO_INDEX for those left out. An array is NULL if
 * nothing moves. */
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

typedef struct block_nodes {
    uint32_t *nodes;
    const uint32_t *indices;
} block_nodes;

static sumac_status renumber_nodes(void *data, const smc_range *range)
{
    const block_nodes job = *(const block_nodes *)data;
    for (size_t k = range->begin; k < range->end; k++)
        job.nodes[k] = job.indices[job.nodes[k]];
    return SUMAC_OK;
}

static bool has_all_nodes(const uint32_t *nodes, size_t width)
{
    bool has_all = true;
    for (size_t a = 0; a < width; a++)
        has_all &= nodes[a] != SMC_NO_INDEX;
    return has_all;
}

/* Closes the gaps in a block. `places` holds each element's original on entry, and its new index on
 * return. `is_wanted` is by original; NULL wants all. */
static void compact_block(smc_block *block, size_t width, const uint8_t *is_wanted,
                          uint32_t *places)
{
    const size_t count = block->count;
    block->count = 0;
    for (size_t e = 0; e < count; e++) {
        const uint32_t *const nodes = block->nodes + e * width;
        if (places[e] != e) {
            places[e] = places[places[e]];
        } else if ((!is_wanted || is_wanted[e]) && has_all_nodes(nodes, width)) {
            memmove(block->nodes + block->count * width, nodes, width * sizeof *nodes);
            block->numbers[block->count] = block->numbers[e];
            places[e] = block->count++;
        } else {
            places[e] = SMC_NO_INDEX;
        }
    }
}

static void mark_grouped(const smc_mesh_draft *draft, sumac_cell_type type,
                         const uint32_t *originals, uint8_t *marks)
{
    for (size_t g = 0; g < draft->group_count; g++) {
        const smc_mesh_draft_group *const group = &draft->groups[g];
        if (group->dimension != smc_cell_of(type)->dimension)
            continue;
        for (size_t m = 0; m < group->count; m++)
            for (size_t k = 0; group->members[m].type == type && k <= group->members[m].more; k++)
                marks[originals[group->members[m].index + k]] = 1;
    }
}

/* Moves a draft block's arrays to the mesh. */
static sumac_status take_block(smc_mesh_draft *draft, sumac_mesh *mesh, sumac_cell_type type,
                               renumbering *indices)
{
    smc_error *const error = &mesh->context->error;
    const smc_cell *const cell = smc_cell_of(type);
    const bool are_cells = cell->dimension == mesh->dimension;
    smc_block *const block = &mesh->blocks[type];
    uint32_t **const places = &indices->elements[type];
    *block = (smc_block){.count = (uint32_t)draft->blocks[type].count,
                         .nodes = draft->blocks[type].nodes,
                         .numbers = draft->blocks[type].numbers};
    draft->blocks[type] = (smc_mesh_draft_block){0};
    if (block->count == 0)
        return SUMAC_OK;
    if (!are_cells || !draft->keeps_repeated_cells)
        SMC_CHECK(smc_find_repeats(block->nodes, block->count, cell->node_count, places, error));
    if (indices->nodes)
        SMC_CHECK(smc_parallel_for((size_t)block->count * cell->node_count, GRAIN, renumber_nodes,
                                   &(block_nodes){block->nodes, indices->nodes}, error));
    uint8_t *is_grouped = NULL;
    if (!are_cells) {
        if (!*places)
            SMC_CHECK(smc_list_originals(block->count, places, error));
        SMC_CHECK(SMC_NEW(error, is_grouped, block->count));
        mark_grouped(draft, type, *places, is_grouped);
    }
    if (*places)
        compact_block(block, cell->node_count, is_grouped, *places);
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
    uint64_t most = 0;
    for (size_t m = 0; m < source->count; m++)
        most += (uint64_t)source->members[m].more + 1;
    if (most > SMC_MAX_COUNT)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "a mesh can have at most %" PRIu32 " elements in a group", SMC_MAX_COUNT);
    SMC_CHECK(SMC_NEW_PAGES(error, group->members, most));
    bool ascends = true;
    uint32_t count = 0, least = 0; /* that the next member of an ascending list can be */
    for (size_t m = 0; m < source->count; m++) {
        const smc_mesh_draft_member run = source->members[m];
        const uint32_t *const places = indices->elements[run.type];
        const uint32_t first = mesh->blocks[run.type].first;
        for (uint32_t e = run.index; e <= run.index + run.more; e++) {
            const uint32_t place = places ? places[e] : e;
            if (place == SMC_NO_INDEX)
                continue;
            ascends &= first + place >= least;
            group->members[count++] = first + place;
            least = first + place + 1;
        }
    }
    group->count = count;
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
    SMC_TRY(smc_mesh_draft_take_nodes(draft, mesh, &indices.nodes));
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
