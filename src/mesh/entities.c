#include "mesh/entities.h"

#include "device/host_memory.h"
#include "mesh/entity_keys.h"

enum { ELEMENT_GRAIN = 1 << 14, MAX_PARTS = 4, QUEUE_SIZE = 1024 };

smc_corners smc_corners_of(const uint32_t *places, uint32_t count)
{
    smc_corners corners;
    for (uint32_t i = 0; i < SMC_MAX_ENTITY_VERTICES; i++)
        corners.places[i] = (uint8_t)places[SMC_MIN(i, count - 1)];
    return corners;
}

smc_entity_key smc_entity_key_of(const uint32_t *nodes, smc_corners corners)
{
    return smc_sorted_key(nodes, corners);
}

int smc_compare_entity_keys(const void *first, const void *second)
{
    const smc_entity_key *const a = first, *const b = second;
    for (uint32_t i = 0; i < SMC_MAX_ENTITY_VERTICES; i++)
        if (a->vertices[i] != b->vertices[i])
            return a->vertices[i] < b->vertices[i] ? -1 : 1;
    return 0;
}

/* The index is a counting sort. The elements are cut into a few parts, each with its own counts. */
typedef struct index_job {
    smc_star_index *index;
    size_t part_size;
    uint8_t *leaders; /* for each element, the places of the distinct nodes that lead an entity */
    size_t *cursors;  /* by part and node */
} index_job;

static inline uint8_t find_leaders(const smc_vertex_locals *locals, const uint32_t *nodes,
                                   const uint8_t *is_wanted)
{
    uint32_t wanted = is_wanted ? 0 : UINT8_MAX, leaders = 0, claimed = 0;
    for (uint32_t v = 0; is_wanted && v < locals->vertex_count; v++)
        wanted |= (uint32_t)is_wanted[nodes[v]] << v;
    for (uint32_t v = 0; wanted && v < locals->vertex_count; v++) {
        const uint32_t led = smc_led_by(locals, nodes, nodes[v]);
        leaders |= (uint32_t)((led & ~claimed) != 0) << v;
        claimed |= led;
    }
    return (uint8_t)(leaders & wanted);
}

static sumac_status mark_leaders(void *data, const smc_range *range)
{
    const index_job *const job = data;
    const smc_star_index *const index = job->index;
    for (uint32_t s = 0; s < index->source_count; s++) {
        const smc_vertex_locals locals = smc_find_vertex_locals(&index->sources[s]);
        const size_t end = SMC_MIN(range->end, index->firsts[s + 1]);
        for (size_t e = SMC_MAX(range->begin, index->firsts[s]); e < end; e++)
            job->leaders[e] =
                find_leaders(&locals, smc_source_nodes(index, s, (uint32_t)e), index->is_wanted);
    }
    return SUMAC_OK;
}

/* Steps a part's cursors at its elements' leaders, and lists the elements once there is room. The
 * leaders are queued first, since a branch on each would leave one cache miss under way at a time.
 */
static sumac_status distribute(void *data, const smc_range *range)
{
    const index_job *const job = data;
    const smc_star_index *const index = job->index;
    size_t *const cursors = job->cursors + range->begin / job->part_size * index->node_count;
    struct {
        uint32_t node, element;
    } queue[QUEUE_SIZE + SMC_MAX_CELL_VERTICES];
    for (uint32_t e = (uint32_t)range->begin; e < range->end;) {
        const uint32_t s = smc_source_of(index, e);
        const uint32_t vertex_count = smc_cell_of(index->sources[s].type)->vertex_count;
        const size_t end = SMC_MIN(range->end, index->firsts[s + 1]);
        size_t count = 0;
        for (; e < end && count < QUEUE_SIZE; e++) {
            const uint32_t *const nodes = smc_source_nodes(index, s, e), leaders = job->leaders[e];
            for (uint32_t v = 0; leaders && v < vertex_count; v++) {
                queue[count].node = nodes[v];
                queue[count].element = e;
                count += leaders >> v & 1;
            }
        }
        for (size_t i = 0; i < count; i++) {
            const size_t place = cursors[queue[i].node]++;
            if (index->elements)
                index->elements[place] = queue[i].element;
        }
    }
    return SUMAC_OK;
}

static void place_parts(const index_job *job, size_t part_count)
{
    const size_t node_count = job->index->node_count;
    size_t total = 0;
    for (size_t node = 0; node < node_count; node++) {
        for (size_t part = 0; part < part_count; part++) {
            const size_t count = job->cursors[part * node_count + node];
            job->cursors[part * node_count + node] = total;
            total += count;
        }
        job->index->starts[node + 1] = total;
    }
}

sumac_status smc_star_index_build(smc_star_index *index, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    for (uint32_t s = 0; s < index->source_count; s++)
        index->firsts[s + 1] = index->firsts[s] + index->sources[s].count;
    const size_t count = index->firsts[index->source_count], workers = smc_worker_count();
    const size_t share = smc_divide_up(count, SMC_MIN(workers, MAX_PARTS));
    index_job job = {.index = index, .part_size = SMC_MAX(share, ELEMENT_GRAIN)};
    const size_t part_count = smc_divide_up(count, job.part_size);
    SMC_TRY(SMC_NEW(error, job.leaders, count));
    SMC_TRY(SMC_NEW(error, job.cursors, part_count * index->node_count));
    SMC_TRY(SMC_NEW(error, index->starts, (size_t)index->node_count + 1));
    SMC_TRY(smc_parallel_for(count, ELEMENT_GRAIN, mark_leaders, &job, error));
    SMC_TRY(smc_parallel_for(count, job.part_size, distribute, &job, error));
    place_parts(&job, part_count);
    SMC_TRY(SMC_NEW_PAGES(error, index->elements, index->starts[index->node_count]));
    SMC_TRY(smc_parallel_for(count, job.part_size, distribute, &job, error));
done:
    free(job.cursors);
    free(job.leaders);
    return status;
}

void smc_star_index_release(smc_star_index *index)
{
    free(index->starts);
    free(index->elements);
    index->starts = NULL;
    index->elements = NULL;
}
