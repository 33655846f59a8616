/* Matches the entities of a star index, one star at a time. */
#include "base/builtins.h"
#include "mesh/entity_keys.h"

#include <string.h>

enum { NODE_GRAIN = 1 << 10, PREFETCH_BATCH = 128 };

typedef struct star_walk {
    const smc_star_index *index;
    smc_vertex_locals locals[SMC_CELL_TYPES];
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
        const uint32_t element = index->elements[i], s = smc_source_of(index, element);
        const uint32_t *const nodes = smc_source_nodes(index, s, element);
        for (uint32_t led = smc_led_by(&walk->locals[s], nodes, star->vertex); led;
             led &= led - 1) {
            const uint32_t local = smc_lowest_bit(led);
            scratch->entities[count].key = smc_sorted_key(nodes, index->sources[s].locals[local]);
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
                SMC_PREFETCH(smc_source_nodes(index, smc_source_of(index, index->elements[fetched]),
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
        walk.locals[s] = smc_find_vertex_locals(&index->sources[s]);
    return smc_parallel_for(index->node_count, NODE_GRAIN, visit_range, &walk, error);
}
