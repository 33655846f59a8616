/* Smoothed aggregation. */
#include "solve/multigrid_transfer.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "solve/multigrid_aggregates.h"

#include <math.h>
#include <string.h>

/* Of a mode's square on an aggregate: with less left by the earlier modes, it depends on them. */
static const double least_independence = 1e-13;

void smc_grid_release(smc_grid *grid)
{
    smc_numbering_release(grid->numbering);
    smc_space_release(grid->own_space);
    free(grid->modes);
    free(grid->is_held);
    *grid = (smc_grid){0};
}

void smc_transfer_map_release(smc_transfer_map *map)
{
    smc_blocks_release(&map->prolongator);
    free(map->aggregate_of);
    free(map->bases);
    *map = (smc_transfer_map){0};
}

typedef struct pattern_job {
    const smc_blocks *matrix;
    const smc_aggregates *aggregates;
    smc_blocks *prolongator;
    uint32_t *last_rows[SMC_MAX_WORKERS]; /* by aggregate: one more than the last row to list it */
} pattern_job;

/* A node has its own aggregate first, and then those of the nodes that it strongly depends on.
 * Only counts while there is no room for the columns. */
static sumac_status list_rows(void *data, const smc_range *range)
{
    pattern_job *const job = data;
    const smc_blocks matrix = *job->matrix, made = *job->prolongator;
    const smc_aggregates aggregates = *job->aggregates;
    if (!job->last_rows[range->worker])
        SMC_CHECK(SMC_NEW_SPARSE(range->error, job->last_rows[range->worker], aggregates.count));
    uint32_t *const last_rows = job->last_rows[range->worker];
    for (size_t row = range->begin; row < range->end; row++) {
        const uint32_t own = aggregates.of_node[row], mark = (uint32_t)row + 1;
        uint32_t *const listed = made.columns ? made.columns + made.starts[row] : NULL;
        if (own == SMC_NO_AGGREGATE)
            continue;
        uint32_t count = 1;
        last_rows[own] = mark;
        if (listed)
            listed[0] = own;
        for (uint64_t k = matrix.starts[row]; k < matrix.starts[row + 1]; k++) {
            const uint32_t theirs = aggregates.of_node[matrix.columns[k]];
            const uint32_t other =
                ((aggregates.grades[k] != 0) & (theirs != SMC_NO_AGGREGATE)) ? theirs : own;
            if (listed && last_rows[other] != mark)
                listed[count] = other;
            count += last_rows[other] != mark;
            last_rows[other] = mark;
        }
        if (!listed)
            made.starts[row + 1] = count;
    }
    return SUMAC_OK;
}

static sumac_status list_all(pattern_job *job, smc_error *error)
{
    const sumac_status status = smc_parallel_for(
        job->matrix->row_count, smc_blocks_grain(job->matrix), list_rows, job, error);
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++) {
        free(job->last_rows[worker]);
        job->last_rows[worker] = NULL;
    }
    return status;
}

/* Replaces the upper triangle of the modes' Gram matrix with its Cholesky factor, whose columns are
 * the modes in the aggregate's unknowns, and gives its inverse. A mode that depends on the others,
 * as a rotation about a line of nodes does, keeps its unknown: weak neighbours still feel it. */
static void factor_modes(double *factor, double *inverse, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double *const row = factor + i * count;
        const double whole = row[i];
        for (size_t k = 0; k < i; k++)
            for (size_t j = i; j < count; j++)
                row[j] -= factor[k * count + i] * factor[k * count + j];
        const bool is_dependent = !(row[i] > least_independence * whole);
        row[i] = sqrt(!is_dependent ? row[i] : whole > 0 ? whole : 1);
        for (size_t j = i + 1; j < count; j++)
            row[j] = is_dependent ? 0 : row[j] / row[i];
    }
    for (size_t j = 0; j < count; j++)
        for (size_t i = j + 1; i-- > 0;) {
            double sum = i == j;
            for (size_t k = i + 1; k <= j; k++)
                sum -= factor[i * count + k] * inverse[k * count + j];
            inverse[i * count + j] = sum / factor[i * count + i];
        }
}

typedef struct basis_job {
    const smc_grid *fine;
    const smc_blocks *restrictor;
    const smc_transfer_map *map;
    double *coarse_modes;
} basis_job;

/* The Gram matrices are means over nodes, so that a constant stays the same on every level. */
static sumac_status find_bases(void *data, const smc_range *range)
{
    const basis_job *const job = data;
    const smc_blocks *const reach = job->restrictor;
    const size_t count = job->fine->mode_count, side = job->fine->numbering->components;
    for (size_t aggregate = range->begin; aggregate < range->end; aggregate++) {
        double *const gram = job->coarse_modes + aggregate * count * count, members = 0;
        for (uint64_t k = reach->starts[aggregate]; k < reach->starts[aggregate + 1]; k++) {
            const double *const modes = job->fine->modes + reach->columns[k] * side * count;
            if (job->map->aggregate_of[reach->columns[k]] != aggregate)
                continue;
            members++;
            smc_block_add_product(gram, modes, true, modes, (uint32_t)count, (uint32_t)side,
                                  (uint32_t)count);
        }
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < count; j++)
                gram[i * count + j] = j < i ? 0 : gram[i * count + j] / members;
        factor_modes(gram, job->map->bases + aggregate * count * count, count);
    }
    return SUMAC_OK;
}

