/* The summations of a row. A summation is one entry of the target, and a contribution's rank is its
 * position in that entry's sum: by item, then by local row, then by local column. */
#ifndef SUMAC_SUM_RANKS_H
#define SUMAC_SUM_RANKS_H

#include "sum/incidence.h"
#include "sum/target.h"

/* One block of the row that a touch gives; b is its local column, and 0 in a vector. */
typedef struct smc_contribution {
    uint32_t touch, b;
} smc_contribution;

typedef struct smc_summation {
    uint32_t entry; /* its position in the row */
    uint32_t length;
    smc_contribution *contributions; /* by rank */
} smc_summation;

/* Starts zeroed, and is reused from row to row. Entries with no contribution are left out. */
typedef struct smc_row_ranks {
    uint32_t row, count;
    smc_summation *summations;
    smc_contribution *contributions;
    uint32_t *entry_of_column;
    size_t summation_capacity, contribution_capacity;
} smc_row_ranks;

sumac_status smc_row_ranks_find(smc_row_ranks *ranks, const smc_target *target,
                                const smc_incidence *incidence, uint32_t row, smc_error *error);
void smc_row_ranks_release(smc_row_ranks *ranks);

/* Calls `body` on every row, from several threads. */
typedef void smc_row_body(void *data, const smc_row_ranks *ranks);
sumac_status smc_for_each_row(const smc_target *target, const smc_incidence *incidence,
                              smc_row_body *body, void *data, smc_error *error);

static inline uint32_t smc_column_nodes(const smc_target *target, const smc_incidence *incidence)
{
    return target->pattern ? incidence->item_columns : 1;
}

/* A vector has the one column 0. */
static inline uint32_t smc_column_count(const smc_target *target, const smc_incidence *incidence)
{
    return target->pattern ? incidence->column_count : 1;
}

static inline const uint32_t *smc_columns_of(const smc_target *target,
                                             const smc_incidence *incidence, uint32_t visit)
{
    static const uint32_t only_column = 0;
    return target->pattern ? smc_visit_columns(incidence, visit) : &only_column;
}

/* Skipped ones too. */
static inline size_t smc_contribution_count(const smc_target *target,
                                            const smc_incidence *incidence)
{
    return (size_t)incidence->item_count * incidence->item_nodes *
           smc_column_nodes(target, incidence);
}

/* Counts the contributions visit by visit, and each visit's row by row. */
static inline size_t smc_contribution_index(const smc_target *target,
                                            const smc_incidence *incidence, smc_contribution which)
{
    const size_t block_row =
        (size_t)smc_touch_visit(incidence, which.touch) * incidence->item_nodes +
        smc_touch_node(incidence, which.touch);
    return block_row * smc_column_nodes(target, incidence) + which.b;
}

#endif
