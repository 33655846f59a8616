/* Sparse matrices of rectangular blocks on the host, for multigrid's set-up.
 *
 * A row lists its blocks in an order that no internal numbering changes, and every result here
 * keeps that property. So sums along rows have the same bits in every numbering. */
#ifndef SUMAC_SOLVE_MULTIGRID_BLOCKS_H
#define SUMAC_SOLVE_MULTIGRID_BLOCKS_H

#include "linalg/host_values.h"
#include "solve/dense.h"

enum {
    SMC_MAX_BLOCK_SIDE = 32,
    SMC_MAX_BLOCK_VALUES = SMC_MAX_BLOCK_SIDE * SMC_MAX_BLOCK_SIDE,
};

/* Zeroed, it may be released. */
typedef struct smc_blocks {
    uint32_t row_count, column_count; /* of blocks */
    uint32_t height, width;           /* of a block */
    uint64_t *starts;
    uint32_t *columns;
    double *values; /* by block, and then by row */
} smc_blocks;

static inline uint64_t smc_blocks_count(const smc_blocks *matrix)
{
    return matrix->starts[matrix->row_count];
}

static inline double *smc_blocks_at(const smc_blocks *matrix, uint64_t k)
{
    return matrix->values + k * matrix->height * matrix->width;
}

/* NULL if the row has none. */
const double *smc_blocks_diagonal(const smc_blocks *matrix, uint32_t row);

/* The rows that make one range of a threaded loop. */
size_t smc_blocks_grain(const smc_blocks *matrix);

/* Turns the length of each row, given at the start of the next, into starts. */
void smc_blocks_sum_lengths(smc_blocks *matrix);

/* Makes room, which is not set, for those of the columns and values that it lacks. */
sumac_status smc_blocks_allocate(smc_blocks *matrix, smc_error *error);

/* Frees all but the starts, which tell the next product where its rows go. */
void smc_blocks_empty(smc_blocks *matrix);
void smc_blocks_release(smc_blocks *matrix);

/* A matrix's transpose, with no values of its own. Zeroed, it may be released. */
typedef struct smc_transpose {
    smc_blocks pattern;
    uint64_t *sources; /* by block: the matrix's, of which it is the transpose */
} smc_transpose;

/* Its rows follow the file order of `rows`, the numbering of the matrix's. */
sumac_status smc_blocks_transpose(const smc_blocks *matrix, const smc_numbering *rows,
                                  smc_transpose *transpose, smc_error *error);
void smc_transpose_release(smc_transpose *transpose);

/* The product is zeroed, or was emptied after a product of the same patterns. */
sumac_status smc_blocks_multiply(const smc_blocks *left, const smc_blocks *right,
                                 smc_blocks *product, smc_error *error);

/* coarse = P^T A P. It is zeroed, or was emptied after a product of the same patterns. */
sumac_status smc_blocks_project(const smc_blocks *matrix, const smc_blocks *prolongator,
                                const smc_transpose *restrictor, smc_blocks *coarse,
                                smc_error *error);

/* A square sumac_matrix as blocks, with no copy if it is stored so. Close it even if this fails. */
typedef struct smc_matrix_view {
    smc_blocks blocks;
    smc_host_values mapping;
    double *copy;
} smc_matrix_view;

sumac_status smc_matrix_view_open(const sumac_matrix *matrix, smc_matrix_view *view);
void smc_matrix_view_close(smc_matrix_view *view);

#endif
