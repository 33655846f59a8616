#include "mesh/entities.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

#if defined(__GNUC__)
#define PREFETCH(address) __builtin_prefetch(address)
#define LOWEST_BIT(bits) ((uint32_t)__builtin_ctz(bits))
#else
#define PREFETCH(address) ((void)(address))
#define LOWEST_BIT(bits) ((uint32_t)ffs((int)(bits)) - 1)
#endif

enum {
    ELEMENT_GRAIN = 1 << 14,
    NODE_GRAIN = 1 << 10,
    PREFETCH_BATCH = 128,
    MAX_PARTS = 4,
    QUEUE_SIZE = 1024,
};

smc_corners smc_corners_of(const uint32_t *places, uint32_t count)
{
    smc_corners corners;
    for (uint32_t i = 0; i < SMC_MAX_ENTITY_VERTICES; i++)
        corners.places[i] = (uint8_t)places[SMC_MIN(i, count - 1)];
    return corners;
}

static inline void put_in_order(uint32_t *low, uint32_t *high)
{
    const uint32_t a = *low, b = *high;
    *low = SMC_MIN(a, b);
    *high = SMC_MAX(a, b);
}

/* Without branches, which could not be predicted. */
static inline smc_entity_key key_of(const uint32_t *nodes, smc_corners corners)
{
    uint32_t a = nodes[corners.places[0]], b = nodes[corners.places[1]];
    uint32_t c = nodes[corners.places[2]], d = nodes[corners.places[3]];
    put_in_order(&a, &b);
    put_in_order(&c, &d);
    put_in_order(&a, &c);
    put_in_order(&b, &d);
    put_in_order(&b, &c);
    d |= SMC_NO_INDEX * (d == c);
    c |= SMC_NO_INDEX * (c == b);
    b |= SMC_NO_INDEX * (b == a);
    put_in_order(&c, &d);
    put_in_order(&b, &c);
    put_in_order(&c, &d);
    return (smc_entity_key){{a, b, c, d}};
}

smc_entity_key smc_entity_key_of(const uint32_t *nodes, smc_corners corners)
{
    return key_of(nodes, corners);
}

int smc_compare_entity_keys(const void *first, const void *second)
{
    const smc_entity_key *const a = first, *const b = second;
    for (uint32_t i = 0; i < SMC_MAX_ENTITY_VERTICES; i++)
        if (a->vertices[i] != b->vertices[i])
            return a->vertices[i] < b->vertices[i] ? -1 : 1;
    return 0;
}

/* What follows from a source's locals: for each vertex, those that hold it, as a set of bits. */
typedef struct vertex_locals {
    uint32_t vertex_count;
    uint32_t holding[SMC_MAX_CELL_VERTICES];
} vertex_locals;

static vertex_locals find_vertex_locals(const smc_entity_source *source)
{
    vertex_locals locals = {.vertex_count = smc_cell_of(source->type)->vertex_count};
    for (uint32_t local = 0; local < source->local_count; local++)
        for (uint32_t i = 0; i < SMC_MAX_ENTITY_VERTICES; i++)
            locals.holding[source->locals[local].places[i]] |= 1U << local;
    return locals;
}

/* The element's entities whose lowest vertex is the node, as a set of bits. */
static inline uint32_t led_by(const vertex_locals *locals, const uint32_t *nodes, uint32_t node)
{
    uint32_t with_node = 0, with_lower = 0;
    for (uint32_t v = 0; v < locals->vertex_count; v++) {
        with_node |= locals->holding[v] * (nodes[v] == node);
        with_lower |= locals->holding[v] * (nodes[v] < node);
    }
    return with_node & ~with_lower;
}

static inline uint32_t source_of(const smc_star_index *index, uint32_t element)
{
    uint32_t s = 0;
    while (element >= index->firsts[s + 1])
        s++;
    return s;
}

static inline const uint32_t *nodes_of(const smc_star_index *index, uint32_t s, uint32_t element)
{
    return index->sources[s].nodes + (size_t)(element - index->firsts[s]) * index->sources[s].width;
}

/* The index is a counting sort. The elements are cut into a few parts, each with its own counts. */
typedef struct index_job {
    smc_star_index *index;
    size_t part_size;
    uint8_t *leaders; /* for each element, the places of the distinct nodes that lead an entity */
    size_t *cursors;  /* by part and node */
} index_job;

static inline uint8_t find_leaders(const vertex_locals *locals, const uint32_t *nodes)
{
    uint32_t leaders = 0, claimed = 0;
    for (uint32_t v = 0; v < locals->vertex_count; v++) {
        const uint32_t led = led_by(locals, nodes, nodes[v]);
        leaders |= (uint32_t)((led & ~claimed) != 0) << v;
        claimed |= led;
    }
    return (uint8_t)leaders;
}

