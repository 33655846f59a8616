/* The rows of one node of a matrix, with their columns in the file numbering's order. */
#ifndef SUMAC_LINALG_NODE_ROWS_H
#define SUMAC_LINALG_NODE_ROWS_H

#include "linalg/matrix.h"

typedef struct smc_row_block {
    uint32_t file_node;
    uint32_t stored_at; /* its place among the row's blocks on the device */
} smc_row_block;

/* Starts zeroed, and serves one node after another. */
typedef struct smc_node_rows {
    smc_row_block *blocks; /* by ascending file node */
    size_t length, capacity;
    uint64_t first_value, block_stride, row_stride;
} smc_node_rows;

sumac_status smc_node_rows_select(smc_node_rows *rows, const smc_pattern *pattern,
                                  uint32_t device_node, smc_error *error);
void smc_node_rows_release(smc_node_rows *rows);

/* Where row `i` of the k-th of `blocks` starts among the matrix's values. */
static inline uint64_t smc_node_rows_place(const smc_node_rows *rows, size_t k, uint32_t i)
{
    return rows->first_value + rows->blocks[k].stored_at * rows->block_stride +
           i * rows->row_stride;
}

#endif
