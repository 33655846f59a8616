#include "assemble/meshes.h"

#include "mesh/facets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TAGS = 16, SCATTERING_PRIME = 7919 };

sumac_mesh *oracle_mesh(const char *name)
{
    sumac_mesh *mesh = NULL;
    require(sumac_mesh_read(test_context(), tap_source_path("tests/oracle/%s.msh", name), &mesh));
    return mesh;
}

sumac_mesh *plain_box(sumac_cell_type type, int64_t divisions)
{
    const int64_t counts[3] = {divisions, divisions, divisions};
    sumac_mesh *mesh = NULL;
    require(sumac_mesh_create_box(test_context(), type, counts, &mesh));
    return mesh;
}

static void distort_line(double p[3])
{
    p[0] += 0.1 * sin(3 * p[0]);
}

static void distort_plane(double p[3])
{
    const double x = p[0], y = p[1];
    p[0] += 0.1 * sin(2 * x + 3 * y);
    p[1] += 0.1 * cos(3 * x - y);
}

static void distort_solid(double p[3])
{
    const double x = p[0], y = p[1], z = p[2];
    p[0] += 0.06 * sin(2 * x + 3 * y - z);
    p[1] += 0.06 * cos(3 * x - y + 2 * z);
    p[2] += 0.06 * sin(x - 2 * y + 3 * z);
}

sumac_mesh *distorted_box(sumac_cell_type type, int64_t divisions)
{
    void (*const moves[])(double[3]) = {NULL, distort_line, distort_plane, distort_solid};
    return edited(plain_box(type, divisions),
                  (mesh_edit){.move = moves[smc_cell_of(type)->dimension], .scatters_cells = true});
}

smc_mesh_builder *start_mesh(void)
{
    smc_mesh_builder *builder = NULL;
    require(smc_mesh_builder_create(test_context(), "test.msh", &builder));
    return builder;
}

sumac_mesh *finish_mesh(smc_mesh_builder *builder)
{
    sumac_mesh *mesh = NULL;
    require(smc_mesh_builder_finish(builder, &mesh));
    smc_mesh_builder_destroy(builder);
    return mesh;
}

sumac_mesh *mixed_solid(void)
{
    /* A cube with a pyramid on top, a tetrahedron against that, and a prism at its side. */
    static const double nodes[][3] = {{0, 0, 0},       {1, 0, 0},        {1, 1, 0},   {0, 1, 0},
                                      {0, 0, 1},       {1, 0, 1},        {1, 1, 1},   {0, 1, 1},
                                      {0.5, 0.5, 1.8}, {0.5, -0.6, 1.7}, {2, 0.5, 0}, {2, 0.5, 1}};
    static const struct {
        sumac_cell_type type;
        int64_t nodes[8];
    } cells[] = {{SUMAC_CELL_PYRAMID5, {5, 6, 7, 8, 9}},
                 {SUMAC_CELL_HEX8, {1, 2, 3, 4, 5, 6, 7, 8}},
                 {SUMAC_CELL_PRISM6, {2, 11, 3, 6, 12, 7}},
                 {SUMAC_CELL_TET4, {5, 6, 9, 10}}};
    smc_mesh_builder *const builder = start_mesh();
    for (size_t k = 0; k < SMC_LENGTH(nodes); k++)
        require(smc_mesh_builder_add_node(builder, (int64_t)k + 1, nodes[k]));
    for (size_t k = 0; k < SMC_LENGTH(cells); k++)
        require(smc_mesh_builder_add_element(builder, cells[k].type, (int64_t)k + 1, cells[k].nodes,
                                             NULL, 0));
    sumac_mesh *const coarse = finish_mesh(builder);
    sumac_mesh *fine = NULL;
    require(sumac_mesh_refine(coarse, 2, &fine));
    sumac_mesh_destroy(coarse);
    return edited(fine, (mesh_edit){.move = distort_solid, .scatters_cells = true});
}

sumac_mesh *fan_mesh(int64_t triangles)
{
    smc_mesh_builder *const builder = start_mesh();
    require(smc_mesh_builder_add_node(builder, 1, (const double[3]){0}));
    for (int64_t k = 0; k < triangles; k++) {
        const double angle = 2 * M_PI * (double)k / (double)triangles;
        require(smc_mesh_builder_add_node(builder, k + 2, (double[3]){cos(angle), sin(angle)}));
    }
    for (int64_t k = 0; k < triangles; k++)
        require(smc_mesh_builder_add_element(builder, SUMAC_CELL_TRI3, k + 1,
                                             (int64_t[]){1, k + 2, (k + 1) % triangles + 2}, NULL,
                                             0));
    return edited(finish_mesh(builder), (mesh_edit){.scatters_cells = true});
}

static void add_nodes(smc_mesh_builder *builder, const sumac_mesh *mesh, const mesh_edit *edit)
{
    for (size_t node = 0; node < mesh->node_count; node++) {
        double position[3];
        memcpy(position, mesh->coordinates + 3 * node, sizeof position);
        if (edit->move)
            edit->move(position);
        require(smc_mesh_builder_add_node(builder, edit->node_numbers[node], position));
    }
}

