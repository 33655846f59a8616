/* Orders the vertices of a graph by recursive bisection, so that every run of them is compact. */
#ifndef SUMAC_SUM_BISECTION_H
#define SUMAC_SUM_BISECTION_H

#include "base/error.h"

/* Undirected, as CSR arrays. */
typedef struct smc_adjacency {
    uint32_t vertex_count;
    uint64_t *starts;
    uint32_t *neighbours;
} smc_adjacency;

sumac_status smc_order_by_bisection(const smc_adjacency *graph, uint32_t *order, smc_error *error);

#endif
