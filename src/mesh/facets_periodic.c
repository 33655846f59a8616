/* Pairs facets whose vertices have been paired. facets_mapped.c pairs vertices by position. */
#include "mesh/facets_periodic.h"

#include "base/memory.h"

#include <string.h>

typedef struct smc_facet_key {
    uint32_t vertices[4]; /* ascending, then SMC_NO_INDEX */
    uint32_t facet;
} smc_facet_key;

uint32_t smc_facet_vertices(const sumac_mesh *mesh, smc_facet facet, uint32_t in_cell[4],
                            uint32_t in_mesh[4])
{
    sumac_cell_type type = SUMAC_CELL_POINT;
    uint32_t places[SMC_MAX_FACET_NODES];
    const uint32_t *const nodes = smc_mesh_element_nodes(mesh, mesh->dimension, facet.cell, &type);
    const uint32_t count = smc_cell_of(smc_cell_facet(type, facet.local, places))->vertex_count;
    for (uint32_t k = 0; k < count; k++) {
        in_cell[k] = places[k];
        if (in_mesh)
            in_mesh[k] = nodes[places[k]];
    }
    return count;
}

static smc_facet_key key_of(const uint32_t *vertices, uint32_t count, uint32_t facet)
{
    smc_facet_key key = {{SMC_NO_INDEX, SMC_NO_INDEX, SMC_NO_INDEX, SMC_NO_INDEX}, facet};
    for (uint32_t k = 0; k < count; k++) {
        uint32_t at = k;
        for (; at > 0 && key.vertices[at - 1] > vertices[k]; at--)
            key.vertices[at] = key.vertices[at - 1];
        key.vertices[at] = vertices[k];
    }
    return key;
}

static int compare_keys(const void *first, const void *second)
{
    const smc_facet_key *const a = first, *const b = second;
    return memcmp(a->vertices, b->vertices, sizeof a->vertices);
}

sumac_status smc_facet_finder_create(const sumac_mesh *mesh, const smc_facet_list *exterior,
                                     smc_facet_finder *finder)
{
    *finder = (smc_facet_finder){.mesh = mesh, .exterior = exterior};
    SMC_CHECK(SMC_NEW(&mesh->context->error, finder->keys, exterior->count));
    SMC_CHECK(SMC_NEW(&mesh->context->error, finder->master_of, mesh->node_count));
    memset(finder->master_of, 0xFF, mesh->node_count * sizeof *finder->master_of);
    for (uint32_t f = 0; f < exterior->count; f++) {
        uint32_t in_cell[4], vertices[4];
        const uint32_t count = smc_facet_vertices(mesh, exterior->facets[f], in_cell, vertices);
        finder->keys[f] = key_of(vertices, count, f);
    }
    qsort(finder->keys, exterior->count, sizeof *finder->keys, compare_keys);
    return SUMAC_OK;
}

void smc_facet_finder_release(smc_facet_finder *finder)
{
    free(finder->keys);
    free(finder->master_of);
    *finder = (smc_facet_finder){0};
}

/* Looks for the turn or reflection that lays one ring of vertices on the other. */
static bool match_rings(const uint32_t *a, const uint32_t *b, uint32_t count, uint8_t *corners)
{
    for (uint32_t way = 0; way < 2 * count; way++) {
        uint32_t k = 0, code = 0;
        for (; k < count; k++) {
            const uint32_t at = (way < count ? way + k : way - k) % count;
            if (a[k] != b[at])
                break;
            code |= at << 2 * k;
        }
        *corners = (uint8_t)code;
        if (k == count)
            return true;
    }
    return false;
}

bool smc_find_master_facet(const smc_facet_finder *finder, uint32_t slave, smc_periodic_facet *pair)
{
    const smc_facet_list *const exterior = finder->exterior;
    uint32_t in_cell[4], wanted[4], found[4] = {0};
    const uint32_t count =
        smc_facet_vertices(finder->mesh, exterior->facets[slave], in_cell, wanted);
    for (uint32_t k = 0; k < count; k++)
        if ((wanted[k] = finder->master_of[wanted[k]]) == SMC_NO_INDEX)
            return false;
    const smc_facet_key key = key_of(wanted, count, slave);
    const smc_facet_key *const master =
        bsearch(&key, finder->keys, exterior->count, sizeof key, compare_keys);
    if (!master || master->facet == slave)
        return false;
    *pair = (smc_periodic_facet){.slave = slave, .master = master->facet};
    smc_facet_vertices(finder->mesh, exterior->facets[master->facet], in_cell, found);
    return match_rings(wanted, found, count, &pair->corners);
}

sumac_status smc_pair_linked_facets(const smc_facet_finder *finder, const smc_link *link,
                                    smc_periodic_list *pairs)
{
    sumac_status status = SUMAC_OK;
    if (link->dimension + 1 != finder->mesh->dimension)
        return SUMAC_OK;
    for (size_t k = 0; k < link->count; k++)
        finder->master_of[link->pairs[k].slave] = link->pairs[k].master;
    for (uint32_t f = 0; f < finder->exterior->count; f++) {
        SMC_TRY(SMC_RESERVE(&finder->mesh->context->error, pairs->facets, pairs->capacity,
                            pairs->count + 1));
        pairs->count += smc_find_master_facet(finder, f, &pairs->facets[pairs->count]);
    }
done:
    for (size_t k = 0; k < link->count; k++)
        finder->master_of[link->pairs[k].slave] = SMC_NO_INDEX;
    return status;
}
