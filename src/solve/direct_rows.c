#include "solve/direct_rows.h"

#include "base/memory.h"
#include "linalg/matrix_kernels.h"

#include <math.h>

/* Scaled entries: the least that can fill in a pivot, and the most that a diagonal stands up to. */
static const double least_coupling = 0.1, most_coupling = 100;

static double diagonal_of(const smc_direct_rows *rows, int row)
{
    return rows->values[rows->starts[row]];
}

/* Zeros, which supports leave many of, would only fill the factors. But each pivot needs a place:
 * SuperLU reads out of bounds if a pattern is singular whatever its values. */
static sumac_status compress(const int64_t *starts, const int64_t *columns, const double *values,
                             const smc_direct_rows *rows, smc_error *error)
{
    for (int row = 0, kept = 0; row < rows->size; row++) {
        const int diagonal = kept++;
        rows->columns[diagonal] = row;
        for (int64_t k = starts[row]; k < starts[row + 1]; k++) {
            if (!isfinite(values[k]))
                return SMC_FAIL(error, SUMAC_ERROR_CONVERGENCE,
                                "row %d of the matrix, counting from 0, has a NaN or an infinity",
                                row);
            if (values[k] == 0)
                continue;
            const int place = columns[k] == row ? diagonal : kept++;
            rows->columns[place] = (int)columns[k];
            rows->values[place] = values[k];
        }
        if (kept == diagonal + 1 && rows->values[diagonal] == 0)
            return SMC_FAIL(error, SUMAC_ERROR_CONVERGENCE,
                            "the matrix is singular: row %d, counting from 0, is all zero", row);
        rows->starts[row + 1] = kept;
    }
    return SUMAC_OK;
}

sumac_status smc_direct_rows_create(const sumac_matrix *matrix, smc_direct_rows *rows)
{
    sumac_status status = SUMAC_OK;
    const smc_vector_space space = smc_matrix_range(matrix);
    smc_error *const error = &space.context->error;
    const int64_t count = sumac_matrix_entry_count(matrix);
    int64_t *starts = NULL, *columns = NULL;
    double *values = NULL;
    *rows = (smc_direct_rows){.size = (int)space.size};
    SMC_TRY(SMC_NEW(error, starts, space.size + 1));
    SMC_TRY(SMC_NEW(error, columns, (size_t)count));
    SMC_TRY(SMC_NEW(error, values, (size_t)count));
    SMC_TRY(SMC_NEW(error, rows->starts, space.size + 1));
    SMC_TRY(SMC_NEW(error, rows->columns, (size_t)count + space.size));
    SMC_TRY(SMC_NEW(error, rows->values, (size_t)count + space.size));
    SMC_TRY(sumac_matrix_copy_csr(matrix, starts, rows->size + 1, columns, values, count));
    status = compress(starts, columns, values, rows, error);
done:
    free(starts);
    free(columns);
    free(values);
    return status;
}

void smc_direct_rows_release(smc_direct_rows *rows)
{
    free(rows->starts);
    free(rows->columns);
    free(rows->values);
}

/* In the columns that have a diagonal, times their scales. */
static double largest_entry(const smc_direct_rows *rows, int row, const double *scales)
{
    double largest = 0;
    for (int k = rows->starts[row]; k < rows->starts[row + 1]; k++)
        if (diagonal_of(rows, rows->columns[k]) != 0)
            largest = fmax(largest, fabs(rows->values[k]) * scales[rows->columns[k]]);
    return largest;
}

/* Powers of two cost no digits. */
bool smc_scale_by_diagonal(const smc_direct_rows *rows, double *scales)
{
    for (int row = 0; row < rows->size; row++)
        if (diagonal_of(rows, row) != 0)
            scales[row] = ldexp(1, -ilogb(diagonal_of(rows, row)) / 2);
    for (int row = 0; row < rows->size; row++) {
        const double largest = largest_entry(rows, row, scales);
        if (!isnormal(largest))
            return false;
        if (diagonal_of(rows, row) == 0)
            scales[row] = ldexp(1, -ilogb(largest));
        if (largest * scales[row] > most_coupling)
            return false;
    }
    return true;
}

enum { NONE = -1 };

/* The earliest neighbour that has a diagonal, and that no other row has taken. */
static int find_partner(const smc_direct_rows *rows, int row, const int *places, const int *takers)
{
    int best = NONE;
    for (int k = rows->starts[row]; k < rows->starts[row + 1]; k++) {
        const int other = rows->columns[k];
        if (diagonal_of(rows, other) != 0 && takers[other] == NONE &&
            fabs(rows->values[k]) >= least_coupling &&
            (best == NONE || places[other] < places[best]))
            best = other;
    }
    return best;
}

sumac_status smc_delay_zero_pivots(const smc_direct_rows *rows, int *places, smc_error *error)
{
    int *order = NULL;
    SMC_CHECK(SMC_NEW(error, order, 2 * (size_t)rows->size));
    int *const takers = order + rows->size;
    for (int row = 0; row < rows->size; row++) {
        order[places[row]] = row;
        takers[row] = NONE;
    }
    /* A row that is placed has a lower place than any that is not, since none is moved forward. */
    for (int k = 0, next = 0; k < rows->size; k++) {
        const int row = order[k];
        const int partner =
            diagonal_of(rows, row) == 0 ? find_partner(rows, row, places, takers) : NONE;
        if (partner != NONE)
            takers[partner] = row;
        if (partner != NONE && places[partner] > k)
            continue;
        places[row] = next++;
        if (takers[row] != NONE)
            places[takers[row]] = next++;
    }
    free(order);
    return SUMAC_OK;
}