static sumac_status mark_leaders(void *data, const smc_range *range)
{
    const index_job *const job = data;
    const smc_star_index *const index = job->index;
    for (uint32_t s = 0; s < index->source_count; s++) {
        const vertex_locals locals = find_vertex_locals(&index->sources[s]);
        const size_t end = SMC_MIN(range->end, index->firsts[s + 1]);
        for (size_t e = SMC_MAX(range->begin, index->firsts[s]); e < end; e++)
            job->leaders[e] = find_leaders(&locals, nodes_of(index, s, (uint32_t)e));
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
        const uint32_t s = source_of(index, e);
        const uint32_t vertex_count = smc_cell_of(index->sources[s].type)->vertex_count;
        const size_t end = SMC_MIN(range->end, index->firsts[s + 1]);
        size_t count = 0;
        for (; e < end && count < QUEUE_SIZE; e++) {
            const uint32_t *const nodes = nodes_of(index, s, e), leaders = job->leaders[e];
            for (uint32_t v = 0; v < vertex_count; v++) {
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
    SMC_TRY(SMC_NEW(error, index->elements, index->starts[index->node_count]));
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

typedef struct star_walk {
    const smc_star_index *index;
    vertex_locals locals[SMC_CELL_TYPES];
    smc_star_visitor *visitor;
    void *data;
} star_walk;

typedef struct star_scratch {
    smc_entity *entities;
    smc_entity_use *uses;
    uint32_t *table; /* an entity's index plus one */
    size_t entity_capacity, use_capacity, table_capacity;
} star_scratch;

/* Lists the star's uses, each with an entity of its own. */
static sumac_status list_uses(const star_walk *walk, star_scratch *scratch, smc_star *star,
                              smc_error *error)
{
    const smc_star_index *const index = walk->index;
    const size_t begin = index->starts[star->vertex], end = index->starts[star->vertex + 1];
    const size_t most = (end - begin) * SMC_MAX_LATTICE_POINTS;
    if (most > INT32_MAX)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED, "%zu cells meet at one node", end - begin);
    SMC_CHECK(SMC_RESERVE(error, scratch->uses, scratch->use_capacity, most));
    SMC_CHECK(SMC_RESERVE(error, scratch->entities, scratch->entity_capacity, most));

    uint32_t count = 0;
    for (size_t i = begin; i < end; i++) {
        const uint32_t element = index->elements[i], s = source_of(index, element);
        const uint32_t *const nodes = nodes_of(index, s, element);
        for (uint32_t led = led_by(&walk->locals[s], nodes, star->vertex); led; led &= led - 1) {
            const uint32_t local = LOWEST_BIT(led);
            scratch->entities[count].key = key_of(nodes, index->sources[s].locals[local]);
            scratch->uses[count++] = (smc_entity_use){.element = element - index->firsts[s],
                                                      .source = (uint8_t)s,
                                                      .local = (uint8_t)local};
        }
    }
    star->use_count = count;
    return SUMAC_OK;
}

static inline size_t hash_key(const smc_entity_key *key, size_t size)
{
    const uint32_t hash = key->vertices[1] * 0x9e3779b1U + key->vertices[2] * 0x85ebca77U +
                          key->vertices[3] * 0xc2b2ae3dU;
    return (size_t)((uint64_t)hash * size >> 32);
}

static sumac_status merge_entities(star_scratch *scratch, smc_star *star, smc_error *error)
{
    const size_t size = SMC_MIN(8 * (size_t)star->use_count, UINT32_MAX);
    SMC_CHECK(SMC_RESERVE(error, scratch->table, scratch->table_capacity, size));
    uint32_t *const table = memset(scratch->table, 0, size * sizeof *table);
    smc_entity *const entities = scratch->entities;
    uint32_t count = 0;
    for (uint32_t u = 0; u < star->use_count; u++) {
        const smc_entity_key key = entities[u].key;
        size_t place = hash_key(&key, size);
        while (table[place] != 0 && memcmp(&entities[table[place] - 1].key, &key, sizeof key) != 0)
            place = place + 1 < size ? place + 1 : 0;
        if (table[place] == 0) {
            entities[count++] = (smc_entity){.key = key, .first_use = u};
            table[place] = count;
        }
        scratch->uses[u].entity = table[place] - 1;
        entities[table[place] - 1].use_count++;
    }
    star->entity_count = count;
    star->entities = entities;
    star->uses = scratch->uses;
    return SUMAC_OK;
}

static sumac_status visit_range(void *data, const smc_range *range)
{
    sumac_status status = SUMAC_OK;
    const star_walk *const walk = data;
    star_scratch scratch = {0};
    const smc_star_index *const index = walk->index;
    size_t fetched = index->starts[range->begin];
    for (size_t node = range->begin; node < range->end; node++) {
        /* Many at a time, so that their cache misses overlap. */
        if (fetched < index->starts[node + 1]) {
            const size_t end =
                SMC_MIN(index->starts[node + 1] + PREFETCH_BATCH, index->starts[range->end]);
            for (; fetched < end; fetched++)
                PREFETCH(nodes_of(index, source_of(index, index->elements[fetched]),
                                  index->elements[fetched]));
        }
        if (index->starts[node] == index->starts[node + 1])
            continue;
        smc_star star = {.vertex = (uint32_t)node};
        SMC_TRY(list_uses(walk, &scratch, &star, range->error));
        SMC_TRY(merge_entities(&scratch, &star, range->error));
        SMC_TRY(walk->visitor(walk->data, &star, range));
    }
done:
    free(scratch.table);
    free(scratch.uses);
    free(scratch.entities);
    return status;
}

sumac_status smc_star_index_visit(const smc_star_index *index, smc_star_visitor *visitor,
                                  void *data, smc_error *error)
{
    star_walk walk = {.index = index, .visitor = visitor, .data = data};
    for (uint32_t s = 0; s < index->source_count; s++)
        walk.locals[s] = find_vertex_locals(&index->sources[s]);
    return smc_parallel_for(index->node_count, NODE_GRAIN, visit_range, &walk, error);
}
