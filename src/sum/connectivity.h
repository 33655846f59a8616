/* The caller's indices, checked and narrowed. */
#ifndef SUMAC_SUM_CONNECTIVITY_H
#define SUMAC_SUM_CONNECTIVITY_H

#include "device/context.h"

#include <stdbool.h>

/* Stands for a negative index. */
#define SMC_SKIPPED UINT32_MAX

/* Items of one shape. A triplet is an item of one row and one column. */
typedef struct smc_batch {
    uint64_t count;
    uint32_t rows_each, columns_each;
    uint32_t *rows, *columns; /* item by item; `columns` is NULL if they are the rows */
    bool adds_to_matrix, adds_to_vector;
} smc_batch;

struct sumac_connectivity {
    sumac_context *context;
    uint32_t row_count, column_count, block_size;
    smc_batch *batches;
    size_t batch_count, batch_capacity;
};

#endif
