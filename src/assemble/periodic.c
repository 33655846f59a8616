/* Finds the periodic facets that a user means, between two groups or from the mesh's links. */
#include "assemble/periodic.h"

#include "assemble/position.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

/* A share of the mesh's size, far above the round-off of a map that is affine. */
#define AFFINITY 1e-9

static double size_of(const sumac_mesh *mesh)
{
    double low[3], high[3], size = 0;
    smc_mesh_bounds(mesh, low, high);
    for (size_t i = 0; i < 3; i++)
        size = fmax(size, fmax(fabs(low[i]), fabs(high[i])));
    return size;
}

static bool agrees_at_nodes(const sumac_mesh *mesh, smc_evaluator *evaluator,
                            const smc_affine_map *map, double tolerance)
{
    enum { PROBES = 64 };
    for (size_t node = 0; node < mesh->node_count; node += mesh->node_count / PROBES + 1) {
        double wanted[3], found[3];
        smc_evaluate_at(evaluator, mesh->coordinates + 3 * node, wanted);
        smc_affine_apply(map, mesh->coordinates + 3 * node, found);
        for (size_t i = 0; i < mesh->space_dimension; i++)
            if (!(fabs(found[i] - wanted[i]) <= tolerance))
                return false;
    }
    return true;
}

/* Steps along each axis by a power of two as large as the mesh, so that a shift costs no digits. */
static sumac_status read_map(const sumac_mesh *mesh, const char *text, smc_affine_map *map)
{
    smc_evaluator *evaluator = NULL;
    int exponent = 0;
    SMC_CHECK(smc_compile_position(mesh, text, &evaluator));
    (void)frexp(size_of(mesh), &exponent);
    const double step = ldexp(1, exponent);
    double position[3] = {0};
    for (size_t i = mesh->space_dimension; i < 3; i++)
        position[i] = mesh->coordinates[i];
    *map = (smc_affine_map){.linear = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    smc_evaluate_at(evaluator, position, map->shift);
    for (size_t j = 0; j < mesh->space_dimension; j++) {
        double moved[3];
        position[j] = step;
        smc_evaluate_at(evaluator, position, moved);
        position[j] = 0;
        for (size_t i = 0; i < mesh->space_dimension; i++)
            map->linear[i][j] = (moved[i] - map->shift[i]) / step;
    }
    const bool is_affine = agrees_at_nodes(mesh, evaluator, map, AFFINITY * step);
    smc_evaluator_destroy(evaluator);
    if (!is_affine)
        return SMC_FAIL(&mesh->context->error, SUMAC_ERROR_INPUT,
                        "the periodic map '%s' is not affine", text);
    return SUMAC_OK;
}

static sumac_status mark_facets(sumac_problem *problem, const char *group, uint8_t **marks)
{
    smc_selection selection;
    SMC_CHECK(SMC_NEW(problem->error, *marks, problem->exterior.list.count));
    SMC_CHECK(smc_selection_create(problem->mesh, &problem->exterior, group, &selection));
    const sumac_status status = smc_select_facets(&selection, *marks);
    smc_selection_release(&selection);
    if (status == SUMAC_OK && !memchr(*marks, 1, problem->exterior.list.count))
        return SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                        "%s: '%s' selects no exterior facet to be periodic", problem->mesh->name,
                        group);
    return status;
}

/* What both ways of finding facets hold. */
typedef struct search {
    sumac_problem *problem;
    size_t ties_before;
    smc_facet_finder finder;
    smc_periodic_list pairs;
} search;

static sumac_status begin_search(sumac_problem *problem, search *job)
{
    *job = (search){.problem = problem, .ties_before = problem->ties.count};
    SMC_CHECK(smc_exterior_require(problem->mesh, &problem->exterior));
    return smc_facet_finder_create(problem->mesh, &problem->exterior.list, &job->finder);
}

