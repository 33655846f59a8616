/* The inner steps of the loops over a star index's entities. */
#ifndef SUMAC_MESH_ENTITY_KEYS_H
#define SUMAC_MESH_ENTITY_KEYS_H

#include "base/memory.h"
#include "mesh/entities.h"

static inline void smc_put_in_order(uint32_t *low, uint32_t *high)
{
    const uint32_t a = *low, b = *high;
    *low = SMC_MIN(a, b);
    *high = SMC_MAX(a, b);
}

/* Without branches, which could not be predicted. */
static inline smc_entity_key smc_sorted_key(const uint32_t *nodes, smc_corners corners)
{
    uint32_t a = nodes[corners.places[0]], b = nodes[corners.places[1]];
    uint32_t c = nodes[corners.places[2]], d = nodes[corners.places[3]];
    smc_put_in_order(&a, &b);
    smc_put_in_order(&c, &d);
    smc_put_in_order(&a, &c);
    smc_put_in_order(&b, &d);
    smc_put_in_order(&b, &c);
    d |= SMC_NO_INDEX * (d == c);
    c |= SMC_NO_INDEX * (c == b);
    b |= SMC_NO_INDEX * (b == a);
    smc_put_in_order(&c, &d);
    smc_put_in_order(&b, &c);
    smc_put_in_order(&c, &d);
    return (smc_entity_key){{a, b, c, d}};
}

/* What follows from a source's locals: for each vertex, those that hold it, as a set of bits. */
typedef struct smc_vertex_locals {
    uint32_t vertex_count;
    uint32_t holding[SMC_MAX_CELL_VERTICES];
} smc_vertex_locals;

static inline smc_vertex_locals smc_find_vertex_locals(const smc_entity_source *source)
{
    smc_vertex_locals locals = {.vertex_count = smc_cell_of(source->type)->vertex_count};
    for (uint32_t local = 0; local < source->local_count; local++)
        for (uint32_t i = 0; i < SMC_MAX_ENTITY_VERTICES; i++)
            locals.holding[source->locals[local].places[i]] |= 1U << local;
    return locals;
}

/* The element's entities whose lowest vertex is the node, as a set of bits. */
static inline uint32_t smc_led_by(const smc_vertex_locals *locals, const uint32_t *nodes,
                                  uint32_t node)
{
    uint32_t with_node = 0, with_lower = 0;
    for (uint32_t v = 0; v < locals->vertex_count; v++) {
        with_node |= locals->holding[v] * (nodes[v] == node);
        with_lower |= locals->holding[v] * (nodes[v] < node);
    }
    return with_node & ~with_lower;
}

static inline uint32_t smc_source_of(const smc_star_index *index, uint32_t element)
{
    uint32_t s = 0;
    while (element >= index->firsts[s + 1])
        s++;
    return s;
}

static inline const uint32_t *smc_source_nodes(const smc_star_index *index, uint32_t s,
                                               uint32_t element)
{
    return index->sources[s].nodes + (size_t)(element - index->firsts[s]) * index->sources[s].width;
}

#endif
