/* Which items touch each row, in the order of summation. Every strategy is planned from this.
 *
 * An item is whatever contributes a dense array of blocks: a cell, a facet of one, or a triplet.
 * Items are given in the order in which sums must add them, and are kept here as "visits", sorted
 * by their lowest row, so that walking rows or visits in turn stays in cache. Rows and columns are
 * numbered in the schedule's order. */
#ifndef SUMAC_SUM_INCIDENCE_H
#define SUMAC_SUM_INCIDENCE_H

#include "space/numbering.h"
#include "sum/connectivity.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct smc_incidence {
    uint32_t row_count, column_count;
    uint32_t item_count;   /* of visits: an item that can add nothing has none */
    uint32_t item_nodes;   /* the rows of an item */
    uint32_t item_columns; /* 0 if the items add to no matrix */
    uint32_t node_bits;    /* enough for a node's place in its item */
    bool repeats_nodes;    /* some item holds a row twice */
    uint32_t *items;       /* by visit: its place in the order of summation */
    uint32_t *nodes;       /* by visit: its rows, of which some may be SMC_SKIPPED */
    uint32_t *columns;     /* the same for its columns; may be the very array `nodes` */
    uint32_t *starts;      /* by row, and one more: where its touches start */
    uint32_t *touches;     /* visit << node_bits | node */
} smc_incidence;

/* For square items. Node n of an item is row `rows[n]`. */
sumac_status smc_incidence_create(uint32_t item_count, uint32_t item_nodes, const uint32_t *nodes,
                                  uint32_t row_count, const uint32_t *rows,
                                  smc_incidence *incidence, smc_error *error);

/* The orders take the batch's indices to the schedule's, and should be one object if they can. */
sumac_status smc_incidence_from_batch(const smc_batch *batch, const smc_numbering *row_order,
                                      const smc_numbering *column_order, smc_incidence *incidence,
                                      smc_error *error);

/* Accepts a zeroed one. */
void smc_incidence_release(smc_incidence *incidence);

/* Whether any of `nodes` is SMC_SKIPPED: all the others have a touch. */
static inline bool smc_incidence_skips_rows(const smc_incidence *incidence)
{
    return incidence->starts[incidence->row_count] <
           (uint64_t)incidence->item_count * incidence->item_nodes;
}

/* Enough bits for the numbers below `count`. */
static inline uint32_t smc_bits_for(uint64_t count)
{
    uint32_t bits = 0;
    while (UINT64_C(1) << bits < count)
        bits++;
    return bits;
}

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

static inline const uint32_t *smc_visit_columns(const smc_incidence *incidence, uint32_t visit)
{
    return incidence->columns + (size_t)visit * incidence->item_columns;
}

#endif
