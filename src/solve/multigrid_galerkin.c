/* The Galerkin product, a row at a time: first that row of P^T A, which is never stored, and then
 * its product with P. A row lists its blocks as it first meets them. */
#include "solve/multigrid_blocks.h"

#include "base/builtins.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

enum { LINE_VALUES = 8, ROWS_AHEAD = 6, SPARE_BLOCKS = 16 };

/* Rows being summed, one after another. */
typedef struct row_sums {
    uint32_t *places; /* by column: one more than its place in the present row, or else 0 */
    uint32_t *columns;
    double *values;
    size_t count, column_room, value_room;
} row_sums;

typedef struct workspace {
    row_sums half; /* one row of P^T A, each block transposed; its values are zero between rows */
    row_sums whole;
} workspace;

/* Where the rows of a range were left. */
typedef struct run_of_rows {
    const row_sums *sums;
    size_t first;
} run_of_rows;

typedef struct projection {
    const smc_blocks *matrix, *prolongator;
    const smc_transpose *restrictor;
    smc_blocks *coarse;
    size_t grain;
    bool is_counting;  /* the rows' lengths alone, as a product of blocks with no entries */
    run_of_rows *runs; /* NULL if the rows' places are known, and they go straight there */
    workspace spaces[SMC_MAX_WORKERS];
} projection;

static sumac_status make_room(row_sums *sums, size_t count, size_t size, smc_error *error)
{
    SMC_CHECK(SMC_RESERVE(error, sums->columns, sums->column_room, count));
    return SMC_RESERVE(error, sums->values, sums->value_room, count * size);
}

/* No branch asks whether the column is new, since none could be predicted. */
static inline size_t find_place(uint32_t *places, uint32_t *columns, uint32_t *count,
                                uint32_t column)
{
    const uint32_t known = places[column], is_new = known == 0;
    *count += is_new;
    const uint32_t place = known | (*count & -is_new);
    places[column] = place;
    columns[place - 1] = column;
    return place - 1;
}

SMC_SIZED void prefetch_values(const double *values, size_t count)
{
    for (size_t v = 0; v < count; v += LINE_VALUES)
        SMC_PREFETCH(values + v);
}

/* A short row of scalars takes two lines at most, and is not worth a loop. */
SMC_SIZED void prefetch_row(const smc_blocks *matrix, size_t row, size_t size)
{
    const size_t begin = matrix->starts[row], end = matrix->starts[row + 1];
    SMC_PREFETCH(matrix->columns + begin);
    SMC_PREFETCH(matrix->values + end * size);
    prefetch_values(matrix->values + begin * size, size == 1 ? 1 : (end - begin) * size);
}

SMC_SIZED sumac_status restrict_row(const projection *job, row_sums *half, size_t row,
                                    uint32_t side, uint32_t modes, smc_error *error)
{
    const smc_blocks matrix = *job->matrix, pattern = job->restrictor->pattern;
    const size_t size = (size_t)side * modes, end = pattern.starts[row + 1];
    size_t most = 0;
    for (size_t k = pattern.starts[row]; k < end; k++)
        most += matrix.starts[pattern.columns[k] + 1] - matrix.starts[pattern.columns[k]];
    if (most * size >= half->value_room) {
        SMC_CHECK(make_room(half, most + 1, size, error));
        half->value_room = SMC_MIN(half->value_room, half->column_room * size);
        memset(half->values, 0, half->value_room * sizeof *half->values);
    }
    const row_sums sums = *half;
    uint32_t count = 0;
    for (size_t k = pattern.starts[row]; k < end; k++) {
        const uint32_t node = pattern.columns[k];
        const size_t later = SMC_MIN(k + ROWS_AHEAD, end - 1);
        prefetch_row(&matrix, pattern.columns[later], (size_t)side * side);
        prefetch_values(job->prolongator->values + job->restrictor->sources[later] * size, size);
        double factor[SMC_MAX_BLOCK_VALUES]; /* a copy, which no sum can overwrite */
        memcpy(factor, job->prolongator->values + job->restrictor->sources[k] * size,
               size * sizeof *factor);
        for (size_t m = matrix.starts[node], stop = matrix.starts[node + 1]; m < stop; m++)
            smc_block_add_product(sums.values + size * find_place(sums.places, sums.columns, &count,
                                                                  matrix.columns[m]),
                                  matrix.values + m * side * side, true, factor, side, side, modes);
    }
    half->count = count;
    return SUMAC_OK;
}

/* Appends the row to `whole`, and clears `half`. */
SMC_SIZED sumac_status prolong_row(const projection *job, workspace *own, uint32_t side,
                                   uint32_t modes, smc_error *error)
{
    const smc_blocks prolongator = *job->prolongator;
    const row_sums half = own->half;
    const size_t size = (size_t)side * modes, square = (size_t)modes * modes,
                 first = own->whole.count;
    uint32_t *const places = own->whole.places, count = 0, cleared = 0;
    uint32_t *columns = NULL;
    double *values = NULL;
    for (size_t k = 0; k < half.count; k++) {
        const uint32_t node = half.columns[k];
        const size_t begin = prolongator.starts[node], end = prolongator.starts[node + 1];
        SMC_PREFETCH(prolongator.starts +
                     half.columns[SMC_MIN(k + 2 * ROWS_AHEAD, half.count - 1)]);
        prefetch_row(&prolongator, half.columns[SMC_MIN(k + ROWS_AHEAD, half.count - 1)], size);
        if (count + (end - begin) > cleared) {
            const uint32_t needed = count + (uint32_t)(end - begin) + SPARE_BLOCKS;
            SMC_CHECK(make_room(&own->whole, first + needed, square, error));
            columns = own->whole.columns + first;
            values = own->whole.values + first * square;
            memset(values + cleared * square, 0, (needed - cleared) * square * sizeof *values);
            cleared = needed;
        }
        double factor[SMC_MAX_BLOCK_VALUES];
        memcpy(factor, half.values + k * size, size * sizeof *factor);
        half.places[node] = 0;
        for (size_t m = begin; m < end; m++)
            smc_block_add_product(
                values + square * find_place(places, columns, &count, prolongator.columns[m]),
                factor, true, prolongator.values + m * size, modes, side, modes);
    }
    memset(half.values, 0, half.count * size * sizeof *half.values);
    for (size_t k = 0; k < count; k++)
        places[columns[k]] = 0;
    own->whole.count += count;
    return SUMAC_OK;
}

