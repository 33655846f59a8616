/* Products of one matrix, stored in every way, have the bits of the textbook loop on the host. */
#include "base/memory.h"
#include "linalg/sample.h"
#include "support/tap.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Row 0 is longer than the tile of a GPU's work-group. */
enum { ROWS = 720, COLUMNS = 2160, VECTORS = 3 };

/* Of A x and of its transpose's, in double precision: the same on every device. */
static const uint64_t recorded[2] = {UINT64_C(0x7644622861c2d5c5), UINT64_C(0xe270c6e19604ae72)};

typedef struct storage {
    uint32_t block_size, stride;
    smc_layout layout;
    smc_precision precision;
    bool as_gpu, is_quick;
} storage;

static sumac_context *context;

static void must(sumac_status status)
{
    tap_require(status, context);
}

/* A double holds more than twice a float's digits, so rounding twice gives float arithmetic. */
static double rounded(const sample *shape, double value)
{
    return shape->precision == SMC_SINGLE ? (double)(float)value : value;
}

static double row_times(const sample *shape, bool is_transposed, size_t row, const double *x)
{
    double sum = 0;
    for (size_t k = 0; k < (is_transposed ? ROWS : COLUMNS); k++) {
        const double entry =
            is_transposed ? sample_value(shape, k, row) : sample_value(shape, row, k);
        sum = rounded(shape, sum + rounded(shape, entry * x[k]));
    }
    return sum;
}

/* The values lie column after column. */
static sumac_vector *make_vector(const sumac_matrix *matrix, const sample *shape, bool is_range,
                                 double *values)
{
    const size_t size = is_range ? ROWS : COLUMNS;
    sumac_vector *whole = NULL, *view = NULL;
    must((is_range ? sumac_matrix_create_range_vector
                   : sumac_matrix_create_domain_vector)(matrix, "operand", 1 + VECTORS, &whole));
    must(sumac_vector_view_columns(whole, 1, VECTORS, &view));
    for (size_t v = 0; v < size * VECTORS; v++)
        values[v] = rounded(shape, sample_irregular(v, size));
    must(sumac_vector_write(view, values, (int64_t)size * VECTORS));
    sumac_vector_destroy(whole);
    return view;
}

static uint64_t first_checksum(sumac_vector *vectors)
{
    sumac_vector *first = NULL;
    uint64_t checksum = 0;
    must(sumac_vector_view_columns(vectors, 0, 1, &first));
    must(sumac_vector_checksum(first, &checksum));
    sumac_vector_destroy(first);
    return checksum;
}

static int64_t slow_work(void)
{
    return sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS) +
           sumac_context_counter(context, SUMAC_COUNTER_BUILDS) +
           sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_DEVICE) +
           sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST);
}

static void test_product(const sumac_matrix *matrix, const sample *shape, bool is_transposed,
                         const char *name)
{
    static double x_values[COLUMNS * VECTORS], y_values[COLUMNS * VECTORS];
    static double scaled[COLUMNS * VECTORS], plain[COLUMNS * VECTORS];
    const size_t rows = is_transposed ? COLUMNS : ROWS, columns = ROWS + COLUMNS - rows;
    const double alpha = rounded(shape, -1.7), beta = rounded(shape, 0.3);
    sumac_status (*const multiply)(const sumac_matrix *, double, const sumac_vector *, double,
                                   sumac_vector *) =
        is_transposed ? sumac_matrix_multiply_transposed : sumac_matrix_multiply;
    sumac_vector *const x = make_vector(matrix, shape, is_transposed, x_values);
    sumac_vector *const y = make_vector(matrix, shape, !is_transposed, y_values);
    if (is_transposed)
        must(sumac_matrix_prepare_transposed(matrix));
    const int64_t before = slow_work();
    must(multiply(matrix, alpha, x, beta, y));
    if (is_transposed)
        tap_ok(slow_work() == before, "%s: once prepared, nothing is built, allocated or moved",
               name);
    must(sumac_vector_read(y, scaled, (int64_t)rows * VECTORS));
    for (size_t v = 0; v < rows * VECTORS; v++)
        plain[v] = NAN;
    must(sumac_vector_write(y, plain, (int64_t)rows * VECTORS));
    must(multiply(matrix, 1, x, 0, y));
    must(sumac_vector_read(y, plain, (int64_t)rows * VECTORS));

    size_t wrong = 0;
    for (size_t v = 0; v < rows * VECTORS; v++) {
        const double sum = row_times(shape, is_transposed, v % rows, &x_values[v / rows * columns]);
        wrong +=
            plain[v] != sum || scaled[v] != rounded(shape, rounded(shape, alpha * sum) +
                                                               rounded(shape, beta * y_values[v]));
    }
    tap_ok(wrong == 0, "%s: the host's bits, and a zero beta ignores NaNs", name);
    if (shape->precision == SMC_DOUBLE) {
        const uint64_t checksum = first_checksum(y);
        tap_ok(checksum == recorded[is_transposed], "%s: the recorded checksum, %016" PRIx64, name,
               checksum);
    }
    sumac_vector_destroy(x);
    sumac_vector_destroy(y);
}

