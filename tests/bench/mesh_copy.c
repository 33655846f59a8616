/* Writes a binary copy of a mesh, refined or shuffled.
 *
 *   mesh_copy INPUT OUTPUT REFINEMENTS [shuffled]
 *
 * A shuffled copy has its nodes and cells in a random order, the same each time, and no groups. */
#include "measure.h"

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 32;
}

static int64_t *random_order(int64_t count, uint64_t *state)
{
    int64_t *const order = must_allocate(count, sizeof *order);
    for (int64_t k = 0; k < count; k++) {
        const uint64_t other = next_random(state) * (uint64_t)(k + 1) >> 32;
        order[k] = order[other];
        order[other] = k;
    }
    return order;
}

static void add_nodes(sumac_mesh_builder *builder, const sumac_mesh *mesh, const int64_t *places)
{
    const int64_t count = sumac_mesh_node_count(mesh), width = sumac_mesh_space_dimension(mesh);
    const double *const given = sumac_mesh_coordinates(mesh);
    double *const coordinates = must_allocate(count * width, sizeof *coordinates);
    for (int64_t node = 0; node < count; node++)
        memcpy(coordinates + places[node] * width, given + 3 * node, (size_t)width * sizeof *given);
    must(sumac_mesh_builder_add_nodes(builder, count, NULL, coordinates));
    free(coordinates);
}

static void add_cells(sumac_mesh_builder *builder, const sumac_mesh *mesh, sumac_cell_type type,
                      const int64_t *node_places, uint64_t *state)
{
    const int64_t count = sumac_mesh_type_count(mesh, type);
    const int64_t width = sumac_cell_type_node_count(type);
    int64_t *const given = must_allocate(count * width, sizeof *given);
    int64_t *const nodes = must_allocate(count * width, sizeof *nodes);
    int64_t *const places = random_order(count, state);
    must(sumac_mesh_copy_cells(mesh, type, count, NULL, given));
    for (int64_t cell = 0; cell < count; cell++)
        for (int64_t a = 0; a < width; a++)
            nodes[places[cell] * width + a] = 1 + node_places[given[cell * width + a]];
    must(sumac_mesh_builder_add_cells(builder, type, count, NULL, nodes));
    free(places);
    free(nodes);
    free(given);
}

static sumac_mesh *shuffle(const sumac_mesh *mesh)
{
    uint64_t state = 1;
    sumac_mesh_builder *builder = NULL;
    sumac_mesh *shuffled = NULL;
    int64_t *const places = random_order(sumac_mesh_node_count(mesh), &state);
    must(sumac_mesh_builder_create(context, sumac_mesh_space_dimension(mesh), 1, &builder));
    add_nodes(builder, mesh, places);
    for (sumac_cell_type type = 0; sumac_cell_type_name(type); type++)
        if (sumac_mesh_type_count(mesh, type) > 0)
            add_cells(builder, mesh, type, places, &state);
    must(sumac_mesh_builder_build(builder, SUMAC_UNUSED_REFUSE, &shuffled));
    sumac_mesh_builder_destroy(builder);
    free(places);
    return shuffled;
}

int main(int count, char **arguments)
{
    if (count != 4 && (count != 5 || strcmp(arguments[4], "shuffled") != 0))
        die("usage: mesh_copy INPUT OUTPUT REFINEMENTS [shuffled]");
    sumac_mesh *given = NULL, *fine = NULL;
    must(sumac_context_create(&context));
    must(sumac_mesh_read(context, arguments[1], &given));
    must(sumac_mesh_refine(given, (int32_t)strtol(arguments[3], NULL, 10), &fine));
    sumac_mesh *const shuffled = count == 5 ? shuffle(fine) : NULL;
    must(sumac_mesh_write(shuffled ? shuffled : fine, arguments[2], SUMAC_ENCODING_BINARY));
    sumac_mesh_destroy(shuffled);
    sumac_mesh_destroy(fine);
    sumac_mesh_destroy(given);
    sumac_context_destroy(context);
    return 0;
}