SMC_SIZED sumac_status sum_sized(const projection *job, workspace *own, const smc_range *range,
                                 uint32_t side, uint32_t modes)
{
    for (size_t row = range->begin; row < range->end; row++) {
        const size_t first = own->whole.count;
        SMC_CHECK(restrict_row(job, &own->half, row, side, modes, range->error));
        SMC_CHECK(prolong_row(job, own, side, modes, range->error));
        if (job->runs || job->is_counting)
            job->coarse->starts[row + 1] = own->whole.count - first;
    }
    return SUMAC_OK;
}

static void place_rows(const smc_blocks *coarse, run_of_rows run, const smc_range *range)
{
    const size_t square = (size_t)coarse->height * coarse->width;
    const size_t first = coarse->starts[range->begin], count = coarse->starts[range->end] - first;
    if (count == 0)
        return;
    memcpy(coarse->columns + first, run.sums->columns + run.first, count * sizeof *coarse->columns);
    memcpy(coarse->values + first * square, run.sums->values + run.first * square,
           count * square * sizeof *coarse->values);
}

static sumac_status sum_rows(void *data, const smc_range *range)
{
    projection *const job = data;
    workspace *const shared = &job->spaces[range->worker];
    const uint32_t side = job->prolongator->height, modes = job->prolongator->width;
    if (!shared->half.places) {
        SMC_CHECK(SMC_NEW_SPARSE(range->error, shared->half.places, job->matrix->column_count));
        SMC_CHECK(SMC_NEW_SPARSE(range->error, shared->whole.places, job->coarse->column_count));
    }
    const run_of_rows run = {&shared->whole, shared->whole.count};
    workspace own = *shared; /* out of the other threads' cache lines */
    const sumac_status status = job->is_counting          ? sum_sized(job, &own, range, 0, 0)
                                : side == 1 && modes == 1 ? sum_sized(job, &own, range, 1, 1)
                                : side == 2 && modes == 3 ? sum_sized(job, &own, range, 2, 3)
                                : side == 3 && modes == 3 ? sum_sized(job, &own, range, 3, 3)
                                : side == 3 && modes == 6 ? sum_sized(job, &own, range, 3, 6)
                                : side == 6 && modes == 6
                                    ? sum_sized(job, &own, range, 6, 6)
                                    : sum_sized(job, &own, range, side, modes);
    *shared = own;
    SMC_CHECK(status);
    if (job->runs)
        job->runs[range->begin / job->grain] = run;
    else
        shared->whole.count = 0;
    if (!job->runs && !job->is_counting)
        place_rows(job->coarse, run, range);
    return SUMAC_OK;
}

static sumac_status gather_rows(void *data, const smc_range *range)
{
    const projection *const job = data;
    place_rows(job->coarse, job->runs[range->begin / job->grain], range);
    return SUMAC_OK;
}

static sumac_status count_rows(projection *job, smc_error *error)
{
    job->is_counting = true;
    SMC_CHECK(smc_parallel_for(job->coarse->row_count, job->grain, sum_rows, job, error));
    job->is_counting = false;
    smc_blocks_sum_lengths(job->coarse);
    return smc_blocks_allocate(job->coarse, error);
}

static void release_sums(row_sums *sums)
{
    free(sums->places);
    free(sums->columns);
    free(sums->values);
}

sumac_status smc_blocks_project(const smc_blocks *matrix, const smc_blocks *prolongator,
                                const smc_transpose *restrictor, smc_blocks *coarse,
                                smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const uint32_t rows = prolongator->column_count, modes = prolongator->width;
    projection job = {.matrix = matrix,
                      .prolongator = prolongator,
                      .restrictor = restrictor,
                      .coarse = coarse,
                      .grain = smc_blocks_grain(&restrictor->pattern) / 4 + 1};
    if (coarse->starts) {
        SMC_TRY(smc_blocks_allocate(coarse, error));
    } else {
        *coarse =
            (smc_blocks){.row_count = rows, .column_count = rows, .height = modes, .width = modes};
        SMC_TRY(SMC_NEW(error, coarse->starts, (size_t)rows + 1));
        /* Scalars cost less to keep and copy than to count first, and blocks more. */
        SMC_TRY(modes == 1 ? SMC_NEW(error, job.runs, smc_divide_up(rows, job.grain))
                           : count_rows(&job, error));
    }
    SMC_TRY(smc_parallel_for(rows, job.grain, sum_rows, &job, error));
    if (job.runs) {
        smc_blocks_sum_lengths(coarse);
        SMC_TRY(smc_blocks_allocate(coarse, error));
        SMC_TRY(smc_parallel_for(rows, job.grain, gather_rows, &job, error));
    }
done:
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++) {
        release_sums(&job.spaces[worker].half);
        release_sums(&job.spaces[worker].whole);
    }
    free(job.runs);
    return status;
}
