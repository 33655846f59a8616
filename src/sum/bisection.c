/* A part is cut where the distances from its two ends are equal, which on a mesh is nearly a plane
 * across its longest side. */
#include "sum/bisection.h"

#include "base/memory.h"
#include "sum/sort.h"

#include <string.h>

enum { LEAF_VERTICES = 2, SMOOTHING_SWEEPS = 3, MAX_HEIGHT = (1 << 24) - 2 };

/* The distance of a vertex that the search under way has yet to reach. */
static const uint32_t unreached = UINT32_MAX;

typedef struct bisection {
    const smc_adjacency *graph;
    uint32_t *queue;
    uint32_t *from_start, *from_end; /* by vertex */
    uint32_t *heights;               /* between the ends; 0 outside the part being cut */
    smc_sorter sorter;
    smc_error *error;
} bisection;

/* Queues what can be reached from `root`, after the first `count`, and gives the new count. */
static uint32_t spread(const bisection *job, uint32_t root, uint32_t count, uint32_t *distances)
{
    const smc_adjacency *const graph = job->graph;
    distances[root] = 0;
    job->queue[count] = root;
    for (uint32_t next = count++; next < count; next++) {
        const uint32_t vertex = job->queue[next];
        for (uint64_t k = graph->starts[vertex]; k < graph->starts[vertex + 1]; k++) {
            const uint32_t neighbour = graph->neighbours[k];
            if (distances[neighbour] != unreached)
                continue;
            distances[neighbour] = distances[vertex] + 1;
            job->queue[count++] = neighbour;
        }
    }
    return count;
}

/* Only the part's own vertices are unreached, so the search stays within it. */
static uint32_t search(const bisection *job, const uint32_t *part, uint32_t count, uint32_t root,
                       uint32_t *distances)
{
    for (uint32_t k = 0; k < count; k++)
        distances[part[k]] = unreached;
    return spread(job, root, 0, distances);
}

static uint32_t off_middle(uint32_t cut, uint32_t count)
{
    return cut > count / 2 ? cut - count / 2 : count / 2 - cut;
}

/* Continues a search that fell short, and gives the gap between pieces nearest the middle. */
static uint32_t cut_between_pieces(const bisection *job, uint32_t *part, uint32_t count,
                                   uint32_t reached)
{
    uint32_t cut = reached;
    for (uint32_t k = 0; k < count; k++) {
        if (job->from_start[part[k]] != unreached)
            continue;
        if (off_middle(reached, count) < off_middle(cut, count))
            cut = reached;
        reached = spread(job, part[k], reached, job->from_start);
    }
    memcpy(part, job->queue, count * sizeof *part);
    return cut;
}

/* Distances in a graph are jagged. Averaging the queued vertices' heights flattens the cut. */
static void smooth(const bisection *job, uint32_t count)
{
    const smc_adjacency *const graph = job->graph;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t vertex = job->queue[k];
        uint64_t sum = job->heights[vertex], terms = 1;
        for (uint64_t at = graph->starts[vertex]; at < graph->starts[vertex + 1]; at++) {
            sum += job->heights[graph->neighbours[at]];
            terms += job->heights[graph->neighbours[at]] > 0;
        }
        job->heights[vertex] = (uint32_t)(sum / terms);
    }
}

/* Follows a search of a connected part, whose last vertex is one of the ends. */
static sumac_status sort_between_ends(bisection *job, uint32_t *part, uint32_t count)
{
    search(job, part, count, job->queue[count - 1], job->from_end);
    const uint32_t start = job->queue[count - 1], length = job->from_end[start];
    search(job, part, count, start, job->from_start);
    const uint32_t scale = SMC_MAX(MAX_HEIGHT / 2 / length, 1);
    for (uint32_t k = 0; k < count; k++)
        job->heights[part[k]] =
            1 + scale * (length + job->from_start[part[k]] - job->from_end[part[k]]);
    for (uint32_t sweep = 0; sweep < SMOOTHING_SWEEPS; sweep++)
        smooth(job, count);
    SMC_CHECK(smc_sorter_start(&job->sorter, count, job->error));
    for (uint32_t k = 0; k < count; k++) {
        smc_sorter_add(&job->sorter, job->heights[job->queue[k]], job->queue[k]);
        job->heights[job->queue[k]] = 0;
    }
    smc_sorter_sort(&job->sorter);
    for (uint32_t k = 0; k < count; k++)
        part[k] = smc_sorter_value(&job->sorter, k);
    return SUMAC_OK;
}

static sumac_status order_part(bisection *job, uint32_t *part, uint32_t count)
{
    if (count <= LEAF_VERTICES)
        return SUMAC_OK;
    uint32_t cut = count / 2;
    const uint32_t reached = search(job, part, count, part[0], job->from_start);
    if (reached < count)
        cut = cut_between_pieces(job, part, count, reached);
    else
        SMC_CHECK(sort_between_ends(job, part, count));
    SMC_CHECK(order_part(job, part, cut));
    return order_part(job, part + cut, count - cut);
}

sumac_status smc_order_by_bisection(const smc_adjacency *graph, uint32_t *order, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    bisection job = {.graph = graph, .error = error};
    SMC_TRY(SMC_NEW(error, job.queue, graph->vertex_count));
    SMC_TRY(SMC_NEW(error, job.from_start, graph->vertex_count));
    SMC_TRY(SMC_NEW(error, job.from_end, graph->vertex_count));
    SMC_TRY(SMC_NEW(error, job.heights, graph->vertex_count));
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
        order[vertex] = vertex;
    status = order_part(&job, order, graph->vertex_count);
done:
    free(job.queue);
    free(job.from_start);
    free(job.from_end);
    free(job.heights);
    smc_sorter_release(&job.sorter);
    return status;
}
