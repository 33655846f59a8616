#include "sum/random_sums.h"

#include "base/memory.h"
#include "support/tap.h"

#include <math.h>

void *allocate_or_exit(size_t count, size_t size)
{
    void *const memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

static uint32_t below(random_sums *sums, uint32_t limit)
{
    sums->random = sums->random * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (uint32_t)((sums->random >> 32) * limit >> 32);
}

static double rounded(const random_sums *sums, double value)
{
    return sums->recipe->precision == SMC_SINGLE ? (float)value : value;
}

/* Of many sizes, so that the order of a sum shows in its bits. */
static double random_value(random_sums *sums)
{
    const double fraction = below(sums, UINT32_MAX) / 2147483647.0 - 1;
    return rounded(sums, ldexp(fraction, (int)below(sums, 12)));
}

static smc_axis make_axis(random_sums *sums, uint32_t count, smc_numbering **made,
                          smc_numbering **stored)
{
    const recipe *const how = sums->recipe;
    smc_error error = {0};
    uint32_t *const order = allocate_or_exit(count, sizeof *order);
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t other = how->order == CALLERS_ORDER ? k : below(sums, k + 1);
        order[k] = order[other];
        order[other] = k;
    }
    tap_require(smc_numbering_create(count, how->block_size, order, &made[0], &error), NULL);
    tap_require(smc_numbering_create(count, how->block_size, NULL, &made[1], &error), NULL);
    free(order);
    *stored = made[how->order == SHUFFLED_SCHEDULE];
    return (smc_axis){made[0], *stored};
}

static uint32_t *make_indices(random_sums *sums, const batch_recipe *how, uint32_t each,
                              uint32_t limit, uint32_t skipped)
{
    uint32_t *const indices = allocate_or_exit((size_t)how->count * each, sizeof *indices);
    for (size_t item = 0; item < how->count; item++) {
        const uint32_t first = below(sums, limit);
        for (size_t k = item * each; k < (item + 1) * each; k++)
            indices[k] = below(sums, 100) < skipped ? SMC_SKIPPED
                                                    : (first + below(sums, how->spread)) % limit;
    }
    return indices;
}

static smc_batch make_batch(random_sums *sums, const batch_recipe *how)
{
    const uint32_t row_limit = how->row_limit ? how->row_limit : sums->recipe->row_count;
    smc_batch batch = {
        .count = how->count,
        .rows_each = how->rows_each,
        .columns_each = how->columns == THE_ROWS ? how->rows_each : how->columns_each,
        .rows = make_indices(sums, how, how->rows_each, row_limit, how->skipped_rows),
        .adds_to_matrix = how->columns != NO_COLUMNS,
        .adds_to_vector = how->adds_to_vector};
    if (how->columns == OWN_COLUMNS)
        batch.columns = make_indices(sums, how, how->columns_each, sums->recipe->column_count,
                                     how->skipped_columns);
    return batch;
}

/* Marks a dense table, in the caller's numbering. */
static bool *mark_entries(const random_sums *sums, size_t *count)
{
    const size_t width = sums->recipe->column_count;
    bool *const marks = allocate_or_exit(sums->recipe->row_count * width, sizeof *marks);
    for (const smc_batch *batch = sums->batches; batch < sums->batches + sums->batch_count; batch++)
        for (size_t k = 0; k < batch->count * batch->rows_each; k++)
            for (size_t b = 0; b < batch->columns_each; b++) {
                const uint32_t column =
                    smc_batch_columns(batch)[k / batch->rows_each * batch->columns_each + b];
                if (batch->rows[k] == SMC_SKIPPED || column == SMC_SKIPPED)
                    continue;
                *count += !marks[batch->rows[k] * width + column];
                marks[batch->rows[k] * width + column] = true;
            }
    return marks;
}

static void find_pattern(random_sums *sums)
{
    const size_t height = sums->recipe->row_count, width = sums->recipe->column_count;
    size_t count = 0, at = 0;
    bool *const marks = mark_entries(sums, &count);
    sums->row_starts = allocate_or_exit(height + 1, sizeof *sums->row_starts);
    sums->entry_columns = allocate_or_exit(count, sizeof *sums->entry_columns);
    for (size_t row = 0; row < height; row++) {
        for (size_t column = 0; column < width; column++)
            if (marks[sums->rows.stored->to_file[row] * width + column])
                sums->entry_columns[at++] = sums->columns.stored->to_device[column];
        sums->row_starts[row + 1] = at;
    }
    free(marks);
}

/* Where value (i, j) of the caller's block (row, column) is stored. */
static size_t index_of(const random_sums *sums, const random_sum *sum, uint32_t row,
                       uint32_t column, size_t i, size_t j)
{
    const size_t size = sums->recipe->block_size, stored = sums->rows.stored->to_device[row];
    if (sum == &sums->vector)
        return stored * size + i;
    const size_t start = sums->row_starts[stored], length = sums->row_starts[stored + 1] - start;
    size_t k = 0;
    while (sums->entry_columns[start + k] != sums->columns.stored->to_device[column])
        k++;
    return sums->recipe->layout == SMC_CSR ? (start * size + i * length + k) * size + j
                                           : ((start + k) * size + i) * size + j;
}