sumac_mesh *boundary_of(const sumac_mesh *mesh)
{
    smc_mesh_builder *const builder = start_mesh();
    smc_facet_list exterior = {0};
    add_nodes(builder, mesh, &(mesh_edit){.node_numbers = mesh->node_numbers});
    require(smc_mesh_exterior_facets(mesh, &exterior));
    for (size_t k = 0; k < exterior.count; k++) {
        sumac_cell_type type = SUMAC_CELL_POINT;
        uint32_t local[SMC_MAX_FACET_NODES];
        int64_t numbers[SMC_MAX_FACET_NODES];
        const uint32_t *const nodes =
            smc_mesh_element_nodes(mesh, mesh->dimension, exterior.facets[k].cell, &type);
        type = smc_cell_facet(type, exterior.facets[k].local, local);
        for (uint32_t a = 0; a < smc_cell_of(type)->node_count; a++)
            numbers[a] = mesh->node_numbers[nodes[local[a]]];
        require(smc_mesh_builder_add_element(builder, type, (int64_t)k + 1, numbers, NULL, 0));
    }
    free(exterior.facets);
    return finish_mesh(builder);
}

/* The node at the mirror image of another: a line is turned round, other shapes swap two axes. */
static uint32_t mirrored_node(sumac_cell_type type, uint32_t node)
{
    double point[3], other[3];
    smc_cell_node(type, node, point);
    for (uint32_t a = 0;; a++) {
        smc_cell_node(type, a, other);
        if (smc_cell_of(type)->dimension == 1
                ? fabs(other[0] + point[0] - 1) < 1e-12
                : other[0] == point[1] && other[1] == point[0] && other[2] == point[2])
            return a;
    }
}

static int compare_indices(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static size_t list_tags(const sumac_mesh *mesh, uint32_t dimension, uint32_t index, int64_t *tags)
{
    size_t count = 0;
    for (const smc_group *group = mesh->groups; group != mesh->groups + mesh->group_count; group++)
        if (group->dimension == dimension && group->count > 0 &&
            bsearch(&index, group->members, group->count, sizeof index, compare_indices))
            tags[count++] = group->tag;
    return count;
}

static void add_element(smc_mesh_builder *builder, const sumac_mesh *mesh, const mesh_edit *edit,
                        sumac_cell_type type, uint32_t k)
{
    const smc_cell *const cell = smc_cell_of(type);
    const smc_block *const block = &mesh->blocks[type];
    const uint32_t *const nodes = block->nodes + (size_t)k * cell->node_count;
    const bool reverses =
        cell->dimension == mesh->dimension && edit->reverses_every && k % edit->reverses_every == 0;
    int64_t numbers[SMC_MAX_CELL_NODES] = {0}, tags[MAX_TAGS];
    for (uint32_t a = 0; a < cell->node_count; a++)
        numbers[a] = edit->node_numbers[nodes[reverses ? mirrored_node(type, a) : a]];
    if (edit->collapses_prisms && type == SUMAC_CELL_PRISM6) {
        memmove(numbers + 3, numbers + 2, 4 * sizeof *numbers);
        numbers[7] = numbers[6];
        type = SUMAC_CELL_HEX8;
    }
    size_t tag_count = list_tags(mesh, cell->dimension, block->first + k, tags);
    if (edit->groups_each_element)
        tags[tag_count++] = FIRST_OWN_TAG + block->first + k;
    require(
        smc_mesh_builder_add_element(builder, type, block->numbers[k], numbers, tags, tag_count));
}

sumac_mesh *edited(sumac_mesh *mesh, mesh_edit edit)
{
    smc_mesh_builder *const builder = start_mesh();
    const uint64_t stride = edit.scatters_cells ? SCATTERING_PRIME : 1;
    if (!edit.node_numbers)
        edit.node_numbers = mesh->node_numbers;
    add_nodes(builder, mesh, &edit);
    for (sumac_cell_type type = SUMAC_CELL_POINT; type <= SMC_LAST_CELL_TYPE; type++)
        for (uint32_t k = 0; k < mesh->blocks[type].count; k++)
            add_element(builder, mesh, &edit, type,
                        (uint32_t)(k * stride % mesh->blocks[type].count));
    for (uint32_t k = 0; k < mesh->group_count; k++)
        if (*mesh->groups[k].name)
            require(smc_mesh_builder_name_group(builder, mesh->groups[k].dimension,
                                                mesh->groups[k].tag, mesh->groups[k].name));
    sumac_mesh_destroy(mesh);
    return finish_mesh(builder);
}

double measure_of(const sumac_mesh *mesh)
{
    double measure = 0;
    require(sumac_mesh_measure(mesh, &measure));
    return measure;
}

double *interpolate(const sumac_mesh *mesh, size_t components,
                    void (*field)(const double position[3], double values[3]))
{
    double *const values = allocate(mesh->node_count * components, sizeof *values);
    for (size_t node = 0; node < mesh->node_count; node++) {
        double all[3] = {0};
        field(mesh->coordinates + 3 * node, all);
        memcpy(values + node * components, all, components * sizeof *all);
    }
    return values;
}