static sumac_status end_search(search *job, sumac_status status)
{
    if (status == SUMAC_OK)
        status = smc_problem_join_facets(job->problem, &job->pairs);
    if (status != SUMAC_OK)
        smc_equations_truncate(&job->problem->ties, job->ties_before);
    smc_facet_finder_release(&job->finder);
    free(job->pairs.facets);
    return status;
}

sumac_status sumac_problem_set_periodic(sumac_problem *problem, const char *unknown,
                                        const char *slave_group, const char *master_group,
                                        const char *map, const char *jump)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(problem->error, slave_group);
    SMC_CHECK_GIVEN(problem->error, master_group);
    if (jump)
        SMC_CHECK_GIVEN(problem->error, unknown);
    sumac_status status = SUMAC_OK;
    smc_periodicity periodicity = {.unknown = unknown, .jump = jump};
    uint8_t *slaves = NULL, *masters = NULL;
    search job;
    SMC_TRY(begin_search(problem, &job));
    SMC_TRY(mark_facets(problem, slave_group, &slaves));
    SMC_TRY(mark_facets(problem, master_group, &masters));
    const smc_periodic_sides sides = {{slave_group, master_group}, {slaves, masters}};
    if (map)
        SMC_TRY(read_map(problem->mesh, map, &periodicity.map));
    else
        periodicity.map = smc_find_translation(&job.finder, &sides);
    SMC_TRY(smc_pair_mapped_facets(&job.finder, &sides, &periodicity.map, &job.pairs));
    periodicity.facets = job.pairs.facets;
    periodicity.facet_count = job.pairs.count;
    SMC_TRY(smc_problem_tie_periodic(problem, &periodicity));
done:
    free(slaves);
    free(masters);
    return end_search(&job, status);
}

/* Old files state no transform. Their pairs must then show a translation. */
static sumac_status map_of_link(const sumac_mesh *mesh, const smc_link *link, smc_affine_map *map)
{
    const double *const x = mesh->coordinates;
    *map = (smc_affine_map){0};
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++)
            map->linear[i][j] = link->has_transform ? link->transform[i][j] : i == j;
        map->shift[i] = link->has_transform ? link->transform[i][3]
                                            : x[3 * (size_t)link->pairs[0].slave + i] -
                                                  x[3 * (size_t)link->pairs[0].master + i];
    }
    const double tolerance = link->has_transform ? 0 : 1e-6 * size_of(mesh);
    for (size_t k = 0; !link->has_transform && k < link->count; k++) {
        double image[3];
        smc_affine_apply(map, x + 3 * (size_t)link->pairs[k].master, image);
        for (size_t i = 0; i < 3; i++)
            if (fabs(image[i] - x[3 * (size_t)link->pairs[k].slave + i]) > tolerance)
                return SMC_FAIL(&mesh->context->error, SUMAC_ERROR_UNSUPPORTED,
                                "%s: a periodic boundary is no translation, and the file does not "
                                "say what it is; name its two groups and give the map",
                                mesh->name);
    }
    return SUMAC_OK;
}

sumac_status sumac_problem_set_periodic_from_mesh(sumac_problem *problem, const char *unknown)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    sumac_status status = SUMAC_OK;
    const sumac_mesh *const mesh = problem->mesh;
    search job;
    SMC_TRY(begin_search(problem, &job));
    for (const smc_link *link = mesh->links; link && link < mesh->links + mesh->link_count;
         link++) {
        const size_t first = job.pairs.count;
        SMC_TRY(smc_pair_linked_facets(&job.finder, link, &job.pairs));
        if (job.pairs.count == first)
            continue;
        smc_periodicity periodicity = {.facets = job.pairs.facets + first,
                                       .facet_count = job.pairs.count - first,
                                       .unknown = unknown};
        SMC_TRY(map_of_link(mesh, link, &periodicity.map));
        SMC_TRY(smc_problem_tie_periodic(problem, &periodicity));
    }
    if (job.pairs.count == 0)
        status = SMC_FAIL(problem->error, SUMAC_ERROR_INPUT,
                          "%s declares no part of its boundary periodic", mesh->name);
done:
    return end_search(&job, status);
}
