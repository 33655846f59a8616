/* A batch as the caller gave it, on its way into a connectivity. */
#ifndef SUMAC_SUM_CONNECTIVITY_BATCHES_H
#define SUMAC_SUM_CONNECTIVITY_BATCHES_H

#include "sum/connectivity.h"

enum { SMC_MAX_INDICES_EACH = 4096 };

typedef struct smc_given_indices {
    const void *values;
    sumac_type type;
} smc_given_indices;

typedef struct smc_given_batch {
    const char *function;
    bool is_triplets;
    int64_t count, rows_each, columns_each;
    smc_given_indices rows, columns;
} smc_given_batch;

static inline int64_t smc_index_at(smc_given_indices indices, size_t at)
{
    if (indices.type == SUMAC_INT64)
        return ((const int64_t *)indices.values)[at];
    if (indices.type == SUMAC_INT32)
        return ((const int32_t *)indices.values)[at];
    return ((const uint32_t *)indices.values)[at];
}

/* If valid triplets spell out dense cells of one shape, row by row, makes those the batch's items.
 * They take far less memory and planning. Otherwise leaves the batch as it is, with no rows. */
sumac_status smc_fold_triplets(const sumac_connectivity *connectivity, const smc_given_batch *given,
                               smc_batch *batch);

#endif
