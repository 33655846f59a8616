#include "solve/saddle_schur.h"

#include "base/memory.h"

#include <math.h>

/* No row's share of mass counts as less than this much of the mean. */
static const double least_share = 1e-2;

/* The whole Laplacian is singular if the field has a free constant. This shifts it. */
static const double shift = 1e-10;

/* A row's columns ascend. */
static double entry_of(const smc_blocks *matrix, uint32_t row, uint32_t column)
{
    uint64_t low = matrix->starts[row], high = matrix->starts[row + 1];
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (matrix->columns[middle] == column)
            return matrix->values[middle];
        if (matrix->columns[middle] < column)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

void smc_schur_diagonal(const smc_elimination *job, double *diagonal)
{
    const smc_blocks *const matrix = job->matrix;
    const smc_anatomy_field *const field = &job->anatomy->fields[job->field];
    for (uint32_t k = 0, row = smc_first_row(field); k < smc_row_count(field); k++, row++) {
        diagonal[k] = 0;
        for (uint64_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++) {
            const uint32_t column = matrix->columns[at];
            if (job->pivots[column] != 0)
                diagonal[k] -=
                    matrix->values[at] / job->pivots[column] * entry_of(matrix, column, row);
        }
    }
}

/* Leaves each row's sum within its field, over its pivot. That tells of mass only where no column
 * was held, so other rows get NaN. */
static void sum_rows(const smc_elimination *job, double *shares)
{
    const smc_blocks *const matrix = job->matrix;
    for (uint32_t f = 0; f < job->anatomy->field_count; f++) {
        const smc_anatomy_field *const field = &job->anatomy->fields[f];
        const uint32_t first = smc_first_row(field), count = smc_row_count(field);
        for (uint32_t row = first; row < first + count; row++) {
            double sum = job->pivots[row] != 0 ? 0 : (double)NAN;
            for (uint64_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++) {
                const uint32_t column = matrix->columns[at];
                if (column - first < count &&
                    (column - first) % field->components == (row - first) % field->components)
                    sum += job->anatomy->is_held[column] ? (double)NAN : matrix->values[at];
            }
            shares[row] = sum / job->pivots[row];
        }
    }
}

/* Of the rows that some entries of C point to, weighted by their pivots; NaN if none tells. */
static double mean_share(const smc_elimination *job, const double *shares, const uint32_t *columns,
                         uint64_t count)
{
    double sum = 0, weight = 0;
    for (uint64_t k = 0; k < count; k++)
        if (!isnan(shares[columns[k]])) {
            sum += shares[columns[k]] * fabs(job->pivots[columns[k]]);
            weight += fabs(job->pivots[columns[k]]);
        }
    return sum / weight;
}

/* Row sums of higher orders change sign from node to node, so they are averaged over each row of C,
 * and then over each of its columns. */
static sumac_status smooth_shares(const smc_elimination *job, double mean, const smc_blocks *left,
                                  double *shares)
{
    double(*sums)[2] = NULL;
    SMC_CHECK(SMC_NEW(job->error, sums, left->column_count));
    for (uint32_t row = 0; row < left->row_count; row++) {
        const uint32_t *const columns = left->columns + left->starts[row];
        const uint64_t count = left->starts[row + 1] - left->starts[row];
        const double share = mean_share(job, shares, columns, count);
        for (uint64_t k = 0; k < count; k++) {
            sums[columns[k]][0] += isnan(share) ? mean : SMC_MAX(share, least_share * mean);
            sums[columns[k]][1]++;
        }
    }
    for (uint32_t column = 0; column < left->column_count; column++)
        shares[column] = sums[column][1] > 0 ? sums[column][0] / sums[column][1] : mean;
    free(sums);
    return SUMAC_OK;
}

static void shift_diagonal(const smc_elimination *job, const smc_blocks *laplacian)
{
    const uint32_t first = smc_first_row(&job->anatomy->fields[job->field]);
    for (uint32_t row = 0; row < laplacian->row_count; row++)
        for (uint64_t k = laplacian->starts[row]; k < laplacian->starts[row + 1]; k++)
            if (laplacian->columns[k] == first + row)
                laplacian->values[k] *= 1 + SMC_MAX(shift, job->rounding);
}

/* left N W right, where N is the skew part of A. */
static sumac_status convect(const smc_elimination *job, const double *weights,
                            const smc_blocks *left, const smc_blocks *right, smc_blocks *convection)
{
    sumac_status status = SUMAC_OK;
    smc_blocks skew = {0}, half = {0};
    SMC_TRY(smc_take_entries(job->matrix, job->anatomy, 0, job->anatomy->row_count, job->eliminated,
                             &skew, job->error));
    for (uint32_t row = 0; row < skew.row_count; row++)
        for (uint64_t k = skew.starts[row]; weights[row] != 0 && k < skew.starts[row + 1]; k++)
            skew.values[k] = (skew.values[k] - entry_of(job->matrix, skew.columns[k], row)) / 2 *
                             weights[skew.columns[k]];
    SMC_TRY(smc_blocks_multiply(left, &skew, &half, job->error));
    status = smc_blocks_multiply(&half, right, convection, job->error);
done:
    smc_blocks_release(&skew);
    smc_blocks_release(&half);
    return status;
}

sumac_status smc_schur_inertia(const smc_elimination *job, bool convects, smc_inertia *inertia)
{
    sumac_status status = SUMAC_OK;
    const smc_anatomy_field *const field = &job->anatomy->fields[job->field];
    const uint32_t rows = job->anatomy->row_count;
    smc_blocks left = {0}, right = {0};
    double *weights = NULL;
    *inertia = (smc_inertia){0};
    SMC_TRY(SMC_NEW(job->error, weights, rows));
    SMC_TRY(smc_take_entries(job->matrix, job->anatomy, smc_first_row(field), smc_row_count(field),
                             job->eliminated, &left, job->error));
    sum_rows(job, weights);
    const double mean = mean_share(job, weights, left.columns, smc_blocks_count(&left));
    /* Mass shows in the longest waves when its share reaches about 1 / n^2, for n nodes across. */
    inertia->has_mass = mean > 64 * job->rounding && mean * field->node_count >= 0.1;
    if (!inertia->has_mass && !convects)
        goto done;
    if (inertia->has_mass)
        SMC_TRY(smooth_shares(job, mean, &left, weights));
    for (uint32_t row = 0; row < rows; row++)
        weights[row] = job->pivots[row] == 0
                           ? 0
                           : 1 / (job->pivots[row] * (inertia->has_mass ? weights[row] : 1));
    for (uint64_t k = 0; k < smc_blocks_count(&left); k++)
        left.values[k] *= -weights[left.columns[k]];
    SMC_TRY(
        smc_take_entries(job->matrix, job->anatomy, 0, rows, 1U << job->field, &right, job->error));
    SMC_TRY(smc_blocks_multiply(&left, &right, &inertia->laplacian, job->error));
    shift_diagonal(job, &inertia->laplacian);
    if (convects)
        status = convect(job, weights, &left, &right, &inertia->convection);
done:
    smc_blocks_release(&left);
    smc_blocks_release(&right);
    free(weights);
    return status;
}
