/* Which items touch each row, in the order of summation. Every strategy is planned from this.
 *
 * An item is whatever contributes a dense block of rows: a cell, or a facet of one. Items are given
 * in the order in which sums must add them, and are kept here as "visits", sorted by their lowest
 * row, so that walking rows or visits in turn stays in cache. */
#ifndef SUMAC_SUM_INCIDENCE_H
#define SUMAC_SUM_INCIDENCE_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct smc_incidence {
    uint32_t row_count, item_count, item_nodes;
    uint32_t node_bits; /* enough for a node's place in its item */
    bool repeats_nodes; /* some item holds a row twice */
    uint32_t *items;    /* by visit: its place in the order of summation */
    uint32_t *nodes;    /* by visit: its rows */
    uint32_t *starts;   /* by row, and one more: where its touches start */
    uint32_t *touches;  /* visit << node_bits | node */
} smc_incidence;

/* Node n of an item is row `rows[n]`. */
sumac_status smc_incidence_create(uint32_t item_count, uint32_t item_nodes, const uint32_t *nodes,
                                  uint32_t row_count, const uint32_t *rows,
                                  smc_incidence *incidence, smc_error *error);

/* Accepts a zeroed one. */
void smc_incidence_release(smc_incidence *incidence);

static inline uint32_t smc_touch_visit(const smc_incidence *incidence, uint32_t touch)
{
    return incidence->touches[touch] >> incidence->node_bits;
}

static inline uint32_t smc_touch_node(const smc_incidence *incidence, uint32_t touch)
{
    return incidence->touches[touch] & ((1U << incidence->node_bits) - 1);
}

static inline const uint32_t *smc_visit_rows(const smc_incidence *incidence, uint32_t visit)
{
    return incidence->nodes + (size_t)visit * incidence->item_nodes;
}

#endif
