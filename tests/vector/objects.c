/* Vectors as objects: wrapping, numberings, copies, repeated calls and misuse. */
#include "vector/fixture.h"

#include <math.h>
#include <sumac_cl.h>

static double xs[ENTRIES], expected[ENTRIES];

static sumac_type real_type(void)
{
    return is_single ? SUMAC_FLOAT32 : SUMAC_FLOAT64;
}

static bool array_holds(const sumac_array *array, const double *values)
{
    static union {
        double doubles[ENTRIES];
        float floats[ENTRIES];
    } found;
    const int64_t count = sumac_array_size(array);
    require(sumac_array_read(array, &found, count));
    bool is_right = true;
    for (int64_t e = 0; e < count; e++)
        is_right &= values[e] == (is_single ? (double)found.floats[e] : found.doubles[e]);
    return is_right;
}

/* Rows `begin` up to `end` of a vector of one column. */
static sumac_vector *wrap_rows(const sumac_vector *vector, int64_t begin, int64_t end)
{
    sumac_array *rows = NULL;
    sumac_vector *wrapped = NULL;
    require(sumac_array_slice(sumac_vector_array(vector), &begin, &end, NULL, &rows));
    require(sumac_vector_wrap(rows, NULL, &wrapped));
    sumac_array_destroy(rows);
    return keep(wrapped);
}

static void test_wrapping(void)
{
    sumac_vector *const whole = draw(new_vector(ROWS, 1), xs, -3, 3);
    sumac_vector *const inner = wrap_rows(whole, 3, ROWS - 2);
    require(sumac_vector_scale(inner, 2));
    for (size_t row = 3; row < ROWS - 2; row++)
        xs[row] *= 2;
    tap_ok(holds(whole, xs) && holds(inner, xs + 3), "a wrapped slice changes its rows alone");
    double sum = 0;
    require(sumac_vector_sum(inner, &sum, 1));
    tap_ok(sum == reference_sum(xs + 3, ROWS - 5, is_single), "and sums them alone");
    REFUSES(sumac_vector_update(inner, 1, 1, wrap_rows(whole, 4, ROWS - 1)), "x overlaps");
    REFUSES(sumac_vector_combine_columns(inner, 0, wrap_rows(whole, 4, ROWS - 1), xs, 1),
            "overlaps");

    const sumac_vector *const three = new_vector(5, 3);
    cl_mem buffer = NULL, of_view = NULL;
    int64_t offset = 0, stride = 0;
    require(sumac_vector_buffer(three, &buffer, NULL, &stride));
    require(sumac_vector_buffer(new_view(three, 2, 1), &of_view, &offset, NULL));
    tap_ok(buffer == of_view && stride >= 5 && offset == 2 * stride,
           "a view's place in the buffer");
}

static void test_numberings(void)
{
    sumac_vector *const x = draw(new_permuted(COLUMNS, 3, 5), xs, -3, 3);
    sumac_vector *const other = new_permuted(COLUMNS, 1, 2), *const plain =
                                                                 new_vector(ROWS, COLUMNS);
    require(sumac_vector_assign(other, x));
    require(sumac_vector_assign(plain, other));
    tap_ok(holds(other, xs) && holds(plain, xs), "assigning converts between numberings");

    static int64_t callers_rows[ROWS];
    sumac_vector *stored = NULL, *again = NULL;
    require(sumac_vector_copy_numbering(x, callers_rows, ROWS));
    require(sumac_vector_wrap(sumac_vector_array(x), NULL, &stored));
    require(sumac_vector_wrap(sumac_vector_array(x), x, &again));
    for (size_t e = 0; e < ENTRIES; e++)
        expected[e] = xs[e - e % ROWS + (size_t)callers_rows[e % ROWS]];
    tap_ok(callers_rows[4] == 16 && holds(keep(stored), expected) && holds(keep(again), xs),
           "the lent array is in the vector's numbering");
    REFUSES(sumac_vector_assign(stored, x), "in place");
    REFUSES(sumac_vector_update(other, 1, 1, x), "another numbering");
    REFUSES(sumac_vector_update(plain, 1, 1, x), "another numbering");
    sumac_vector *const equal = new_permuted(COLUMNS, 3, 5);
    tap_ok(sumac_vector_update(equal, 1, 1, x) == SUMAC_OK &&
               sumac_vector_update(new_permuted(COLUMNS, 3, 5), 1, 1, equal) == SUMAC_OK &&
               sumac_vector_update(new_permuted(COLUMNS, 3, 1), 1, 1, plain) == SUMAC_OK,
           "equal permutations fit each other, and the identity fits none");
}