static void test_storage(const storage *way)
{
    const sample shape = {ROWS / way->block_size, way->block_size, way->stride, way->layout,
                          way->precision,         sample_scattered};
    context->device->traits.is_gpu = way->as_gpu;
    sumac_matrix *const matrix = sample_rectangle(context, &shape, COLUMNS / way->block_size);
    for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
        char name[100];
        (void)snprintf(name, sizeof name, "blocks of %" PRIu32 ", %s, %s, %s's kernel%s",
                       way->block_size, way->layout == SMC_CSR ? "csr" : "block",
                       way->precision == SMC_SINGLE ? "single" : "double",
                       way->as_gpu ? "GPU" : "CPU", is_transposed ? ", transposed" : "");
        test_product(matrix, &shape, is_transposed, name);
    }
    sumac_matrix_destroy(matrix);
}

static double nothing(uint64_t row, uint64_t column)
{
    (void)row;
    (void)column;
    return 0;
}

/* Whichever side has no size, y becomes beta y. */
static void test_empty(uint32_t row_nodes, uint32_t column_nodes)
{
    const sample shape = {row_nodes, 3, 1, SMC_BLOCK_CSR, SMC_DOUBLE, nothing};
    const double ones[6] = {1, 1, 1, 1, 1, 1};
    double range[6] = {0}, domain[6] = {0};
    sumac_matrix *const matrix = sample_rectangle(context, &shape, column_nodes);
    sumac_vector *x = NULL, *y = NULL;
    must(sumac_matrix_create_domain_vector(matrix, "x", 1, &x));
    must(sumac_matrix_create_range_vector(matrix, "y", 1, &y));
    must(sumac_vector_write(x, ones, 3 * column_nodes));
    must(sumac_vector_write(y, ones, 3 * row_nodes));
    must(sumac_matrix_multiply(matrix, 5, x, 2, y));
    must(sumac_matrix_multiply_transposed(matrix, 5, y, 3, x));
    must(sumac_vector_read(x, domain, 3 * column_nodes));
    must(sumac_vector_read(y, range, 3 * row_nodes));
    bool is_right = true;
    for (uint32_t v = 0; v < 6; v++)
        is_right &=
            range[v] == (v < 3 * row_nodes ? 2 : 0) && domain[v] == (v < 3 * column_nodes ? 3 : 0);
    tap_ok(is_right, "a %" PRIu32 " by %" PRIu32 " matrix with no entries", 3 * row_nodes,
           3 * column_nodes);
    sumac_vector_destroy(x);
    sumac_vector_destroy(y);
    sumac_matrix_destroy(matrix);
}

int main(void)
{
    static const storage ways[] = {
        {3, 7, SMC_BLOCK_CSR, SMC_DOUBLE, false, true},
        {3, 11, SMC_BLOCK_CSR, SMC_DOUBLE, true, true},
        {2, 7, SMC_CSR, SMC_DOUBLE, false, true},
        {1, 1, SMC_BLOCK_CSR, SMC_DOUBLE, true, false},
        {2, 1, SMC_BLOCK_CSR, SMC_SINGLE, false, false},
        {4, 7, SMC_BLOCK_CSR, SMC_SINGLE, true, false},
        {9, 7, SMC_BLOCK_CSR, SMC_DOUBLE, false, false},
        {9, 1, SMC_BLOCK_CSR, SMC_DOUBLE, true, false},
        {48, 7, SMC_BLOCK_CSR, SMC_DOUBLE, true, false},
    };
    tap_require(sumac_context_create(&context), NULL);
    must(sumac_context_open_device(context, NULL));
    for (size_t w = 0; w < SMC_LENGTH(ways); w++) {
        if (ways[w].is_quick || tap_is_full())
            test_storage(&ways[w]);
        for (uint32_t sizes = 0; w < 2 && sizes < 4; sizes++)
            test_empty(sizes & 2, sizes & 1);
    }
    sumac_context_destroy(context);
    return tap_done();
}
