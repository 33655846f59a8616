#include "mesh/parent_maps.h"

#include "base/memory.h"
#include "element/children.h"
#include "element/nodes.h"

/* Where a child's node lies in the parent's reference cell, rounded once. */
static void locate_in_parent(const smc_cell *cell, const uint8_t *child_vertices, uint32_t node,
                             double point[3])
{
    uint32_t weights[SMC_MAX_CELL_VERTICES];
    const uint32_t sum = smc_node_weights(cell->shape, cell->order, node, weights);
    point[0] = point[1] = point[2] = 0;
    for (uint32_t v = 0; v < cell->vertex_count; v++) {
        double vertex[3];
        smc_lattice_point(cell->shape, child_vertices[v], vertex);
        for (uint32_t d = 0; d < 3; d++)
            point[d] += weights[v] * vertex[d];
    }
    for (uint32_t d = 0; d < 3; d++)
        point[d] /= sum;
}

static sumac_status tabulate_children(smc_parent_maps *maps, sumac_cell_type type, smc_error *error)
{
    const smc_cell *const cell = smc_cell_of(type);
    const uint32_t diagonals = cell->shape == SMC_TETRAHEDRON ? SMC_DIAGONALS : 1;
    const uint32_t count = smc_children_of(cell->shape, cell->shape, 0).count;
    maps->child_counts[type] = count;
    SMC_CHECK(SMC_NEW(error, maps->children[type], (size_t)diagonals * count * cell->node_count));
    smc_blend *blend = maps->children[type];
    for (uint32_t diagonal = 0; diagonal < diagonals; diagonal++) {
        const smc_children children = smc_children_of(cell->shape, cell->shape, diagonal);
        for (uint32_t k = 0; k < count; k++) {
            for (uint32_t node = 0; node < cell->node_count; node++) {
                double point[3];
                locate_in_parent(cell, children.vertices[k], node, point);
                *blend++ = smc_blend_at(type, point);
            }
        }
    }
    return SUMAC_OK;
}

sumac_status smc_parent_maps_create(const sumac_mesh *coarse, smc_parent_maps *maps)
{
    smc_error *const error = &coarse->context->error;
    maps->coarse = coarse;
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        const smc_cell *const cell = smc_cell_of(type);
        SMC_CHECK(SMC_NEW(error, maps->diagonals[type], coarse->blocks[type].count));
        if (sumac_mesh_type_count(coarse, type) == 0)
            continue;
        SMC_CHECK(SMC_NEW(error, maps->lattices[type], smc_lattice_size(cell->shape)));
        for (uint32_t index = 0; index < smc_lattice_size(cell->shape); index++) {
            double point[3];
            smc_lattice_point(cell->shape, index, point);
            maps->lattices[type][index] = smc_blend_at(type, point);
        }
        if (cell->order > 1)
            SMC_CHECK(tabulate_children(maps, type, error));
    }
    return SUMAC_OK;
}

void smc_parent_maps_release(smc_parent_maps *maps)
{
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        free(maps->diagonals[type]);
        free(maps->lattices[type]);
        free(maps->children[type]);
    }
}

static const uint32_t *parent_nodes(const smc_parent_maps *maps, sumac_cell_type type,
                                    size_t parent)
{
    return maps->coarse->blocks[type].nodes + parent * smc_cell_of(type)->node_count;
}

void smc_place_lattice_point(const void *data, sumac_cell_type type, uint32_t cell, uint32_t point,
                             double position[3])
{
    const smc_parent_maps *const maps = data;
    smc_blend_apply(&maps->lattices[type][point], maps->coarse->coordinates,
                    parent_nodes(maps, type, cell), position);
}

static const smc_blend *child_blend(const smc_parent_maps *maps, sumac_cell_type type,
                                    uint32_t cell, uint32_t node)
{
    const uint32_t count = maps->child_counts[type];
    const size_t child = maps->diagonals[type][cell / count] * count + cell % count;
    return &maps->children[type][child * smc_cell_of(type)->node_count + node];
}

void smc_place_child_node(const void *data, sumac_cell_type type, uint32_t cell, uint32_t point,
                          double position[3])
{
    const smc_parent_maps *const maps = data;
    smc_blend_apply(child_blend(maps, type, cell, point), maps->coarse->coordinates,
                    parent_nodes(maps, type, cell / maps->child_counts[type]), position);
}

/* Shape functions vanish exactly at the other nodes. */
uint32_t smc_find_child_node(const void *data, sumac_cell_type type, uint32_t cell, uint32_t node)
{
    const smc_parent_maps *const maps = data;
    const smc_blend *const blend = child_blend(maps, type, cell, node);
    if (blend->count > 1)
        return SMC_NO_INDEX;
    return parent_nodes(maps, type, cell / maps->child_counts[type])[blend->nodes[0]];
}