sumac_status smc_find_coarse_modes(const smc_grid *fine, const smc_transpose *restrictor,
                                   smc_transfer_map *map, smc_grid *coarse, smc_error *error)
{
    const size_t aggregates = coarse->numbering->node_count;
    const size_t count = aggregates * fine->mode_count * fine->mode_count;
    coarse->mode_count = fine->mode_count;
    SMC_CHECK(SMC_NEW(error, coarse->modes, count));
    SMC_CHECK(SMC_NEW(error, map->bases, count));
    return smc_parallel_for(aggregates, smc_blocks_grain(&restrictor->pattern), find_bases,
                            &(basis_job){fine, &restrictor->pattern, map, coarse->modes}, error);
}

sumac_status smc_coarsen_by_aggregates(const smc_blocks *matrix, const smc_grid *fine,
                                       smc_transfer_map *map, smc_grid *coarse, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    smc_aggregates aggregates = {0};
    smc_blocks *const made = &map->prolongator;
    pattern_job job = {.matrix = matrix, .aggregates = &aggregates, .prolongator = made};
    SMC_TRY(smc_aggregates_find(matrix, fine, &aggregates, error));
    if (aggregates.count == 0)
        goto done;
    *made = (smc_blocks){.row_count = matrix->row_count,
                         .column_count = aggregates.count,
                         .height = matrix->height,
                         .width = fine->mode_count};
    SMC_TRY(SMC_NEW(error, made->starts, (size_t)made->row_count + 1));
    SMC_TRY(list_all(&job, error));
    smc_blocks_sum_lengths(made);
    SMC_TRY(smc_blocks_allocate(made, error));
    SMC_TRY(list_all(&job, error));
    coarse->leading_modes = SMC_MIN(smc_grid_coupled_components(fine), fine->mode_count);
    map->aggregate_of = aggregates.of_node;
    aggregates.of_node = NULL;
    SMC_TRY(smc_numbering_create(aggregates.count, fine->mode_count, aggregates.to_file,
                                 &coarse->numbering, error));
done:
    smc_aggregates_release(&aggregates);
    return status;
}

typedef struct smoothing {
    const smc_blocks *matrix;
    const double *modes, *inverse_diagonal;
    double damping;
    const smc_transfer_map *map;
    uint32_t *places[SMC_MAX_WORKERS]; /* by aggregate: its place in the present row, or else 0 */
} smoothing;

/* A neighbour whose aggregate the row does not list moves with the row's own, which is at place 0.
 * So leaving out weak couplings changes nothing in how the modes are prolonged. */
SMC_SIZED void smooth_sized(const smoothing *job, const smc_range *range, uint32_t side,
                            uint32_t count)
{
    const smc_blocks matrix = *job->matrix, made = job->map->prolongator;
    const uint32_t *const aggregate_of = job->map->aggregate_of;
    uint32_t *const places = job->places[range->worker];
    const size_t size = (size_t)side * count;
    for (size_t row = range->begin; row < range->end; row++) {
        const uint32_t *const listed = made.columns + made.starts[row];
        const size_t length = made.starts[row + 1] - made.starts[row];
        double *const values = made.values + made.starts[row] * size;
        if (length == 0)
            continue;
        memset(values, 0, length * size * sizeof *values);
        for (uint32_t n = 0; n < length; n++)
            places[listed[n]] = n;
        for (uint64_t k = matrix.starts[row]; k < matrix.starts[row + 1]; k++) {
            const uint32_t node = matrix.columns[k];
            if (aggregate_of[node] != SMC_NO_AGGREGATE)
                smc_block_add_product(values + places[aggregate_of[node]] * size,
                                      matrix.values + k * side * side, false,
                                      job->modes + node * size, side, side, count);
        }
        for (size_t n = 0; n < length; n++) {
            double *const block = values + n * size, smoothed[SMC_MAX_BLOCK_VALUES];
            memset(smoothed, 0, size * sizeof *smoothed);
            smc_block_add_product(smoothed, job->inverse_diagonal + row * side * side, false, block,
                                  side, side, count);
            for (size_t v = 0; v < size; v++)
                smoothed[v] =
                    (n == 0 ? job->modes[row * size + v] : 0) - job->damping * smoothed[v];
            memset(block, 0, size * sizeof *block);
            smc_block_add_product(block, smoothed, false,
                                  job->map->bases + (size_t)listed[n] * count * count, side, count,
                                  count);
            places[listed[n]] = 0;
        }
    }
}

static sumac_status smooth_rows(void *data, const smc_range *range)
{
    smoothing *const job = data;
    const smc_blocks *const made = &job->map->prolongator;
    if (!job->places[range->worker])
        SMC_CHECK(SMC_NEW_SPARSE(range->error, job->places[range->worker], made->column_count));
    if (made->height == 1 && made->width == 1)
        smooth_sized(job, range, 1, 1);
    else if (made->height == 3 && made->width == 6)
        smooth_sized(job, range, 3, 6);
    else if (made->height == 6 && made->width == 6)
        smooth_sized(job, range, 6, 6);
    else
        smooth_sized(job, range, made->height, made->width);
    return SUMAC_OK;
}

sumac_status smc_smooth_prolongator(const smc_blocks *matrix, const smc_grid *fine,
                                    const double *inverse_diagonal, double damping,
                                    smc_transfer_map *map, smc_error *error)
{
    smoothing job = {matrix, fine->modes, inverse_diagonal, damping, map, {0}};
    SMC_CHECK(smc_blocks_allocate(&map->prolongator, error));
    const sumac_status status =
        smc_parallel_for(matrix->row_count, smc_blocks_grain(matrix), smooth_rows, &job, error);
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++)
        free(job.places[worker]);
    return status;
}
