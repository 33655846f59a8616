#include "mesh/fixture.h"

#include "mesh/facets.h"
#include "mesh/groups.h"
#include "mesh/jacobian.h"
#include "mesh/number_map.h"

#include <math.h>

sumac_context *context;

void fixture_start(void)
{
    tap_require(sumac_context_create(&context), NULL);
}

int fixture_finish(void)
{
    tap_ok(context->references == 1, "every mesh has let go of the context");
    sumac_context_destroy(context);
    return tap_done();
}

void must(sumac_status status)
{
    tap_require(status, context);
    if (status != SUMAC_OK)
        abort(); /* not reached, which analysers cannot see from here */
}

bool fails(sumac_status status, sumac_status expected, const char *part, const char *description)
{
    return tap_fails(status, expected, sumac_context_message(context), part, "%s", description);
}

void use_threads(const char *count)
{
    must(setenv("SUMAC_THREADS", count, 1) == 0 ? SUMAC_OK : SUMAC_ERROR_MEMORY);
}

uint64_t next_random(void)
{
    static uint64_t counter;
    return smc_scramble(++counter);
}

sumac_mesh *sample_mesh(const double (*positions)[3], size_t node_count, const element *elements,
                        size_t element_count)
{
    smc_mesh_builder *builder = NULL;
    sumac_mesh *mesh = NULL;
    must(smc_mesh_builder_create(context, "sample", &builder));
    for (size_t n = 0; n < node_count; n++)
        must(smc_mesh_builder_add_node(builder, (int64_t)n + 1, positions[n]));
    for (size_t e = 0; e < element_count; e++)
        must(smc_mesh_builder_add_element(builder, elements[e].type, (int64_t)e + 101,
                                          elements[e].nodes, &elements[e].tag,
                                          elements[e].tag != 0));
    must(smc_mesh_builder_finish(builder, &mesh));
    smc_mesh_builder_destroy(builder);
    return mesh;
}

sumac_mesh *mixed_mesh(void)
{
    static const double positions[][3] = {{0, 0, 0},       {1, 0, 0},        {1, 1, 0}, {0, 1, 0},
                                          {0, 0, 1},       {1, 0, 1},        {1, 1, 1}, {0, 1, 1},
                                          {0.5, 0.5, 1.5}, {0.5, -0.5, 1.5}, {2, 0, 0}, {2, 1, 0}};
    static const element elements[] = {{SUMAC_CELL_PYRAMID5, {5, 6, 7, 8, 9}, 1},
                                       {SUMAC_CELL_PRISM6, {2, 6, 11, 3, 7, 12}, 2},
                                       {SUMAC_CELL_HEX8, {1, 2, 3, 4, 5, 6, 7, 8}, 0},
                                       {SUMAC_CELL_TET4, {5, 6, 9, 10}, 2},
                                       {SUMAC_CELL_QUAD4, {1, 2, 3, 4}, 3},
                                       {SUMAC_CELL_TRI3, {9, 7, 8}, 3},
                                       {SUMAC_CELL_QUAD4, {5, 6, 7, 8}, 4},
                                       {SUMAC_CELL_LINE2, {9, 10}, 5},
                                       {SUMAC_CELL_POINT, {12}, 6}};
    return SAMPLE_MESH(positions, elements);
}

sumac_mesh *box_mesh(sumac_cell_type type, int64_t x, int64_t y, int64_t z)
{
    sumac_mesh *mesh = NULL;
    must(sumac_mesh_create_box(context, type, (int64_t[]){x, y, z}, &mesh));
    return mesh;
}

sumac_mesh *refined(const sumac_mesh *mesh, int32_t levels)
{
    sumac_mesh *fine = NULL;
    must(sumac_mesh_refine(mesh, levels, &fine));
    return fine;
}

void move_nodes(sumac_mesh *mesh, uint32_t space_dimension, void (*move)(double position[3]))
{
    mesh->space_dimension = SMC_MAX(mesh->space_dimension, space_dimension);
    for (size_t n = 0; n < mesh->node_count; n++)
        move(mesh->coordinates + 3 * n);
}

double measure_of(const sumac_mesh *mesh)
{
    double measure = NAN;
    if (sumac_mesh_measure(mesh, &measure) != SUMAC_OK)
        tap_note("%s", sumac_context_message(context));
    return measure;
}

size_t exterior_count(const sumac_mesh *mesh)
{
    smc_facet_list exterior;
    must(smc_mesh_exterior_facets(mesh, &exterior));
    free(exterior.facets);
    return exterior.count;
}

