#include "stored/fixture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One scalar contribution that is not skipped. */
typedef struct term {
    int64_t row, column, turn, value_index;
} term;

/* The matrix or the vector. Terms are listed as a serial loop meets them. */
typedef struct side {
    term *terms;
    int64_t term_count, value_count;
    sumac_matrix *matrix;
    sumac_vector *vector;
} side;

typedef struct trial {
    sumac_context *context;
    const recipe *recipe;
    uint64_t random;
    bool is_single, needs_exact_sums;
    sumac_plan *plan;
    side matrix, vector;
} trial;

void *allocate(int64_t count, size_t size)
{
    void *const memory = calloc((size_t)count + 1, size);
    if (!memory)
        abort();
    return memory;
}

sumac_options *make_options(sumac_context *context, const char *settings)
{
    sumac_options *options = NULL;
    tap_require(sumac_options_create(context, &options), context);
    char name[32], value[32];
    for (int length = 0; sscanf(settings, " %31[^=]=%31s%n", name, value, &length) == 2;
         settings += length)
        tap_require(sumac_options_set(options, name, value), context);
    return options;
}

static int64_t draw(trial *run, int64_t limit)
{
    run->random = run->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int64_t)(run->random >> 20) % limit;
}

/* One in twelve is to be skipped, and some of those would look valid if cut to 32 bits. */
static int64_t *draw_indices(trial *run, int64_t count, int64_t range, int32_t longest_run)
{
    const int64_t base = run->recipe->index_base;
    const int64_t skipped[] = {base - 1, -7, -(INT64_C(1) << 32) + 1, INT64_MIN};
    int64_t *const indices = allocate(count, sizeof *indices);
    for (int64_t k = 0; k < count;) {
        const int64_t index = draw(run, 12) == 0 ? skipped[draw(run, 4)] : base + draw(run, range);
        for (int64_t left = 1 + draw(run, longest_run); left > 0 && k < count; left--)
            indices[k++] = index;
    }
    return indices;
}

/* NULL columns mean the vector. */
static void list_terms(const recipe *wanted, int64_t count, int64_t rows_each, const int64_t *rows,
                       int64_t columns_each, const int64_t *columns, side *into)
{
    const int64_t size = wanted->block_size, base = wanted->index_base;
    const int64_t height = rows_each * size, width = columns ? columns_each * size : 1;
    into->terms = realloc(into->terms,
                          (size_t)(into->term_count + count * height * width + 1) * sizeof(term));
    if (!into->terms)
        abort();
    for (int64_t item = 0; item < count; item++, into->value_count += height * width)
        for (int64_t r = 0; r < height; r++)
            for (int64_t c = 0; c < width; c++) {
                const int64_t row = rows[item * rows_each + r / size];
                const int64_t column = columns ? columns[item * columns_each + c / size] : base;
                if (row < base || column < base)
                    continue;
                into->terms[into->term_count] = (term){
                    (row - base) * size + r % size, (column - base) * size + c % size,
                    into->term_count,
                    into->value_count + (wanted->is_column_major ? c * height + r : r * width + c)};
                into->term_count++;
            }
}

static void add_batch(trial *run, const batch_recipe *batch, sumac_connectivity *connectivity)
{
    const recipe *const wanted = run->recipe;
    const bool is_cells = batch->kind == SQUARE_CELLS || batch->kind == CELLS;
    const int32_t rows_each = is_cells ? batch->rows_each : 1;
    const int32_t columns_each = is_cells ? batch->columns_each : batch->kind == TRIPLETS;
    int64_t *const rows = draw_indices(run, batch->count * rows_each,
                                       batch->row_range ? batch->row_range : wanted->row_count,
                                       batch->kind == TRIPLETS ? batch->columns_each : 1);
    int64_t *columns = NULL;
    if (batch->kind != SQUARE_CELLS && columns_each > 0)
        columns = draw_indices(run, batch->count * columns_each,
                               batch->column_range ? batch->column_range : wanted->column_count, 1);
    tap_require(is_cells
                    ? sumac_connectivity_add_cells(connectivity, batch->count, rows_each, rows,
                                                   columns_each, columns)
                    : sumac_connectivity_add_triplets(connectivity, batch->count, rows, columns),
                run->context);
    if (columns_each > 0)
        list_terms(wanted, batch->count, rows_each, rows, columns_each, columns ? columns : rows,
                   &run->matrix);
    if (batch->kind != TRIPLETS)
        list_terms(wanted, batch->count, rows_each, rows, 0, NULL, &run->vector);
    free(rows);
    free(columns);
}