static void test_arrays(void)
{
    sumac_vector *const x = draw(new_permuted(COLUMNS, 3, 5), xs, -3, 3), *const y =
                                                                              new_like(x, COLUMNS);
    sumac_array *table = NULL, *by_node = NULL;
    sumac_vector *none = NULL;
    require(sumac_array_create(context, "table", real_type(), 2, (int64_t[]){ROWS, COLUMNS},
                               SUMAC_ROW_MAJOR, &table));
    require(sumac_array_create(context, "by node", real_type(), 2, (int64_t[]){ROWS / 3, 3},
                               SUMAC_ROW_MAJOR, &by_node));
    require(sumac_vector_read_array(x, table));
    require(sumac_vector_write_array(y, table));
    for (size_t e = 0; e < ENTRIES; e++)
        expected[e] = xs[e % COLUMNS * ROWS + e / COLUMNS];
    tap_ok(array_holds(table, expected) && holds(y, xs), "copies to and from a row-major array");
    require(sumac_vector_read_array(new_view(x, 1, 1), by_node));
    tap_ok(array_holds(by_node, xs + ROWS), "one column goes to a dense array of any shape");
    REFUSES(sumac_vector_wrap(table, NULL, &none), "not contiguous");
    REFUSES(sumac_vector_wrap(sumac_vector_array(x), new_vector(1, 1), &none), "number of rows");
    REFUSES(sumac_vector_write_array(y, by_node), "elements");
    REFUSES(sumac_vector_write_array(new_vector(COLUMNS, ROWS), table), "rows and columns");
    REFUSES(sumac_vector_read_array(x, sumac_vector_array(x)), "overlaps");
    REFUSES(sumac_vector_read_array(x, NULL), "array is NULL");
    sumac_array_destroy(table);
    sumac_array_destroy(by_node);
}

static void test_read_only(void)
{
    cl_context opencl = NULL;
    sumac_array *array = NULL;
    sumac_vector *vector = NULL;
    require(sumac_context_opencl(context, &opencl, NULL, NULL));
    cl_mem buffer = clCreateBuffer(opencl, CL_MEM_READ_ONLY, 64, NULL, NULL);
    require(sumac_array_wrap_buffer(context, "constant", real_type(), 1, (int64_t[]){8}, NULL,
                                    buffer, 0, &array));
    require(sumac_vector_wrap(array, NULL, &vector));
    REFUSES(sumac_vector_fill(keep(vector), 1), "read-only");
    sumac_array_destroy(array);
    (void)clReleaseMemObject(buffer);
}

static void test_repeating(void)
{
    sumac_vector *const x = new_permuted(1, 3, 5), *const y = new_vector(ROWS, 1);
    int64_t work[2];
    double sum = 0;
    for (int round = 0; round < 2; round++) {
        require(sumac_vector_fill(x, round));
        require(sumac_vector_assign(y, x));
        require(sumac_vector_sum(y, &sum, 1));
        work[round] = sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS) +
                      sumac_context_counter(context, SUMAC_COUNTER_BUILDS) +
                      sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_DEVICE);
    }
    tap_ok(work[0] == work[1] && sum == ROWS, "repeated calls allocate, build and send nothing");
}

static void test_bad_constructions(void)
{
    const sumac_vector *const x = new_vector(4, 2);
    const sumac_precision precision = sumac_vector_precision(x);
    sumac_vector *none = NULL;
    REFUSES(sumac_vector_create(context, NULL, precision, 1, 1, &none), "label is NULL");
    REFUSES(sumac_vector_create(context, "v", precision, 1, 1, NULL), "vector is NULL");
    REFUSES(sumac_vector_create(context, "v", (sumac_precision)2, 1, 1, &none), "not a precision");
    REFUSES(sumac_vector_create(context, "v", precision, -1, 1, &none), "negative");
    REFUSES(sumac_vector_create_like(x, "v", 0, &none), "0 columns");
    REFUSES(sumac_vector_view_columns(x, 1, 2, &none), "which has 2");
    REFUSES(sumac_vector_view_columns(x, INT32_MAX, INT32_MAX, &none), "which has 2");
    tap_ok(sumac_vector_create(context, "v", precision, INT64_MAX, 3, &none) != SUMAC_OK && !none,
           "a size that overflows is refused");
}

