/* The nodes of a continuous space that periodic facets pair. */
#ifndef SUMAC_SPACE_PERIODIC_H
#define SUMAC_SPACE_PERIODIC_H

#include "mesh/facets_periodic.h"
#include "space/space.h"

/* Gives distinct pairs, ascending. Release them with free(), also after a failure. */
sumac_status smc_space_pair_nodes(const smc_space *space, const smc_facet_list *exterior,
                                  const smc_periodic_facet *facets, size_t facet_count,
                                  smc_node_pair **pairs, size_t *pair_count);

#endif
