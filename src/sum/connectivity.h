/* The caller's indices, checked and narrowed. */
#ifndef SUMAC_SUM_CONNECTIVITY_H
#define SUMAC_SUM_CONNECTIVITY_H

#include "device/context.h"

#include <stdbool.h>

/* Stands for an index below the base. The others count from 0 here. */
#define SMC_SKIPPED UINT32_MAX

/* The most unknowns, and the most items in a batch. */
#define SMC_MAX_INDEXED ((int64_t)SMC_SKIPPED - 1)

/* Items of one shape. A triplet is an item of one row and one column, unless the triplets spell out
 * dense cells row by row: then those are the items. */
typedef struct smc_batch {
    uint64_t count;                   /* below 2^32 */
    uint32_t rows_each, columns_each; /* no columns unless it adds to the matrix */
    uint32_t *rows, *columns;         /* item by item; `columns` is NULL if they are the rows */
    bool adds_to_matrix, adds_to_vector;
    bool is_triplets; /* its values are one block after another, whatever its items */
} smc_batch;

struct sumac_connectivity {
    sumac_context *context;
    uint32_t row_count, column_count, block_size;
    uint32_t index_base;
    bool is_column_major; /* an item's values */
    smc_batch *batches;
    size_t batch_count, batch_capacity;
};

/* Makes each triplet an item again. The connectivity means the same, also after a failure. */
sumac_status smc_connectivity_unfold(const sumac_connectivity *connectivity);

static inline const uint32_t *smc_batch_columns(const smc_batch *batch)
{
    return batch->columns ? batch->columns : batch->rows;
}

#endif