const smc_group *group_of(const sumac_mesh *mesh, const char *text)
{
    const smc_group *group = NULL;
    must(smc_mesh_find_group(mesh, text, &group));
    if (!group)
        must(SMC_FAIL(&context->error, SUMAC_ERROR_INPUT, "there is no group %s", text));
    return group;
}

bool is_positively_oriented(const sumac_mesh *mesh)
{
    const smc_scaled_mesh scaled = smc_mesh_scaled(mesh);
    bool holds = true;
    for (uint32_t c = 0; c < mesh->cell_count; c++) {
        sumac_cell_type type;
        const uint32_t *const nodes = smc_mesh_element_nodes(mesh, mesh->dimension, c, &type);
        smc_vector3 offsets[SMC_MAX_CELL_NODES];
        smc_jacobian jacobian;
        smc_gather_offsets(&scaled, nodes, smc_cell_of(type)->node_count, offsets);
        smc_jacobian_at(type, (double[3]){0.25, 0.25, 0.25}, &jacobian);
        const smc_vector3 density = smc_density_at(&jacobian, mesh->dimension, offsets);
        holds &= (mesh->dimension == 2 ? density.z : density.x) > 0;
    }
    return holds;
}

static bool has_sound_groups(const sumac_mesh *mesh, const uint32_t counts[4])
{
    bool holds = true;
    for (uint32_t g = 0; g < mesh->group_count; g++) {
        const smc_group *const group = &mesh->groups[g];
        holds &= g == 0 || group[-1].dimension < group->dimension ||
                 (group[-1].dimension == group->dimension && group[-1].tag < group->tag);
        for (uint32_t m = 0; m < group->count; m++)
            holds &= group->members[m] < counts[group->dimension] &&
                     (m == 0 || group->members[m - 1] < group->members[m]);
    }
    return holds;
}

bool is_well_formed(const sumac_mesh *mesh)
{
    uint8_t *is_used = NULL;
    must(SMC_NEW(&context->error, is_used, mesh->node_count));
    uint32_t counts[4] = {0};
    bool holds = true;
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        const smc_block *const block = &mesh->blocks[type];
        const smc_cell *const cell = smc_cell_of(type);
        holds &= block->first == counts[cell->dimension];
        counts[cell->dimension] += block->count;
        for (size_t i = 0; holds && i < (size_t)block->count * cell->node_count; i++) {
            holds = block->nodes[i] < mesh->node_count;
            if (holds && cell->dimension == mesh->dimension)
                is_used[block->nodes[i]] = 1;
        }
    }
    for (uint32_t n = 0; n < mesh->node_count; n++)
        holds &= is_used[n] && (n == 0 || mesh->node_numbers[n - 1] < mesh->node_numbers[n]);
    free(is_used);
    return holds && mesh->cell_count == counts[mesh->dimension] && has_sound_groups(mesh, counts);
}

/* The group's nodes are exactly those on the side. */
static bool covers_side(const sumac_mesh *mesh, const smc_group *group, uint32_t side)
{
    uint8_t *marks = NULL;
    must(SMC_NEW(&context->error, marks, mesh->node_count));
    smc_group_mark_nodes(mesh, group, marks);
    bool holds = true;
    for (size_t n = 0; n < mesh->node_count; n++)
        holds &= marks[n] == (mesh->coordinates[3 * n + side / 2] == side % 2);
    free(marks);
    return holds;
}

bool has_box_sides(const sumac_mesh *mesh)
{
    static const char *const names[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
    smc_facet_list exterior;
    uint8_t *marks = NULL;
    must(smc_mesh_exterior_facets(mesh, &exterior));
    must(SMC_NEW(&context->error, marks, exterior.count));
    bool holds = mesh->group_count == 2 * mesh->dimension + 1 &&
                 group_of(mesh, "body")->count == mesh->cell_count;
    size_t members = 0;
    for (uint32_t side = 0; side < SMC_MIN(2 * mesh->dimension, SMC_LENGTH(names)); side++) {
        const smc_group *const group = group_of(mesh, names[side]);
        size_t not_exterior = 0;
        must(smc_group_mark_facets(mesh, group, &exterior, marks, &not_exterior));
        holds &= not_exterior == 0 && covers_side(mesh, group, side);
        members += group->count;
    }
    for (size_t f = 0; f < exterior.count; f++)
        holds &= marks[f];
    free(marks);
    free(exterior.facets);
    return holds && members == exterior.count;
}
