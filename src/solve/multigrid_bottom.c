#include "solve/multigrid_bottom.h"

#include "base/memory.h"
#include "solve/lapack.h"

#include <math.h>

/* In the file order and by columns, with a diagonal of 1 but for unknowns that have no effect. */
typedef struct dense_system {
    int size;
    double *scales, *matrix, *inverse;
    int *pivots;
    double tolerance; /* the pivots that count as zero */
    smc_error *error;
} dense_system;

static sumac_status fill(dense_system *dense, const smc_blocks *matrix,
                         const smc_numbering *numbering, const smc_diagonal *diagonal)
{
    const size_t side = matrix->height, n = (size_t)dense->size;
    for (uint32_t node = 0; node < matrix->row_count; node++)
        for (size_t i = 0; i < side; i++)
            if (diagonal->inverse[(node * side + i) * side + i] != 0)
                dense->scales[numbering->to_file[node] * side + i] =
                    1 / sqrt(fabs(smc_blocks_diagonal(matrix, node)[i * (side + 1)]));
    for (uint32_t node = 0; node < matrix->row_count; node++)
        for (uint64_t k = matrix->starts[node]; k < matrix->starts[node + 1]; k++)
            for (size_t v = 0; v < side * side; v++) {
                const size_t row = numbering->to_file[node] * side + v / side;
                const size_t column = numbering->to_file[matrix->columns[k]] * side + v % side;
                const double value = smc_blocks_at(matrix, k)[v];
                if (!isfinite(value))
                    return SMC_FAIL(dense->error, SUMAC_ERROR_CONVERGENCE,
                                    "multigrid met a NaN or an infinity in the matrix");
                dense->matrix[row + n * column] =
                    dense->scales[row] * value * dense->scales[column];
            }
    return SUMAC_OK;
}

static bool is_symmetric_and_positive(const dense_system *dense)
{
    const size_t n = (size_t)dense->size;
    for (size_t j = 0; j < n; j++) {
        if (dense->matrix[j + n * j] < 0)
            return false;
        for (size_t i = 0; i < j; i++)
            if (fabs(dense->matrix[i + n * j] - dense->matrix[j + n * i]) > 100 * dense->tolerance)
                return false;
    }
    return true;
}

/* Cholesky with pivoting stops where nothing positive is left, and the remaining unknowns get zero.
 */
static sumac_status invert_symmetric(dense_system *dense)
{
    const size_t n = (size_t)dense->size;
    int rank = 0, info = 0;
    dpstrf_("L", &dense->size, dense->matrix, &dense->size, dense->pivots, &rank, &dense->tolerance,
            dense->inverse, &info, 1);
    for (size_t k = 0; k < 2 * n; k++)
        dense->inverse[k] = 0;
    dpotri_("L", &rank, dense->matrix, &dense->size, &info, 1);
    for (size_t j = 0; j < (size_t)rank; j++)
        for (size_t i = j; i < (size_t)rank; i++) {
            const size_t row = (size_t)dense->pivots[i] - 1, column = (size_t)dense->pivots[j] - 1;
            dense->inverse[row + n * column] = dense->inverse[column + n * row] =
                dense->matrix[i + n * j];
        }
    return SUMAC_OK;
}

/* The least-squares solution of least norm for each column of the identity. */
static sumac_status invert_general(dense_system *dense)
{
    const int *const n = &dense->size, work_size = 66 * *n + 64;
    int rank = 0, info = 0;
    double *work = NULL;
    SMC_CHECK(SMC_NEW(dense->error, work, (size_t)work_size));
    for (size_t k = 0; k < (size_t)*n; k++)
        dense->inverse[k * ((size_t)*n + 1)] = 1;
    dgelsy_(n, n, n, dense->matrix, n, dense->inverse, n, dense->pivots, &dense->tolerance, &rank,
            work, &work_size, &info);
    free(work);
    return SUMAC_OK;
}

static sumac_status list_inverse(const dense_system *dense, const smc_numbering *numbering,
                                 smc_blocks *made)
{
    const uint32_t nodes = numbering->node_count, side = numbering->components;
    const size_t n = (size_t)dense->size;
    *made = (smc_blocks){.row_count = nodes, .column_count = nodes, .height = side, .width = side};
    SMC_CHECK(SMC_NEW(dense->error, made->starts, (size_t)nodes + 1));
    for (size_t node = 0; node <= nodes; node++)
        made->starts[node] = node * nodes;
    SMC_CHECK(smc_blocks_allocate(made, dense->error));
    double *value = made->values;
    for (size_t node = 0; node < nodes; node++)
        for (size_t k = 0; k < nodes; k++) {
            made->columns[node * nodes + k] = numbering->to_device[k];
            for (size_t i = 0, row = (size_t)numbering->to_file[node] * side; i < side; i++, row++)
                for (size_t column = k * side; column < (k + 1) * side; column++)
                    *value++ = dense->scales[row] * dense->scales[column] *
                               dense->inverse[row + n * column];
        }
    return SUMAC_OK;
}

sumac_status smc_bottom_invert(const smc_cycle_target *target, const smc_blocks *matrix,
                               const smc_numbering *numbering, const smc_diagonal *diagonal,
                               smc_device_blocks *inverse)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &target->context->error;
    const size_t n = smc_numbering_unknown_count(numbering);
    dense_system dense = {.size = (int)n,
                          .tolerance = target->precision == SMC_SINGLE ? 1e-5 : 1e-11,
                          .error = error};
    smc_blocks listed = {0};
    SMC_TRY(SMC_NEW(error, dense.scales, n));
    SMC_TRY(SMC_NEW(error, dense.pivots, n));
    SMC_TRY(SMC_NEW(error, dense.matrix, n * n));
    SMC_TRY(SMC_NEW(error, dense.inverse, n * n + 1)); /* also dpstrf's 2 n of work */
    SMC_TRY(fill(&dense, matrix, numbering, diagonal));
    if (n > 0)
        SMC_TRY(is_symmetric_and_positive(&dense) ? invert_symmetric(&dense)
                                                  : invert_general(&dense));
    SMC_TRY(list_inverse(&dense, numbering, &listed));
    inverse->is_unrounded = true;
    SMC_TRY(smc_device_blocks_upload(target, &listed, 1, inverse));
done:
    free(dense.scales);
    free(dense.pivots);
    free(dense.matrix);
    free(dense.inverse);
    smc_blocks_release(&listed);
    return status;
}
