#include "mesh/link_search.h"

#include "base/memory.h"
#include "mesh/facets.h"

#include <math.h>

/* Of the mesh's extent. Gmsh places the nodes of a curve to about 1e-9 of its length. */
static const double share_allowed = 1e-7;

typedef struct smc_projected_node {
    double projection;
    uint32_t node;
} smc_projected_node;

/* Onto a direction that no grid follows. Projections differ by less than some coordinate does. */
static double project(const double position[3])
{
    return 0.2718281828 * position[0] + 0.3141592654 * position[1] + 0.1414213562 * position[2];
}

static int compare_projections(const void *first, const void *second)
{
    const smc_projected_node *const a = first, *const b = second;
    if (a->projection != b->projection)
        return a->projection < b->projection ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

static const double *position_of(const sumac_mesh *mesh, uint32_t node)
{
    return mesh->coordinates + 3 * (size_t)node;
}

sumac_status smc_link_search_create(const sumac_mesh *mesh, smc_link_search *search)
{
    sumac_status status = SUMAC_OK;
    smc_facet_list exterior = {0};
    uint8_t *is_listed = NULL;
    size_t capacity = 0;
    search->mesh = mesh;
    SMC_TRY(smc_mesh_exterior_facets(mesh, &exterior));
    SMC_TRY(SMC_NEW(&mesh->context->error, is_listed, mesh->node_count));
    for (size_t f = 0; f < exterior.count; f++) {
        uint32_t nodes[SMC_MAX_FACET_NODES];
        const smc_cell *const side =
            smc_cell_of(smc_mesh_facet_nodes(mesh, exterior.facets[f], nodes));
        SMC_TRY(SMC_RESERVE(&mesh->context->error, search->nodes, capacity,
                            search->count + side->vertex_count));
        for (uint32_t v = 0; v < side->vertex_count; is_listed[nodes[v++]] = 1)
            if (!is_listed[nodes[v]])
                search->nodes[search->count++] =
                    (smc_projected_node){project(position_of(mesh, nodes[v])), nodes[v]};
    }
    if (search->count > 0)
        qsort(search->nodes, search->count, sizeof *search->nodes, compare_projections);
    double low[3], high[3];
    smc_mesh_bounds(mesh, low, high);
    for (uint32_t d = 0; d < 3; d++)
        search->tolerance =
            SMC_MAX(search->tolerance, share_allowed * high[d] - share_allowed * low[d]);
done:
    free(is_listed);
    free(exterior.facets);
    return status;
}

/* The nearest within the tolerance, or SMC_NO_INDEX. */
static uint32_t find_vertex(const smc_link_search *search, const double position[3])
{
    const double projection = project(position);
    size_t first = 0;
    for (size_t end = search->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (search->nodes[middle].projection < projection - search->tolerance)
            first = middle + 1;
        else
            end = middle;
    }
    uint32_t nearest = SMC_NO_INDEX;
    double least = search->tolerance;
    for (size_t k = first;
         k < search->count && search->nodes[k].projection <= projection + search->tolerance; k++) {
        const double *const x = position_of(search->mesh, search->nodes[k].node);
        const double distance = fmax(fmax(fabs(x[0] - position[0]), fabs(x[1] - position[1])),
                                     fabs(x[2] - position[2]));
        if (distance < least) {
            least = distance;
            nearest = search->nodes[k].node;
        }
    }
    return nearest;
}

sumac_status smc_link_search_pair(const smc_link_search *search, smc_link *link)
{
    size_t capacity = 0;
    for (size_t k = 0; k < search->count; k++) {
        const double *const x = position_of(search->mesh, search->nodes[k].node);
        double image[3];
        for (uint32_t d = 0; d < 3; d++) {
            const double *const row = link->transform[d];
            image[d] = row[0] * x[0] + row[1] * x[1] + row[2] * x[2] + row[3];
        }
        const uint32_t slave = find_vertex(search, image);
        if (slave == SMC_NO_INDEX)
            continue;
        SMC_CHECK(
            SMC_RESERVE(&search->mesh->context->error, link->pairs, capacity, link->count + 1));
        link->pairs[link->count++] = (smc_node_pair){slave, search->nodes[k].node};
    }
    return SUMAC_OK;
}
