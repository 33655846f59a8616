/* Moves periodic facets from a problem's boundary to its interior. */
#include "assemble/periodic.h"
#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

static int64_t number_of(const sumac_mesh *mesh, smc_facet facet, sumac_cell_type *type)
{
    *type = smc_mesh_element_type(mesh, mesh->dimension, facet.cell);
    return mesh->blocks[*type].numbers[facet.cell - mesh->blocks[*type].first];
}

static smc_interior_facet join(const sumac_problem *problem, smc_periodic_facet pair)
{
    const smc_facet slave = problem->exterior.list.facets[pair.slave];
    const smc_facet master = problem->exterior.list.facets[pair.master];
    sumac_cell_type types[2];
    const int64_t slave_number = number_of(problem->mesh, slave, &types[0]);
    const int64_t master_number = number_of(problem->mesh, master, &types[1]);
    if (types[0] == types[1] ? pair.slave < pair.master : slave_number < master_number)
        return (smc_interior_facet){{slave, master}, pair.corners};
    uint32_t vertices[4], inverse = 0;
    for (uint32_t k = smc_facet_vertices(problem->mesh, slave, vertices, NULL); k-- > 0;)
        inverse |= k << 2 * (pair.corners >> 2 * k & 3);
    return (smc_interior_facet){{master, slave}, (uint8_t)inverse};
}

/* A facet with what the interior list is sorted by. */
typedef struct ranked {
    uint64_t key;
    smc_interior_facet facet;
} ranked;

static ranked rank(const sumac_mesh *mesh, smc_interior_facet facet)
{
    uint64_t key = 0;
    for (size_t side = 0; side < 2; side++)
        key = key * SMC_CELL_TYPES +
              (uint64_t)smc_mesh_element_type(mesh, mesh->dimension, facet.sides[side].cell);
    return (ranked){(key << 32 | facet.sides[0].cell) * SMC_MAX_CELL_FACETS + facet.sides[0].local,
                    facet};
}

static int compare_ranked(const void *first, const void *second)
{
    const ranked *const a = first, *const b = second;
    return (a->key > b->key) - (a->key < b->key);
}

/* Notes the partners, and lists the pairs that are new. */
static sumac_status note_pairs(const sumac_problem *problem, const smc_periodic_list *pairs,
                               uint32_t *partners, ranked *added, size_t *added_count)
{
    for (size_t k = 0; k < pairs->count; k++) {
        const smc_periodic_facet pair = pairs->facets[k];
        if (partners[pair.slave] == pair.master)
            continue;
        const uint32_t taken = partners[pair.slave] != SMC_NO_INDEX ? pair.slave : pair.master;
        sumac_cell_type type = SUMAC_CELL_POINT;
        if (problem->interior.facets && partners[taken] != SMC_NO_INDEX)
            return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                            "%s: a facet of element %" PRId64 " is periodic with two others, and "
                            "an interior integral needs one",
                            problem->mesh->name,
                            number_of(problem->mesh, problem->exterior.list.facets[taken], &type));
        partners[pair.slave] = pair.master;
        partners[pair.master] = pair.slave;
        added[(*added_count)++] = rank(problem->mesh, join(problem, pair));
    }
    return SUMAC_OK;
}

static sumac_status merge(const sumac_problem *problem, ranked *added, size_t added_count,
                          smc_interior_list *merged)
{
    const smc_interior_list *const old = &problem->interior;
    if (old->count + added_count > SMC_MAX_COUNT / 2)
        return SMC_FAIL(problem->error, SUMAC_ERROR_UNSUPPORTED,
                        "%s has too many interior and periodic facets", problem->mesh->name);
    SMC_CHECK(SMC_NEW(problem->error, merged->facets, old->count + added_count));
    qsort(added, added_count, sizeof *added, compare_ranked);
    for (size_t from_old = 0, from_added = 0; from_old < old->count || from_added < added_count;) {
        const bool takes_old =
            from_added == added_count ||
            (from_old < old->count &&
             rank(problem->mesh, old->facets[from_old]).key < added[from_added].key);
        merged->facets[merged->count++] =
            takes_old ? old->facets[from_old++] : added[from_added++].facet;
    }
    return SUMAC_OK;
}

sumac_status smc_problem_join_facets(sumac_problem *problem, const smc_periodic_list *pairs)
{
    sumac_status status = SUMAC_OK;
    const size_t count = problem->exterior.list.count;
    uint32_t *partners = NULL;
    ranked *added = NULL;
    size_t added_count = 0;
    smc_interior_list merged = {0};
    SMC_TRY(SMC_NEW(problem->error, partners, count));
    SMC_TRY(SMC_NEW(problem->error, added, pairs->count));
    for (size_t f = 0; f < count; f++)
        partners[f] = problem->partners ? problem->partners[f] : SMC_NO_INDEX;
    SMC_TRY(note_pairs(problem, pairs, partners, added, &added_count));
    if (problem->interior.facets) {
        SMC_TRY(merge(problem, added, added_count, &merged));
        SMC_TRY(smc_problem_swap_interior(problem, &merged));
    }
    uint32_t *const replaced = problem->partners;
    problem->partners = partners;
    partners = replaced;
done:
    free(partners);
    free(added);
    free(merged.facets);
    return status;
}
