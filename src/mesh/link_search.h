/* Finds the pairs of a link of which only the transform is known. */
#ifndef SUMAC_MESH_LINK_SEARCH_H
#define SUMAC_MESH_LINK_SEARCH_H

#include "mesh/mesh.h"

/* The vertices of the exterior facets, in an order that lets one be found by its position. */
typedef struct smc_link_search {
    const sumac_mesh *mesh;
    struct smc_projected_node *nodes;
    size_t count;
    double tolerance;
} smc_link_search;

/* Starts zeroed. Release `nodes` with free(), after a failure too. */
sumac_status smc_link_search_create(const sumac_mesh *mesh, smc_link_search *search);

/* Gives a link that has no pairs those of every vertex whose image is a vertex too. */
sumac_status smc_link_search_pair(const smc_link_search *search, smc_link *link);

#endif
