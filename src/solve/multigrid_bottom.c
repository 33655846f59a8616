#include "solve/multigrid_bottom.h"

#include "base/memory.h"

#include <math.h>

/* In the file order and by rows, with a diagonal of 1 but for unknowns that have no effect. */
typedef struct dense_system {
    size_t size;
    double *scales, *matrix, *inverse;
    uint32_t *rows, *columns; /* which they were before any swap */
    double tolerance;         /* the pivots that count as zero */
    smc_error *error;
} dense_system;

static sumac_status fill(dense_system *dense, const smc_blocks *matrix,
                         const smc_numbering *numbering, const smc_diagonal *diagonal)
{
    const size_t side = matrix->height, n = dense->size;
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
                dense->matrix[row * n + column] =
                    dense->scales[row] * value * dense->scales[column];
            }
    return SUMAC_OK;
}

static bool is_symmetric(const dense_system *dense)
{
    const size_t n = dense->size;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            if (fabs(dense->matrix[i * n + j] - dense->matrix[j * n + i]) > dense->tolerance)
                return false;
    return true;
}

typedef struct pivot {
    size_t row, column;
    double size;
} pivot;

static void consider(const dense_system *dense, size_t row, size_t column, pivot *best)
{
    const double size = fabs(dense->matrix[row * dense->size + column]);
    if (size > best->size)
        *best = (pivot){row, column, size};
}

/* The largest entry from row and column k on. A definite matrix has it on the diagonal. */
static pivot choose_pivot(const dense_system *dense, size_t k)
{
    pivot best = {k, k, 0};
    for (size_t i = k; i < dense->size; i++)
        consider(dense, i, i, &best);
    pivot rival = best;
    for (size_t i = k; i < dense->size; i++)
        consider(dense, i, best.column, &rival);
    if (best.size > dense->tolerance && 2 * best.size > rival.size)
        return best;
    for (size_t i = k; i < dense->size; i++)
        for (size_t j = k; j < dense->size; j++)
            consider(dense, i, j, &best);
    return best;
}

static void swap_lines(dense_system *dense, uint32_t *names, size_t one, size_t other,
                       size_t between, size_t along)
{
    const uint32_t name = names[one];
    names[one] = names[other];
    names[other] = name;
    for (size_t k = 0; k < dense->size; k++) {
        double *const line = dense->matrix + k * along;
        const double value = line[one * between];
        line[one * between] = line[other * between];
        line[other * between] = value;
    }
}

/* Gauss-Jordan elimination, which stops where no pivot is left; the remaining unknowns get zero. */
static void invert(dense_system *dense)
{
    const size_t n = dense->size;
    const bool keeps_symmetry = is_symmetric(dense);
    size_t rank = 0;
    for (uint32_t k = 0; k < n; k++)
        dense->rows[k] = dense->columns[k] = k;
    for (; rank < n; rank++) {
        const pivot next = choose_pivot(dense, rank);
        if (next.size <= dense->tolerance)
            break;
        swap_lines(dense, dense->rows, rank, next.row, n, 1);
        swap_lines(dense, dense->columns, rank, next.column, 1, n);
        smc_block_eliminate(dense->matrix, n, rank, 1 / dense->matrix[rank * (n + 1)]);
    }
    for (size_t i = 0; i < rank; i++)
        for (size_t j = 0; j < rank; j++)
            dense->inverse[dense->columns[i] * n + dense->rows[j]] = dense->matrix[i * n + j];
    for (size_t i = 0; keeps_symmetry && i < n; i++)
        for (size_t j = 0; j < i; j++)
            dense->inverse[i * n + j] = dense->inverse[j * n + i] =
                (dense->inverse[i * n + j] + dense->inverse[j * n + i]) / 2;
}

/* The inverse needs more digits than a float has. So each block is listed twice, as its leading
 * bits and as the rest, and the kernel of the other levels serves this one too. */
static sumac_status list_inverse(const dense_system *dense, const smc_numbering *numbering,
                                 smc_blocks *made)
{
    const double splitter = 0x1p29 + 1; /* Veltkamp's, which leaves 24 bits */
    const uint32_t nodes = numbering->node_count, side = numbering->components;
    const size_t size = (size_t)side * side;
    *made = (smc_blocks){.row_count = nodes, .column_count = nodes, .height = side, .width = side};
    SMC_CHECK(SMC_NEW(dense->error, made->starts, (size_t)nodes + 1));
    for (size_t node = 0; node <= nodes; node++)
        made->starts[node] = 2 * node * nodes;
    SMC_CHECK(smc_blocks_allocate(made, dense->error));
    for (size_t node = 0, k = 0; node < nodes; node++)
        for (size_t other = 0; other < nodes; other++, k += 2) {
            double *const pair = smc_blocks_at(made, k);
            made->columns[k] = made->columns[k + 1] = numbering->to_device[other];
            for (size_t v = 0; v < size; v++) {
                const size_t row = (size_t)numbering->to_file[node] * side + v / side;
                const size_t column = other * side + v % side;
                const double value = dense->scales[row] * dense->scales[column] *
                                     dense->inverse[row * dense->size + column];
                const double raised = splitter * value;
                pair[v] = raised - (raised - value);
                pair[size + v] = value - pair[v];
            }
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
    dense_system dense = {
        .size = n, .tolerance = target->precision == SMC_SINGLE ? 1e-5 : 1e-11, .error = error};
    smc_blocks listed = {0};
    SMC_TRY(SMC_NEW(error, dense.scales, n));
    SMC_TRY(SMC_NEW(error, dense.rows, n));
    SMC_TRY(SMC_NEW(error, dense.columns, n));
    SMC_TRY(SMC_NEW(error, dense.matrix, n * n));
    SMC_TRY(SMC_NEW(error, dense.inverse, n * n));
    SMC_TRY(fill(&dense, matrix, numbering, diagonal));
    invert(&dense);
    SMC_TRY(list_inverse(&dense, numbering, &listed));
    SMC_TRY(smc_device_blocks_upload(target, &listed, 1 / diagonal->magnitude, inverse));
done:
    free(dense.scales);
    free(dense.rows);
    free(dense.columns);
    free(dense.matrix);
    free(dense.inverse);
    smc_blocks_release(&listed);
    return status;
}
