/* Products of sparse matrices, a row at a time. A row lists its blocks as it first meets them. */
#include "solve/multigrid_blocks.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

/* A thread's tables, by column of the product. The sums are zero between rows. */
typedef struct workspace {
    uint32_t *last_rows; /* one more than the last row that met the column */
    uint32_t *met;       /* the present row's columns, with room for one too many */
    double *sums;
} workspace;

typedef struct multiplication {
    const smc_blocks *left, *right;
    smc_blocks *product;
    workspace spaces[SMC_MAX_WORKERS];
} multiplication;

static sumac_status prepare(multiplication *job, const smc_range *range)
{
    workspace *const own = &job->spaces[range->worker];
    const size_t columns = job->product->column_count;
    if (own->sums)
        return SUMAC_OK;
    SMC_CHECK(SMC_NEW_SPARSE(range->error, own->last_rows, columns));
    SMC_CHECK(SMC_NEW_SPARSE(range->error, own->met, columns + 1));
    return SMC_NEW_SPARSE(range->error, own->sums,
                          columns * job->product->height * job->product->width);
}

static sumac_status count_rows(void *data, const smc_range *range)
{
    multiplication *const job = data;
    SMC_CHECK(prepare(job, range));
    const smc_blocks left = *job->left, right = *job->right;
    uint32_t *const last_rows = job->spaces[range->worker].last_rows;
    for (size_t row = range->begin; row < range->end; row++) {
        const uint32_t mark = (uint32_t)row + 1;
        uint32_t count = 0;
        for (uint64_t k = left.starts[row]; k < left.starts[row + 1]; k++) {
            const uint64_t end = right.starts[left.columns[k] + 1];
            for (uint64_t m = right.starts[left.columns[k]]; m < end; m++) {
                count += last_rows[right.columns[m]] != mark;
                last_rows[right.columns[m]] = mark;
            }
        }
        job->product->starts[row + 1] = count;
    }
    return SUMAC_OK;
}

SMC_SIZED void fill_sized(const multiplication *job, const smc_range *range, uint32_t height,
                          uint32_t inner, uint32_t width)
{
    const smc_blocks left = *job->left, right = *job->right, product = *job->product;
    const workspace own = job->spaces[range->worker];
    const size_t size = (size_t)height * width;
    for (size_t row = range->begin; row < range->end; row++) {
        const uint32_t mark = (uint32_t)row + 1;
        size_t count = 0;
        for (uint64_t k = left.starts[row]; k < left.starts[row + 1]; k++) {
            const uint64_t end = right.starts[left.columns[k] + 1];
            for (uint64_t m = right.starts[left.columns[k]]; m < end; m++) {
                /* No branch asks whether the column is new, since none could be predicted. */
                const uint32_t column = right.columns[m];
                own.met[count] = column;
                count += own.last_rows[column] != mark;
                own.last_rows[column] = mark;
                smc_block_add_product(own.sums + column * size, left.values + k * height * inner,
                                      false, right.values + m * inner * width, height, inner,
                                      width);
            }
        }
        for (size_t n = 0, place = product.starts[row]; n < count; n++, place++) {
            double *const sum = own.sums + own.met[n] * size;
            product.columns[place] = own.met[n];
            memcpy(product.values + place * size, sum, size * sizeof *sum);
            memset(sum, 0, size * sizeof *sum);
        }
    }
}

static sumac_status fill_rows(void *data, const smc_range *range)
{
    multiplication *const job = data;
    const uint32_t height = job->left->height, inner = job->left->width, width = job->right->width;
    SMC_CHECK(prepare(job, range));
    if (height == 1 && inner == 1 && width == 1)
        fill_sized(job, range, 1, 1, 1);
    else
        fill_sized(job, range, height, inner, width);
    return SUMAC_OK;
}

static sumac_status run(multiplication *job, smc_loop_body *body, smc_error *error)
{
    const sumac_status status =
        smc_parallel_for(job->left->row_count, smc_blocks_grain(job->left), body, job, error);
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++) {
        free(job->spaces[worker].last_rows);
        free(job->spaces[worker].met);
        free(job->spaces[worker].sums);
        job->spaces[worker] = (workspace){0};
    }
    return status;
}

sumac_status smc_blocks_multiply(const smc_blocks *left, const smc_blocks *right,
                                 smc_blocks *product, smc_error *error)
{
    multiplication job = {.left = left, .right = right, .product = product};
    if (!product->starts) {
        *product = (smc_blocks){.row_count = left->row_count,
                                .column_count = right->column_count,
                                .height = left->height,
                                .width = right->width};
        SMC_CHECK(SMC_NEW(error, product->starts, (size_t)left->row_count + 1));
        SMC_CHECK(run(&job, count_rows, error));
        smc_blocks_sum_lengths(product);
    }
    SMC_CHECK(smc_blocks_allocate(product, error));
    return run(&job, fill_rows, error);
}
