/* Pairs of exterior facets that are images of each other. */
#ifndef SUMAC_MESH_FACETS_PERIODIC_H
#define SUMAC_MESH_FACETS_PERIODIC_H

#include "mesh/facets.h"

/* The slave's position is `linear` times the master's, plus `shift`. */
typedef struct smc_affine_map {
    double linear[3][3], shift[3];
} smc_affine_map;

void smc_affine_apply(const smc_affine_map *map, const double position[3], double result[3]);

/* Indices of exterior facets. Vertex k of the slave, in the order of smc_cell_facet(), is the image
 * of vertex `corners >> 2 k & 3` of the master. */
typedef struct smc_periodic_facet {
    uint32_t slave, master;
    uint8_t corners;
} smc_periodic_facet;

/* Starts zeroed. Release `facets` with free(). */
typedef struct smc_periodic_list {
    smc_periodic_facet *facets;
    size_t count, capacity;
} smc_periodic_list;

/* A facet's vertices, as nodes of its cell and, unless `in_mesh` is NULL, of the mesh. Returns
 * their count. */
uint32_t smc_facet_vertices(const sumac_mesh *mesh, smc_facet facet, uint32_t in_cell[4],
                            uint32_t in_mesh[4]);

/* Finds exterior facets by their vertices. */
typedef struct smc_facet_finder {
    const sumac_mesh *mesh;
    const smc_facet_list *exterior;
    struct smc_facet_key *keys;
    uint32_t *master_of; /* by node, for the caller to fill; starts as SMC_NO_INDEX */
} smc_facet_finder;

/* Release it even if this fails. */
sumac_status smc_facet_finder_create(const sumac_mesh *mesh, const smc_facet_list *exterior,
                                     smc_facet_finder *finder);
void smc_facet_finder_release(smc_facet_finder *finder);

/* Whether the masters of a facet's vertices make another exterior facet. */
bool smc_find_master_facet(const smc_facet_finder *finder, uint32_t slave,
                           smc_periodic_facet *pair);

/* Appends the pairs that one of the mesh's links makes. */
sumac_status smc_pair_linked_facets(const smc_facet_finder *finder, const smc_link *link,
                                    smc_periodic_list *pairs);

/* Two sets of exterior facets, of which the first should be the image of the second. */
typedef struct smc_periodic_sides {
    const char *names[2];
    const uint8_t *marks[2];
} smc_periodic_sides;

/* The translation that takes the box around the masters to that around the slaves. */
smc_affine_map smc_find_translation(const smc_facet_finder *finder,
                                    const smc_periodic_sides *sides);

/* Appends a pair for each facet. Fails, naming a node, unless the sides match in full. */
sumac_status smc_pair_mapped_facets(const smc_facet_finder *finder, const smc_periodic_sides *sides,
                                    const smc_affine_map *map, smc_periodic_list *pairs);

#endif