static void add_spelt_cells(trial *run, const batch_recipe *batch, sumac_connectivity *connectivity)
{
    const int64_t height = batch->rows_each, width = batch->columns_each;
    const int64_t count = batch->count * height * width;
    int64_t *const cell_rows = draw_indices(run, batch->count * height, run->recipe->row_count, 1);
    int64_t *const cell_columns =
        draw_indices(run, batch->count * width, run->recipe->column_count, 1);
    int64_t *const rows = allocate(count, sizeof *rows), *const columns =
                                                             allocate(count, sizeof *columns);
    for (int64_t k = 0; k < count; k++) {
        rows[k] = cell_rows[k / width];
        columns[k] = cell_columns[k / (height * width) * width + k % width];
    }
    if (batch->kind == NEAR_TRIPLETS)
        columns[count - 1] = columns[count - 1] == 1 ? 2 : 1;
    tap_require(sumac_connectivity_add_triplets(connectivity, count, rows, columns), run->context);
    list_terms(run->recipe, count, 1, rows, 1, columns, &run->matrix);
    free(cell_rows);
    free(cell_columns);
    free(rows);
    free(columns);
}

static void make_plan(trial *run, const char *settings)
{
    const recipe *const wanted = run->recipe;
    sumac_context *const context = run->context;
    sumac_connectivity *connectivity = NULL;
    tap_require(sumac_connectivity_create(context, wanted->row_count, wanted->column_count,
                                          wanted->block_size, &connectivity),
                context);
    tap_require(sumac_connectivity_set_index_base(connectivity, wanted->index_base), context);
    if (wanted->is_column_major)
        tap_require(sumac_connectivity_set_value_order(connectivity, SUMAC_COLUMN_MAJOR), context);
    for (size_t k = 0; k < wanted->batch_count; k++) {
        const batch_recipe *const batch = &wanted->batches[k];
        if (batch->kind == CELL_TRIPLETS || batch->kind == NEAR_TRIPLETS)
            add_spelt_cells(run, batch, connectivity);
        else
            add_batch(run, batch, connectivity);
    }
    sumac_options *const options = make_options(context, settings);
    tap_require(sumac_plan_create_sum(connectivity, options, &run->plan), context);
    sumac_options_destroy(options);
    sumac_connectivity_destroy(connectivity);
    tap_require(sumac_plan_create_matrix(run->plan, &run->matrix.matrix), context);
    tap_require(sumac_plan_create_vector(run->plan, &run->vector.vector), context);
}

/* Sizes differ so much that another order gives other bits. What is skipped is a NaN. */
static double *draw_values(trial *run, const side *target)
{
    double *const values = allocate(target->value_count, sizeof *values);
    for (int64_t k = 0; k < target->value_count; k++)
        values[k] = NAN;
    for (int64_t k = 0; k < target->term_count; k++) {
        const double small = (double)(draw(run, 9) - 4);
        values[target->terms[k].value_index] =
            run->needs_exact_sums || small == 0
                ? -small
                : ldexp(small / (double)(1 + draw(run, 1000)), (int)draw(run, 12));
    }
    return values;
}

typedef enum origin { POINTER, HOST_ARRAY, DEVICE_ARRAY } origin;

/* The array is a slice that starts at an odd element. */
static void sum_array(const trial *run, const side *target, const double *values, origin from,
                      sumac_sum_mode mode)
{
    const sumac_type type = run->is_single ? SUMAC_FLOAT32 : SUMAC_FLOAT64;
    const int64_t first = 1, end = target->value_count + first;
    void *const memory = allocate(end, sizeof(double));
    for (int64_t k = first; k < end; k++)
        if (run->is_single)
            ((float *)memory)[k] = (float)values[k - first];
        else
            ((double *)memory)[k] = values[k - first];
    sumac_context *const context = run->context;
    sumac_array *whole = NULL, *slice = NULL;
    if (from == HOST_ARRAY) {
        tap_require(sumac_array_wrap_host(context, "values", type, 1, &end, NULL, memory, &whole),
                    context);
    } else {
        tap_require(sumac_array_create(context, "values", type, 1, &end, SUMAC_ROW_MAJOR, &whole),
                    context);
        tap_require(sumac_array_write(whole, memory, end), context);
    }
    tap_require(sumac_array_slice(whole, &first, &end, NULL, &slice), context);
    tap_require(target->matrix
                    ? sumac_plan_sum_matrix_array(run->plan, slice, mode, target->matrix)
                    : sumac_plan_sum_vector_array(run->plan, slice, mode, target->vector),
                context);
    sumac_array_destroy(slice);
    sumac_array_destroy(whole);
    free(memory);
}

