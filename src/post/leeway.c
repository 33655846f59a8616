#include "post/leeway.h"

#include "base/memory.h"
#include "post/cell_tools.h"
#include "space/layout.h"

#include <math.h>

/* Pieces that meet at more than some 64 degrees form a corner. */
static const double CORNER_SINE = 0.9;

/* An edge or a face at one vertex. */
typedef struct piece {
    smc_entity_key key;
    uint32_t dimension;
    smc_vector3 direction; /* a unit tangent or normal, of either sign */
} piece;

typedef struct survey {
    const sumac_mesh *mesh;
    const double *coordinates;
    uint32_t vertex;
    size_t count, capacity;
    piece *pieces; /* those that only one cell has */
    sumac_status status;
} survey;

static smc_vector3 edge(const survey *job, uint32_t from, uint32_t to)
{
    return smc_difference(smc_node_position(job->coordinates, to),
                          smc_node_position(job->coordinates, from));
}

/* Adds a piece that has the vertex, or removes it if another cell has added it. */
static sumac_status toggle(survey *job, const smc_cell *shape, const uint32_t *nodes)
{
    const uint32_t count = shape->vertex_count;
    bool touches = false;
    for (uint32_t v = 0; v < count; v++)
        touches |= nodes[v] == job->vertex;
    if (!touches || shape->dimension == 0)
        return SUMAC_OK;
    const smc_entity_key key = smc_entity_key_of(nodes, smc_corners_of_set((1U << count) - 1));
    for (size_t k = 0; k < job->count; k++)
        if (smc_compare_entity_keys(&job->pieces[k].key, &key) == 0) {
            job->pieces[k] = job->pieces[--job->count];
            return SUMAC_OK;
        }
    const smc_vector3 way =
        shape->dimension == 1
            ? edge(job, nodes[0], nodes[1])
            : smc_cross(edge(job, nodes[0], nodes[2]), edge(job, nodes[1], nodes[count - 1]));
    const double length = sqrt(smc_dot(way, way));
    SMC_CHECK(SMC_RESERVE(&job->mesh->context->error, job->pieces, job->capacity, job->count + 1));
    if (length > 0)
        job->pieces[job->count++] =
            (piece){key, shape->dimension, {way.x / length, way.y / length, way.z / length}};
    return SUMAC_OK;
}

/* A surface or a curve in a larger space is its own boundary too. */
static void visit_cell(void *data, uint32_t index)
{
    survey *const job = data;
    sumac_cell_type type = SUMAC_CELL_POINT;
    const uint32_t *const nodes =
        smc_mesh_element_nodes(job->mesh, job->mesh->dimension, index, &type);
    const smc_cell *const cell = smc_cell_of(type);
    if (job->status == SUMAC_OK && cell->dimension < job->mesh->space_dimension)
        job->status = toggle(job, cell, nodes);
    for (uint32_t f = 0; job->status == SUMAC_OK && f < cell->facet_count; f++) {
        uint32_t own[SMC_MAX_FACET_NODES];
        const smc_cell *const facet = smc_cell_of(smc_cell_facet(type, f, own));
        for (uint32_t v = 0; v < facet->vertex_count; v++)
            own[v] = nodes[own[v]];
        job->status = toggle(job, facet, own);
    }
}

/* The sine of the greatest angle that is no corner. */
static double find_turn(const survey *job)
{
    double turn = 0;
    for (size_t i = 0; i < job->count; i++)
        for (size_t j = 0; j < i; j++) {
            const smc_vector3 axis = smc_cross(job->pieces[i].direction, job->pieces[j].direction);
            const double sine = sqrt(smc_dot(axis, axis));
            if (job->pieces[i].dimension == job->pieces[j].dimension && sine < CORNER_SINE)
                turn = SMC_MAX(turn, sine);
        }
    return turn;
}

/* Chords of length h that turn by an angle a miss their circle by h a / 8. Curved cells miss it by
 * far less than they bulge. */
sumac_status smc_leeway(const sumac_mesh *mesh, const double *coordinates,
                        const smc_cell_tree *tree, uint32_t cell, double *leeway)
{
    sumac_cell_type type = SUMAC_CELL_POINT;
    const uint32_t *const nodes = smc_mesh_element_nodes(mesh, mesh->dimension, cell, &type);
    const double diameter = smc_vertex_diameter(coordinates, type, nodes), reach = 0;
    const double bulge = smc_cell_tree_bulge(tree, cell);
    survey job = {.mesh = mesh, .coordinates = coordinates};
    double turn = 0;
    for (uint32_t v = 0; job.status == SUMAC_OK && v < smc_cell_of(type)->vertex_count; v++) {
        job.vertex = nodes[v];
        job.count = 0;
        smc_cell_tree_search(tree, coordinates + 3 * (size_t)nodes[v], &reach, visit_cell, &job);
        const double own = find_turn(&job);
        turn = SMC_MAX(turn, own);
    }
    free(job.pieces);
    *leeway = SMC_MAX(bulge, diameter * turn) / 4;
    return job.status;
}
