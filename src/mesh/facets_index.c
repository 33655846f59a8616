#include "mesh/facets_index.h"

smc_corners smc_facet_corners(sumac_cell_type type, uint32_t facet)
{
    uint32_t places[SMC_MAX_FACET_NODES];
    const sumac_cell_type facet_type = smc_cell_facet(type, facet, places);
    return smc_corners_of(places, smc_cell_of(facet_type)->vertex_count);
}

smc_corners smc_own_corners(sumac_cell_type type)
{
    static const uint32_t in_order[SMC_MAX_ENTITY_VERTICES] = {0, 1, 2, 3};
    return smc_corners_of(in_order, smc_cell_of(type)->vertex_count);
}

void smc_add_facet_sources(const sumac_mesh *mesh, uint32_t dimension, smc_star_index *index)
{
    const bool are_cells = dimension == mesh->dimension;
    index->node_count = mesh->node_count;
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        const smc_cell *const cell = smc_cell_of(type);
        if (cell->dimension != dimension || mesh->blocks[type].count == 0)
            continue;
        smc_entity_source *const source = &index->sources[index->source_count++];
        *source = (smc_entity_source){.type = type,
                                      .count = mesh->blocks[type].count,
                                      .width = cell->node_count,
                                      .nodes = mesh->blocks[type].nodes,
                                      .local_count = are_cells ? cell->facet_count : 1};
        for (uint32_t facet = 0; facet < source->local_count; facet++)
            source->locals[facet] =
                are_cells ? smc_facet_corners(type, facet) : smc_own_corners(type);
    }
}