static void add_batch(random_sums *sums, random_sum *sum, size_t number)
{
    const smc_batch *const batch = &sums->batches[number];
    const bool is_matrix = sum == &sums->matrix;
    const size_t columns = is_matrix ? batch->columns_each : 1;
    const size_t height = sums->recipe->block_size, width = is_matrix ? height : 1;
    sum->given_counts[number] = batch->count * batch->rows_each * columns * height * width;
    double *given = sum->given[number] = allocate_or_exit(sum->given_counts[number], sizeof *given);
    for (size_t pair = 0; pair < batch->count * batch->rows_each * columns; pair++) {
        const size_t item = pair / columns / batch->rows_each;
        const uint32_t row = batch->rows[pair / columns];
        const uint32_t column =
            is_matrix ? smc_batch_columns(batch)[item * columns + pair % columns] : 0;
        for (size_t k = 0; k < height * width; k++, given++) {
            *given = NAN;
            if (row == SMC_SKIPPED || column == SMC_SKIPPED)
                continue;
            const size_t index = index_of(sums, sum, row, column, k / width, k % width);
            *given = random_value(sums);
            sum->expected[index] = rounded(sums, sum->expected[index] + *given);
            sum->magnitudes[index] += fabs(*given);
        }
    }
}

static void add_batches(random_sums *sums, random_sum *sum, size_t value_count)
{
    sum->value_count = value_count;
    sum->expected = allocate_or_exit(value_count, sizeof *sum->expected);
    sum->magnitudes = allocate_or_exit(value_count, sizeof *sum->magnitudes);
    for (size_t k = 0; sums->recipe->continues && k < value_count; k++)
        sum->expected[k] = sum->magnitudes[k] = STORED_BEFORE;
    for (size_t k = 0; k < sums->batch_count; k++)
        if (sum == &sums->matrix ? sums->batches[k].adds_to_matrix
                                 : sums->batches[k].adds_to_vector)
            add_batch(sums, sum, k);
}

static bool is_prescribed(const random_sums *sums, uint32_t node, size_t component)
{
    return sums->prescribed[sums->rows.order->to_device[node]] >> component & 1;
}

static void prescribe_row(random_sums *sums, uint32_t row)
{
    const size_t size = sums->recipe->block_size, stored = sums->rows.stored->to_device[row];
    for (size_t i = 0; i < size; i++)
        if (is_prescribed(sums, row, i))
            sums->vector.expected[stored * size + i] =
                sums->increments[sums->rows.order->to_device[row] * size + i];
    for (size_t at = sums->row_starts[stored]; at < sums->row_starts[stored + 1]; at++) {
        const uint32_t column = sums->columns.stored->to_file[sums->entry_columns[at]];
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j < size; j++)
                if (is_prescribed(sums, row, i) || is_prescribed(sums, column, j))
                    sums->matrix.expected[index_of(sums, &sums->matrix, row, column, i, j)] =
                        row == column && i == j;
    }
}

static void prescribe(random_sums *sums)
{
    const size_t count = sums->recipe->row_count, size = sums->recipe->block_size;
    sums->prescribed = allocate_or_exit(count, sizeof *sums->prescribed);
    sums->increments = allocate_or_exit(count * size, sizeof *sums->increments);
    for (size_t row = 0; row < count; row++)
        sums->prescribed[row] = (uint8_t)(below(sums, 4) ? 0 : below(sums, 1U << size));
    for (size_t k = 0; k < count * size; k++)
        sums->increments[k] = random_value(sums);
    for (uint32_t row = 0; row < count; row++)
        prescribe_row(sums, row);
}

void random_sums_create(const recipe *how, uint64_t seed, random_sums *sums)
{
    const size_t size = how->block_size;
    *sums = (random_sums){.recipe = how, .random = seed};
    sums->rows = sums->columns =
        make_axis(sums, how->row_count, sums->numberings, &sums->stored_rows);
    sums->stored_columns = sums->stored_rows;
    if (how->column_count != how->row_count)
        sums->columns =
            make_axis(sums, how->column_count, sums->numberings + 2, &sums->stored_columns);
    for (size_t k = 0; k < MAX_BATCHES && how->batches[k].rows_each > 0; k++)
        sums->batches[sums->batch_count++] = make_batch(sums, &how->batches[k]);
    find_pattern(sums);
    add_batches(sums, &sums->matrix, sums->row_starts[how->row_count] * size * size);
    add_batches(sums, &sums->vector, how->row_count * size);
    if (how->prescribes)
        prescribe(sums);
}

static void release_sum(random_sum *sum)
{
    for (size_t k = 0; k < MAX_BATCHES; k++)
        free(sum->given[k]);
    free(sum->expected);
    free(sum->magnitudes);
}

void random_sums_release(random_sums *sums)
{
    for (size_t k = 0; k < sums->batch_count; k++) {
        free(sums->batches[k].rows);
        free(sums->batches[k].columns);
    }
    for (size_t k = 0; k < NUMBERINGS; k++)
        smc_numbering_release(sums->numberings[k]);
    free(sums->prescribed);
    free(sums->increments);
    free(sums->row_starts);
    free(sums->entry_columns);
    release_sum(&sums->matrix);
    release_sum(&sums->vector);
}
