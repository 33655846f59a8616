#include "space/turning.h"

#include "mesh/number_map.h"
#include "space/space.h"

#include <string.h>

enum { MAX_SYMMETRIES = 48 };

typedef struct symmetries {
    uint32_t count;
    uint32_t nodes[MAX_SYMMETRIES][SMC_MAX_CELL_NODES];
} symmetries;

static uint64_t next_random(void)
{
    static uint64_t counter;
    return smc_scramble(++counter);
}

static bool is_edge(smc_shape shape, uint32_t a, uint32_t b)
{
    for (uint32_t point = 0; point < smc_lattice_size(shape); point++)
        if (smc_lattice_vertices(shape, point) == (1U << a | 1U << b))
            return true;
    return false;
}

static uint32_t image_of_node(sumac_cell_type type, const uint32_t *vertices, uint32_t node)
{
    const smc_finite_element element = smc_finite_element_of(type);
    uint32_t own[SMC_MAX_CELL_VERTICES], moved[SMC_MAX_CELL_VERTICES] = {0};
    smc_finite_element_weights(&element, node, own);
    for (uint32_t v = 0; v < smc_cell_of(type)->vertex_count; v++)
        moved[vertices[v]] = own[v];
    for (uint32_t image = 0;; image++) {
        smc_finite_element_weights(&element, image, own);
        if (memcmp(own, moved, sizeof own) == 0)
            return image;
    }
}

/* Extends a map of the first `known` vertices in every way that keeps the edges. */
static void find_symmetries(sumac_cell_type type, uint32_t *vertices, uint32_t known,
                            symmetries *found)
{
    const smc_cell *const cell = smc_cell_of(type);
    if (known == cell->vertex_count) {
        for (uint32_t node = 0; node < cell->node_count; node++)
            found->nodes[found->count][node] = image_of_node(type, vertices, node);
        found->count++;
        return;
    }
    for (vertices[known] = 0; vertices[known] < cell->vertex_count; vertices[known]++) {
        bool fits = true;
        for (uint32_t v = 0; v < known && fits; v++)
            fits = vertices[v] != vertices[known] &&
                   is_edge(cell->shape, v, known) ==
                       is_edge(cell->shape, vertices[v], vertices[known]);
        if (fits)
            find_symmetries(type, vertices, known + 1, found);
    }
}

sumac_mesh *turned(sumac_mesh *mesh)
{
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        if (!smc_has_cells(mesh, type))
            continue;
        const size_t width = smc_cell_of(type)->node_count;
        symmetries all = {0};
        find_symmetries(type, (uint32_t[SMC_MAX_CELL_VERTICES]){0}, 0, &all);
        for (size_t c = 0; all.count > 0 && c < mesh->blocks[type].count; c++) {
            uint32_t *const nodes = mesh->blocks[type].nodes + c * width, old[SMC_MAX_CELL_NODES];
            const uint32_t *const image = all.nodes[next_random() % all.count];
            memcpy(old, nodes, width * sizeof *nodes);
            for (size_t a = 0; a < width; a++)
                nodes[a] = old[image[a]];
        }
    }
    return mesh;
}

sumac_mesh *shuffled(sumac_mesh *mesh)
{
    int64_t *const numbers = allocate(mesh->node_count, sizeof *numbers);
    for (uint32_t node = 0; node < mesh->node_count; node++) {
        const uint64_t other = next_random() % (node + 1);
        numbers[node] = numbers[other];
        numbers[other] = 3 * (int64_t)node + 2;
    }
    mesh = edited(mesh, (mesh_edit){.node_numbers = numbers, .scatters_cells = true});
    free(numbers);
    return turned(mesh);
}

sumac_mesh *layered_solid(void)
{
    static const double nodes[][3] = {{0, 0, 0},       {1.1, 0, 0.1},   {1, 0.9, 0},
                                      {-0.1, 1, 0.1},  {0, 0.1, 1},     {1, 0, 1.2},
                                      {1.2, 1.1, 1},   {0, 1, 0.9},     {0.5, 0.1, 1.8},
                                      {0.4, 0.9, 1.9}, {0.5, -0.9, 1.3}};
    static const struct {
        sumac_cell_type type;
        int64_t nodes[8];
    } cells[] = {{SUMAC_CELL_PRISM6, {5, 9, 6, 8, 10, 7}},
                 {SUMAC_CELL_HEX8, {1, 2, 3, 4, 5, 6, 7, 8}},
                 {SUMAC_CELL_TET4, {5, 6, 9, 11}}};
    smc_mesh_builder *const builder = start_mesh();
    for (size_t k = 0; k < SMC_LENGTH(nodes); k++)
        require(smc_mesh_builder_add_node(builder, (int64_t)k + 1, nodes[k]));
    for (size_t k = 0; k < SMC_LENGTH(cells); k++)
        require(smc_mesh_builder_add_element(builder, cells[k].type, (int64_t)k + 1, cells[k].nodes,
                                             NULL, 0));
    sumac_mesh *const coarse = finish_mesh(builder);
    sumac_mesh *fine = NULL;
    require(sumac_mesh_refine(coarse, 1, &fine));
    sumac_mesh_destroy(coarse);
    return fine;
}
