/* What is summed into: a matrix of blocks, or a vector, which has one entry in each row. */
#ifndef SUMAC_SUM_TARGET_H
#define SUMAC_SUM_TARGET_H

#include "linalg/matrix.h"

typedef struct smc_target {
    uint32_t row_count;
    uint32_t block_rows;
    const smc_pattern *pattern; /* NULL for a vector */
    const uint8_t *prescribed;  /* by row, a bit for each component; NULL if none is */
} smc_target;

/* A place says where a block lies, as kernels/place.cl reads it. */
enum { SMC_PLACE_OFFSET_BITS = 40 };

static inline uint32_t smc_target_block_columns(const smc_target *target)
{
    return target->pattern ? target->block_rows : 1;
}

static inline uint32_t smc_target_block_size(const smc_target *target)
{
    return target->block_rows * smc_target_block_columns(target);
}

/* Whether a block's rows lie apart. */
static inline bool smc_target_is_strided(const smc_target *target)
{
    return target->pattern && target->pattern->layout == SMC_CSR && target->block_rows > 1;
}

/* The entries in all earlier rows; `row` may be the row count. */
static inline uint64_t smc_target_row_start(const smc_target *target, uint32_t row)
{
    return target->pattern ? target->pattern->row_starts[row] : row;
}

static inline uint32_t smc_target_row_length(const smc_target *target, uint32_t row)
{
    return (uint32_t)(smc_target_row_start(target, row + 1) - smc_target_row_start(target, row));
}

/* The column of a row's k-th entry. */
static inline uint32_t smc_target_column(const smc_target *target, uint32_t row, uint32_t k)
{
    return target->pattern ? target->pattern->columns[target->pattern->row_starts[row] + k] : row;
}

/* The index of value (i, j) in a row's k-th entry. */
static inline uint64_t smc_target_index(const smc_target *target, uint32_t row, uint32_t k,
                                        uint32_t i, uint32_t j)
{
    const uint64_t columns = smc_target_block_columns(target);
    const uint64_t block_row = smc_target_is_strided(target)
                                   ? (uint64_t)i * smc_target_row_length(target, row) + k
                                   : (uint64_t)k * target->block_rows + i;
    return (smc_target_row_start(target, row) * target->block_rows + block_row) * columns + j;
}

static inline uint64_t smc_target_place(const smc_target *target, uint32_t row, uint32_t k)
{
    const uint64_t offset = smc_target_index(target, row, k, 0, 0);
    if (!smc_target_is_strided(target))
        return offset;
    return offset | (smc_target_index(target, row, k, 1, 0) - offset) << SMC_PLACE_OFFSET_BITS;
}

static inline uint32_t smc_target_prescribed_rows(const smc_target *target, uint32_t row)
{
    return target->prescribed ? target->prescribed[row] : 0;
}

static inline uint32_t smc_target_prescribed_columns(const smc_target *target, uint32_t column)
{
    return target->pattern ? smc_target_prescribed_rows(target, column) : 0;
}

#endif
