/* Operations on a matrix's values, against the same arithmetic on a copy in the host's memory. */
#include "base/memory.h"
#include "linalg/sample.h"
#include "support/tap.h"

#include <math.h>

enum { ROWS = 240, COLUMNS = 300, MAX_ENTRIES = ROWS * COLUMNS };

typedef struct host_matrix {
    int64_t starts[ROWS + 1], columns[MAX_ENTRIES], rows[MAX_ENTRIES], count;
    double values[MAX_ENTRIES];
} host_matrix;

static sumac_context *context;
static sample shape;
static host_matrix expected;
static const char *name;

static void must(sumac_status status)
{
    tap_require(status, context);
}

static double rounded(double value)
{
    return shape.precision == SMC_SINGLE ? (double)(float)value : value;
}

/* Takes the pattern from the matrix, and the values from the sample. */
static void expect_sample(const sumac_matrix *matrix)
{
    expected.count = sumac_matrix_entry_count(matrix);
    must(sumac_matrix_copy_csr(matrix, expected.starts, ROWS + 1, expected.columns, NULL,
                               expected.count));
    for (int64_t row = 0; row < ROWS; row++)
        for (int64_t k = expected.starts[row]; k < expected.starts[row + 1]; k++) {
            expected.rows[k] = row;
            expected.values[k] = sample_value(&shape, (uint64_t)row, (uint64_t)expected.columns[k]);
        }
}

static void compare(const sumac_matrix *matrix, const char *operation)
{
    static double values[MAX_ENTRIES];
    must(sumac_matrix_copy_csr(matrix, NULL, 0, NULL, values, expected.count));
    int64_t right = 0;
    for (int64_t k = 0; k < expected.count; k++)
        right += values[k] == expected.values[k];
    tap_ok(right > 0 && right == expected.count, "%s: %s", name, operation);
}

static sumac_vector *make_vector(const sumac_matrix *matrix, bool is_range, double *values)
{
    sumac_vector *vector = NULL;
    must((is_range ? sumac_matrix_create_range_vector
                   : sumac_matrix_create_domain_vector)(matrix, "factors", 1, &vector));
    for (int64_t v = 0; v < sumac_vector_size(vector); v++)
        values[v] = rounded((double)(v + is_range + 1) / 70);
    must(sumac_vector_write(vector, values, sumac_vector_size(vector)));
    return vector;
}

static void test_scaling(sumac_matrix *matrix)
{
    double l[ROWS], r[COLUMNS];
    sumac_vector *const left = make_vector(matrix, true, l), *const right =
                                                                 make_vector(matrix, false, r);
    for (int sides = 1; sides < 4; sides++) {
        must(sumac_matrix_scale_sides(matrix, sides & 1 ? left : NULL, sides & 2 ? right : NULL));
        for (int64_t k = 0; k < expected.count; k++) {
            const double factor =
                (sides & 1 ? l[expected.rows[k]] : 1) * (sides & 2 ? r[expected.columns[k]] : 1);
            expected.values[k] = rounded(expected.values[k] * rounded(factor));
        }
    }
    compare(matrix, "scaling the rows, the columns and both");
    must(sumac_matrix_scale(matrix, -0.1));
    for (int64_t k = 0; k < expected.count; k++)
        expected.values[k] = rounded(rounded(-0.1) * expected.values[k]);
    compare(matrix, "scaling by a number");
    sumac_vector_destroy(left);
    sumac_vector_destroy(right);
}

/* `other` holds the sample, on an equal pattern of its own. */
static void test_sums(sumac_matrix *matrix, const sumac_matrix *other)
{
    sumac_matrix *duplicate = NULL;
    must(sumac_matrix_update(matrix, 3, 0.75, other));
    must(sumac_matrix_update(matrix, 1, 1, matrix));
    must(sumac_matrix_duplicate(matrix, &duplicate));
    must(sumac_matrix_scale(matrix, NAN));
    for (int64_t k = 0; k < expected.count; k++) {
        const double b =
            sample_value(&shape, (uint64_t)expected.rows[k], (uint64_t)expected.columns[k]);
        expected.values[k] = 2 * rounded(rounded(3 * expected.values[k]) + rounded(0.75 * b));
    }
    compare(duplicate, "sums with an equal pattern and with itself, kept in a duplicate");
    must(sumac_matrix_update(matrix, 0, 1, duplicate));
    compare(matrix, "a zero beta ignores NaNs");
    must(sumac_matrix_zero(matrix));
    for (int64_t k = 0; k < expected.count; k++)
        expected.values[k] = 0;
    compare(matrix, "zeroing");
    must(sumac_matrix_assign(matrix, other));
    expect_sample(matrix);
    compare(matrix, "assigning");
    sumac_matrix_destroy(duplicate);
}