static void test_bad_operations(void)
{
    sumac_vector *const x = draw(new_vector(4, 3), xs, 0, 1), *const one = new_vector(4, 1);
    sumac_context *other = NULL;
    sumac_vector *foreign = NULL;
    double results[9];
    require(sumac_context_create(&other));
    require(sumac_vector_create(other, "foreign", SUMAC_PRECISION_SINGLE, 4, 3, &foreign));
    sumac_context_destroy(other);
    REFUSES(sumac_vector_assign(x, keep(foreign)), "another context");
    REFUSES(sumac_vector_assign(x, new_vector(5, 3)), "5 rows, not 4");
    REFUSES(sumac_vector_abs(x, one), "1 column, not 3");
    REFUSES(sumac_vector_reciprocal(x, NULL), "x is NULL");
    REFUSES(sumac_vector_assign(new_view(x, 0, 2), new_view(x, 1, 2)), "overlaps");
    REFUSES(sumac_vector_multiply(x, new_view(x, 0, 1), x), "factors overlaps");
    REFUSES(sumac_vector_combine(x, 1, 2, xs, (sumac_vector *[]){x, NULL}), "vectors[1] is NULL");
    REFUSES(sumac_vector_combine(x, 1, -1, xs, &x), "negative");
    REFUSES(sumac_vector_combine_columns(x, 0, x, xs, 9), "overlaps");
    REFUSES(sumac_vector_combine_columns(one, 0, x, xs, 2), "must be 3");
    REFUSES(sumac_vector_randomize(x, 0, 1, 0), "in order");
    REFUSES(sumac_vector_randomize(x, 0, 0, HUGE_VAL), "finite");
    REFUSES(sumac_vector_write(x, xs, 11), "must be 12");
    REFUSES(sumac_vector_read(x, NULL, 12), "values is NULL");
    REFUSES(sumac_vector_norm(x, (sumac_norm)3, results, 3), "not a norm");
    REFUSES(sumac_vector_dot(x, x, results, 1), "must be 3");
    REFUSES(sumac_vector_dot_pairs(x, x, results, 3), "must be 9");
    REFUSES(sumac_vector_weighted_norm(x, new_vector(4, 2), results, 3), "weights has 2 columns");
    if (!is_single) {
        require(sumac_vector_create(context, "single", SUMAC_PRECISION_SINGLE, 4, 3, &foreign));
        REFUSES(sumac_vector_dot(x, keep(foreign), results, 3), "must be in double precision");
    }
    tap_ok(holds(x, xs), "refused calls change nothing");
    tap_ok(sumac_vector_fill(NULL, 0) == SUMAC_ERROR_ARGUMENT &&
               sumac_vector_sum(NULL, results, 1) == SUMAC_ERROR_ARGUMENT &&
               sumac_vector_wrap(NULL, x, &foreign) == SUMAC_ERROR_ARGUMENT && !foreign &&
               sumac_vector_size(NULL) == 0 && !sumac_vector_array(NULL),
           "null handles are refused");
}

/* The first reduction of a context makes its scratch. */
static void test_memory_limit(void)
{
    const sumac_vector *const x = written(new_vector(2, 1), (double[]){1, 2});
    double sum = 0;
    require(sumac_context_set_memory_limit(context, 64));
    const sumac_status status = sumac_vector_sum(x, &sum, 1);
    tap_fails(status, SUMAC_ERROR_MEMORY, sumac_context_message(context), "reductions",
              "a reduction's scratch obeys the memory limit");
    require(sumac_context_set_memory_limit(context, 0));
    tap_ok(sumac_vector_sum(x, &sum, 1) == SUMAC_OK && sum == 3, "and the next one works");
}

static void run_tests(void)
{
    test_memory_limit();
    test_wrapping();
    test_numberings();
    test_arrays();
    test_read_only();
    test_repeating();
    test_bad_constructions();
    test_bad_operations();
}

int main(void)
{
    return run_in_settings(run_tests);
}
