/* Entities are the edges or faces that elements share. Each is known by its set of vertices, so
 * that a collapsed face is the triangle, edge or point that remains of it. */
#ifndef SUMAC_MESH_ENTITIES_H
#define SUMAC_MESH_ENTITIES_H

#include "base/parallel.h"
#include "mesh/mesh.h"

enum { SMC_MAX_ENTITY_VERTICES = 4 };

/* Distinct and ascending, then SMC_NO_INDEX. */
typedef struct smc_entity_key {
    uint32_t vertices[SMC_MAX_ENTITY_VERTICES];
} smc_entity_key;

/* An entity's vertices, as places among an element's nodes; the last is repeated to make four. */
typedef struct smc_corners {
    uint8_t places[SMC_MAX_ENTITY_VERTICES];
} smc_corners;

smc_corners smc_corners_of(const uint32_t *places, uint32_t count);
smc_entity_key smc_entity_key_of(const uint32_t *nodes, smc_corners corners);

/* Lexicographic, for qsort() and bsearch() on anything that starts with a key. */
int smc_compare_entity_keys(const void *first, const void *second);

/* Elements of one type, and the entities of interest in each. */
typedef struct smc_entity_source {
    sumac_cell_type type;
    uint32_t count, width;
    const uint32_t *nodes; /* `width` for each element; only the vertices are read */
    uint32_t local_count;
    smc_corners locals[SMC_MAX_LATTICE_POINTS];
} smc_entity_source;

/* One element's hold on an entity. */
typedef struct smc_entity_use {
    uint32_t entity;  /* in its star */
    uint32_t element; /* in its source */
    uint8_t source, local;
} smc_entity_use;

typedef struct smc_entity {
    smc_entity_key key;
    uint32_t first_use, use_count;
} smc_entity;

/* The entities whose lowest vertex is one node. Uses ascend by source, element and local index, and
 * entities by their first use. */
typedef struct smc_star {
    uint32_t vertex, entity_count, use_count;
    const smc_entity *entities;
    const smc_entity_use *uses;
} smc_star;

/* Called from several threads; `range` gives the worker and its error. */
typedef sumac_status smc_star_visitor(void *data, const smc_star *star, const smc_range *range);

/* For each node, the elements in which it is some entity's lowest vertex. Matching entities one
 * star at a time needs no table that outgrows the cache. */
typedef struct smc_star_index {
    uint32_t node_count, source_count;
    smc_entity_source sources[SMC_CELL_TYPES];
    const uint8_t *is_wanted;            /* by node, 1 or 0: the stars to list; NULL for all */
    uint32_t firsts[SMC_CELL_TYPES + 1]; /* elements are counted through all the sources */
    size_t *starts;
    uint32_t *elements;
} smc_star_index;

/* The caller zeroes the index and sets the members before `firsts`; it must be released either way.
 */
sumac_status smc_star_index_build(smc_star_index *index, smc_error *error);
sumac_status smc_star_index_visit(const smc_star_index *index, smc_star_visitor *visitor,
                                  void *data, smc_error *error);
void smc_star_index_release(smc_star_index *index);

#endif