static void test_diagonal(const sumac_matrix *matrix, const char *description)
{
    double values[ROWS];
    sumac_vector *const diagonal = make_vector(matrix, true, values);
    must(sumac_matrix_diagonal(matrix, diagonal));
    must(sumac_vector_read(diagonal, values, ROWS));
    bool is_right = true;
    for (uint64_t row = 0; row < ROWS; row++)
        is_right &= values[row] == sample_value(&shape, row, row);
    tap_ok(is_right, "%s: %s", name, description);
    sumac_vector_destroy(diagonal);
}

static void test_shift(sumac_matrix *matrix)
{
    double d[ROWS];
    sumac_vector *const diagonal = make_vector(matrix, true, d);
    must(sumac_matrix_add_diagonal(matrix, 3, diagonal));
    must(sumac_matrix_add_diagonal(matrix, -0.5, NULL));
    for (int64_t k = 0; k < expected.count; k++)
        if (expected.rows[k] == expected.columns[k])
            expected.values[k] =
                rounded(rounded(expected.values[k] + rounded(3 * d[expected.rows[k]])) - 0.5);
    compare(matrix, "adding a vector and a number to the diagonal");
    sumac_vector_destroy(diagonal);
}

/* The matrix again, in the middle of an array whose ends must stay zero. */
static sumac_matrix *move_into(sumac_matrix *matrix, sumac_array **array)
{
    const int64_t count = sumac_matrix_entry_count(matrix);
    sumac_array *middle = NULL;
    sumac_matrix *wrapped = NULL;
    must(sumac_array_create(context, "workspace", sumac_array_type(sumac_matrix_array(matrix)), 1,
                            &(int64_t){count + 2}, SUMAC_ROW_MAJOR, array));
    must(sumac_array_slice(*array, &(int64_t){1}, &(int64_t){count + 1}, NULL, &middle));
    must(smc_matrix_wrap(matrix->pattern, shape.precision, middle, &wrapped));
    must(sumac_matrix_assign(wrapped, matrix));
    sumac_array_destroy(middle);
    sumac_matrix_destroy(matrix);
    expect_sample(wrapped);
    return wrapped;
}

static void test_ends(sumac_array *array)
{
    double bits[2] = {0};
    sumac_array *ends = NULL;
    must(sumac_array_slice(array, NULL, NULL, &(int64_t){sumac_array_size(array) - 1}, &ends));
    must(sumac_array_read(ends, bits, 2));
    tap_ok(bits[0] == 0 && bits[1] == 0, "%s: nothing beside the values was written", name);
    sumac_array_destroy(ends);
    sumac_array_destroy(array);
}

static void test_storage(const char *description, uint32_t block_size, smc_layout layout,
                         smc_precision precision)
{
    sumac_array *array = NULL;
    name = description;
    shape = (sample){ROWS / block_size, block_size, 7, layout, precision, sample_scattered};
    sumac_matrix *matrix =
        move_into(sample_rectangle(context, &shape, COLUMNS / block_size), &array);
    sumac_matrix *other = sample_rectangle(context, &shape, COLUMNS / block_size);
    compare(matrix, "a rectangular matrix with empty rows, in the caller's array");
    must(sumac_matrix_prepare(matrix));
    compare(matrix, "preparing changes nothing");
    test_scaling(matrix);
    test_sums(matrix, other);
    test_ends(array);
    sumac_matrix_destroy(matrix);
    sumac_matrix_destroy(other);

    other = sample_rectangle(context, &shape, shape.nodes);
    test_diagonal(other, "a diagonal with entries missing");
    shape.entry = sample_irregular;
    matrix = move_into(sample_matrix(context, &shape), &array);
    test_diagonal(matrix, "a full diagonal");
    test_shift(matrix);
    test_ends(array);
    sumac_matrix_destroy(matrix);
    sumac_matrix_destroy(other);
}

int main(void)
{
    tap_require(sumac_context_create(&context), NULL);
    test_storage("blocks of 3", 3, SMC_BLOCK_CSR, SMC_DOUBLE);
    if (tap_is_full()) {
        test_storage("csr", 2, SMC_CSR, SMC_DOUBLE);
        context->device->traits.is_gpu = !context->device->traits.is_gpu;
        test_storage("single, as on another kind of device", 2, SMC_BLOCK_CSR, SMC_SINGLE);
    }
    tap_ok(context->held_bytes == 0 && context->references == 1, "everything was released");
    sumac_context_destroy(context);
    return tap_done();
}
