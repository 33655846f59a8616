/* Pairs the facets of two sides by where a map takes their vertices. */
#include "mesh/facets_periodic.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Two vertices match within this share of the shortest edge of the slave's cells. */
#define TOLERANCE 1e-4

enum { SLAVE, MASTER };

/* A master's image, and how far that lies along a direction in which no mesh has its rows. */
typedef struct image {
    double along, position[3];
    uint32_t master;
    bool is_taken;
} image;

typedef struct matcher {
    const smc_facet_finder *finder;
    const smc_periodic_sides *sides;
    smc_error *error;
    double *reach; /* by node: the tolerance if it is a slave, else 0 */
    uint8_t *is_master;
    image *images;
    size_t image_count;
} matcher;

void smc_affine_apply(const smc_affine_map *map, const double position[3], double result[3])
{
    for (size_t i = 0; i < 3; i++)
        result[i] = map->linear[i][0] * position[0] + map->linear[i][1] * position[1] +
                    map->linear[i][2] * position[2] + map->shift[i];
}

static const double *position_of(const sumac_mesh *mesh, uint32_t node)
{
    return mesh->coordinates + 3 * (size_t)node;
}

/* In the maximum norm, which neither overflows nor underflows. */
static double distance(const double *a, const double *b)
{
    return fmax(fmax(fabs(a[0] - b[0]), fabs(a[1] - b[1])), fabs(a[2] - b[2]));
}

/* Changes by less than the distance does. */
static double project(const double *position)
{
    return 0.4342944819 * position[0] + 0.3183098862 * position[1] + 0.2360679775 * position[2];
}

static uint32_t list_vertices(const smc_facet_finder *finder, const uint8_t *marks, size_t facet,
                              uint32_t *vertices)
{
    uint32_t in_cell[4];
    if (!marks[facet])
        return 0;
    return smc_facet_vertices(finder->mesh, finder->exterior->facets[facet], in_cell, vertices);
}

smc_affine_map smc_find_translation(const smc_facet_finder *finder, const smc_periodic_sides *sides)
{
    double lows[2][3] = {{INFINITY, INFINITY, INFINITY}, {INFINITY, INFINITY, INFINITY}};
    for (size_t side = SLAVE; side <= MASTER; side++) {
        for (size_t f = 0; f < finder->exterior->count; f++) {
            uint32_t vertices[4];
            for (uint32_t k = list_vertices(finder, sides->marks[side], f, vertices); k-- > 0;)
                for (size_t i = 0; i < 3; i++)
                    lows[side][i] = fmin(lows[side][i], position_of(finder->mesh, vertices[k])[i]);
        }
    }
    smc_affine_map map = {0};
    for (size_t i = 0; i < 3; i++) {
        map.linear[i][i] = 1;
        map.shift[i] = lows[SLAVE][i] - lows[MASTER][i];
    }
    return map;
}

static void note_reach(const matcher *job, uint32_t cell, uint32_t vertex)
{
    const sumac_mesh *const mesh = job->finder->mesh;
    sumac_cell_type type = SUMAC_CELL_POINT;
    const uint32_t *const nodes = smc_mesh_element_nodes(mesh, mesh->dimension, cell, &type);
    for (uint32_t a = 0; a < smc_cell_of(type)->vertex_count; a++) {
        const double reach =
            TOLERANCE * distance(position_of(mesh, vertex), position_of(mesh, nodes[a]));
        if (reach > 0 && (job->reach[vertex] == 0 || reach < job->reach[vertex]))
            job->reach[vertex] = reach;
    }
}

static int compare_images(const void *first, const void *second)
{
    const image *const a = first, *const b = second;
    if (a->along != b->along)
        return a->along < b->along ? -1 : 1;
    return (a->master > b->master) - (a->master < b->master);
}

static sumac_status list_sides(matcher *job, const smc_affine_map *map)
{
    const smc_facet_finder *const finder = job->finder;
    size_t count = 0;
    for (size_t f = 0; f < finder->exterior->count; f++) {
        uint32_t vertices[4];
        for (uint32_t k = list_vertices(finder, job->sides->marks[SLAVE], f, vertices); k-- > 0;)
            note_reach(job, finder->exterior->facets[f].cell, vertices[k]);
        for (uint32_t k = list_vertices(finder, job->sides->marks[MASTER], f, vertices); k-- > 0;) {
            count += !job->is_master[vertices[k]];
            job->is_master[vertices[k]] = 1;
        }
    }
    SMC_CHECK(SMC_NEW(job->error, job->images, count));
    for (uint32_t node = 0; node < finder->mesh->node_count; node++) {
        if (!job->is_master[node])
            continue;
        image *const own = &job->images[job->image_count++];
        smc_affine_apply(map, position_of(finder->mesh, node), own->position);
        own->along = project(own->position);
        own->master = node;
    }
    qsort(job->images, count, sizeof *job->images, compare_images);
    return SUMAC_OK;
}

