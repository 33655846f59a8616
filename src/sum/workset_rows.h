/* A workset as a target of its own, which any strategy can plan for. Its rows come first, in the
 * schedule's order. An element that reads values at its nodes also needs the other nodes of its
 * items, which follow them; the columns are then numbered likewise, and otherwise as in the whole.
 */
#ifndef SUMAC_SUM_WORKSET_ROWS_H
#define SUMAC_SUM_WORKSET_ROWS_H

#include "sum/target.h"
#include "sum/workset_items.h"

/* It serves one workset after another. A zeroed one may be released. */
typedef struct smc_workset_rows {
    smc_error *error;
    smc_target whole;
    uint32_t *scheduled_rows; /* by stored row; NULL if the same */
    uint32_t *local;          /* by the whole's row: its number here, or SMC_SKIPPED */
    smc_item_list nodes;      /* the reverse */
    smc_target target;
    /* What `target` points to. */
    smc_pattern pattern;
    uint32_t *stored_rows, *columns;
    uint8_t *prescribed;
} smc_workset_rows;

/* Release them after a failure too. */
sumac_status smc_workset_rows_create(const smc_target *whole, smc_workset_rows *rows,
                                     smc_error *error);
void smc_workset_rows_release(smc_workset_rows *rows);

/* Forgets the last workset, and makes the target of this one. */
sumac_status smc_workset_rows_begin(smc_workset_rows *rows, const smc_workset *workset);

/* Numbers those of the whole's rows that are new. */
sumac_status smc_workset_rows_add(smc_workset_rows *rows, const uint32_t *nodes, size_t count);

/* Gives the target's columns the same numbers, and its `prescribed` if any node is. */
sumac_status smc_workset_rows_close(smc_workset_rows *rows);

#endif