static void sum(const trial *run, const side *target, const double *values, origin from,
                sumac_sum_mode mode)
{
    const int64_t count = target->value_count;
    if (from != POINTER)
        sum_array(run, target, values, from, mode);
    else if (target->matrix)
        tap_require(sumac_plan_sum_matrix(run->plan, values, count, mode, target->matrix),
                    run->context);
    else
        tap_require(sumac_plan_sum_vector(run->plan, values, count, mode, target->vector),
                    run->context);
}

static int compare_terms(const void *one, const void *other)
{
    const term *const a = one, *const b = other;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->turn > b->turn) - (a->turn < b->turn);
}

/* Gives each term's place among the values as the host reads them, or NULL if the matrix does not
 * have exactly the terms' entries, in order. */
static int64_t *find_places(const trial *run, side *target, int64_t count)
{
    const int64_t rows = run->recipe->row_count * run->recipe->block_size;
    int64_t *places = allocate(target->term_count, sizeof *places);
    int64_t *const starts = allocate(rows + 1, sizeof *starts);
    int64_t *const columns = allocate(count, sizeof *columns);
    if (target->matrix)
        tap_require(sumac_matrix_copy_csr(target->matrix, starts, rows + 1, columns, NULL, count),
                    run->context);
    if (target->term_count > 0)
        qsort(target->terms, (size_t)target->term_count, sizeof(term), compare_terms);
    int64_t entry = -1;
    bool agrees = true;
    for (int64_t k = 0; k < target->term_count; k++) {
        const term *const own = &target->terms[k];
        entry += k == 0 || own->row != own[-1].row || own->column != own[-1].column;
        places[k] = target->matrix ? entry : own->row;
        agrees = agrees && entry >= starts[own->row] && entry < starts[own->row + 1] &&
                 columns[entry] == own->column;
    }
    if (target->matrix && (!agrees || entry + 1 != count)) {
        free(places);
        places = NULL;
    }
    free(starts);
    free(columns);
    return places;
}

static bool sums_agree(trial *run, side *target)
{
    static const struct {
        origin from;
        sumac_sum_mode mode;
    } steps[] = {{POINTER, SUMAC_REPLACE},
                 {DEVICE_ARRAY, SUMAC_ADD},
                 {HOST_ARRAY, SUMAC_ADD},
                 {DEVICE_ARRAY, SUMAC_REPLACE}};
    const int64_t rows = run->recipe->row_count * run->recipe->block_size;
    const int64_t count = target->matrix ? sumac_matrix_entry_count(target->matrix) : rows;
    int64_t *const places = find_places(run, target, count);
    double *const expected = allocate(count, sizeof *expected);
    double *const found = allocate(count, sizeof *found);
    bool agrees = places != NULL;
    for (size_t step = 0; agrees && step < sizeof steps / sizeof *steps; step++) {
        double *const values = draw_values(run, target);
        if (steps[step].mode == SUMAC_REPLACE)
            memset(expected, 0, (size_t)count * sizeof *expected);
        for (int64_t k = 0; k < target->term_count; k++) {
            const double value = values[target->terms[k].value_index], before = expected[places[k]];
            expected[places[k]] = run->is_single ? (float)before + (float)value : before + value;
        }
        sum(run, target, values, steps[step].from, steps[step].mode);
        free(values);
        tap_require(target->matrix
                        ? sumac_matrix_copy_csr(target->matrix, NULL, 0, NULL, found, count)
                        : sumac_vector_read(target->vector, found, count),
                    run->context);
        agrees =
            memcmp((const void *)found, (const void *)expected, (size_t)count * sizeof *found) == 0;
        if (!agrees)
            tap_note("the values differ after sum %zu", step);
    }
    free(places);
    free(expected);
    free(found);
    return agrees;
}

void check_sums(sumac_context *context, const recipe *wanted, const char *settings)
{
    trial run = {.context = context,
                 .recipe = wanted,
                 .random = 1,
                 .is_single = strstr(settings, "single") != NULL,
                 .needs_exact_sums = strstr(settings, "atomic") != NULL};
    make_plan(&run, settings);
    tap_ok(sumac_plan_matrix_value_count(run.plan) == run.matrix.value_count &&
               sums_agree(&run, &run.matrix),
           "%s, %s: the matrix is a serial loop's", wanted->name, settings);
    tap_ok(sumac_plan_vector_value_count(run.plan) == run.vector.value_count &&
               sums_agree(&run, &run.vector),
           "%s, %s: the vector is a serial loop's", wanted->name, settings);
    sumac_matrix_destroy(run.matrix.matrix);
    sumac_vector_destroy(run.vector.vector);
    sumac_plan_destroy(run.plan);
    free(run.matrix.terms);
    free(run.vector.terms);
}