static image *find_nearest(const matcher *job, const double *position, double reach)
{
    const double along = project(position);
    size_t low = 0;
    for (size_t high = job->image_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (job->images[middle].along < along - reach)
            low = middle + 1;
        else
            high = middle;
    }
    image *nearest = NULL;
    for (; low < job->image_count && job->images[low].along <= along + reach; low++) {
        const double apart = distance(job->images[low].position, position);
        if (!job->images[low].is_taken && apart <= reach &&
            (!nearest || apart < distance(nearest->position, position)))
            nearest = &job->images[low];
    }
    return nearest;
}

static sumac_status refuse_node(const matcher *job, size_t side, uint32_t node, const char *what)
{
    const sumac_mesh *const mesh = job->finder->mesh;
    const double *const position = position_of(mesh, node);
    return SMC_FAIL(job->error, SUMAC_ERROR_INPUT,
                    "%s: %snode %" PRId64 " (%g, %g, %g) of '%s' has no periodic partner in '%s'",
                    mesh->name, what, mesh->node_numbers[node], position[0], position[1],
                    position[2], job->sides->names[side], job->sides->names[1 - side]);
}

static sumac_status match_vertices(const matcher *job)
{
    const sumac_mesh *const mesh = job->finder->mesh;
    for (uint32_t node = 0; node < mesh->node_count; node++) {
        if (job->reach[node] == 0)
            continue;
        image *const partner = find_nearest(job, position_of(mesh, node), job->reach[node]);
        if (!partner)
            return refuse_node(job, SLAVE, node, "");
        partner->is_taken = true;
        job->finder->master_of[node] = partner->master;
    }
    for (size_t k = 0; k < job->image_count; k++)
        if (!job->images[k].is_taken)
            return refuse_node(job, MASTER, job->images[k].master, "");
    return SUMAC_OK;
}

static sumac_status refuse_facet(const matcher *job, size_t side, size_t facet)
{
    uint32_t vertices[4] = {0};
    list_vertices(job->finder, job->sides->marks[side], facet, vertices);
    return refuse_node(job, side, vertices[0], "the nodes match, but a facet at ");
}

static sumac_status match_facets(const matcher *job, uint8_t *is_paired, smc_periodic_list *pairs)
{
    const uint8_t *const *const marks = job->sides->marks;
    const size_t count = job->finder->exterior->count;
    for (uint32_t f = 0; f < count; f++) {
        smc_periodic_facet pair;
        if (!marks[SLAVE][f])
            continue;
        if (!smc_find_master_facet(job->finder, f, &pair) || !marks[MASTER][pair.master])
            return refuse_facet(job, SLAVE, f);
        SMC_CHECK(SMC_RESERVE(job->error, pairs->facets, pairs->capacity, pairs->count + 1));
        pairs->facets[pairs->count++] = pair;
        is_paired[pair.master] = 1;
    }
    for (size_t f = 0; f < count; f++)
        if (marks[MASTER][f] && !is_paired[f])
            return refuse_facet(job, MASTER, f);
    return SUMAC_OK;
}

static sumac_status check_apart(const matcher *job)
{
    for (size_t f = 0; f < job->finder->exterior->count; f++)
        if (job->sides->marks[SLAVE][f] && job->sides->marks[MASTER][f])
            return SMC_FAIL(job->error, SUMAC_ERROR_INPUT,
                            "%s: '%s' and '%s' share a facet, so they cannot be periodic",
                            job->finder->mesh->name, job->sides->names[SLAVE],
                            job->sides->names[MASTER]);
    return SUMAC_OK;
}

sumac_status smc_pair_mapped_facets(const smc_facet_finder *finder, const smc_periodic_sides *sides,
                                    const smc_affine_map *map, smc_periodic_list *pairs)
{
    sumac_status status = SUMAC_OK;
    const sumac_mesh *const mesh = finder->mesh;
    matcher job = {.finder = finder, .sides = sides, .error = &mesh->context->error};
    uint8_t *is_paired = NULL;
    SMC_TRY(check_apart(&job));
    SMC_TRY(SMC_NEW(job.error, job.reach, mesh->node_count));
    SMC_TRY(SMC_NEW(job.error, job.is_master, mesh->node_count));
    SMC_TRY(SMC_NEW(job.error, is_paired, finder->exterior->count));
    SMC_TRY(list_sides(&job, map));
    SMC_TRY(match_vertices(&job));
    SMC_TRY(match_facets(&job, is_paired, pairs));
done:
    memset(finder->master_of, 0xFF, mesh->node_count * sizeof *finder->master_of);
    free(job.reach);
    free(job.is_master);
    free(job.images);
    free(is_paired);
    return status;
}
