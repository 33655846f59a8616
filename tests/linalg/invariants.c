/* Trace, Frobenius norm and checksum: their values, and that storage changes none of their bits. */
#include "base/memory.h"
#include "linalg/sample.h"
#include "support/tap.h"

#include <float.h>
#include <math.h>

typedef struct invariants {
    double trace, frobenius;
    uint64_t matrix_checksum, vector_checksum;
} invariants;

static sumac_context *context;

static invariants measure(const sample *shape)
{
    invariants found = {0};
    sumac_matrix *const matrix = sample_matrix(context, shape);
    sumac_vector *const vector = sample_vector(context, shape);
    tap_require(
        sumac_matrix_invariants(matrix, &found.trace, &found.frobenius, &found.matrix_checksum),
        context);
    tap_require(sumac_vector_checksum(vector, &found.vector_checksum), context);
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
    return found;
}

/* A full 3 by 3 matrix. */
static invariants measure_small(sample_entry *entry, smc_precision precision)
{
    return measure(&(sample){3, 1, 2, SMC_BLOCK_CSR, precision, entry});
}

static bool are_identical(invariants a, invariants b)
{
    return a.trace == b.trace && a.frobenius == b.frobenius &&
           a.matrix_checksum == b.matrix_checksum && a.vector_checksum == b.vector_checksum;
}

/* 0 -2 -4, 1 -1 -3, 2 0 -2: the trace is -3 and the squares add up to 39. */
static double small(uint64_t row, uint64_t column)
{
    return (double)row - 2 * (double)column;
}

static double transposed(uint64_t row, uint64_t column)
{
    return (double)column - 2 * (double)row;
}

static double negative_zeros(uint64_t row, uint64_t column)
{
    return small(row, column) == 0 ? -0.0 : small(row, column);
}

static double last_bit_changed(uint64_t row, uint64_t column)
{
    return row == 1 && column == 0 ? 1 + DBL_EPSILON : small(row, column);
}

static void test_definition(void)
{
    const invariants plain = measure_small(small, SMC_DOUBLE);
    tap_ok(plain.trace == -3 && plain.frobenius == sqrt(39), "trace and norm of a small matrix");
    /* Computed from the definition in sumac(1) with arbitrary-precision integers. */
    tap_ok(plain.matrix_checksum == UINT64_C(0xe43facd4e9a88688) &&
               plain.vector_checksum == UINT64_C(0xc49161d8075faea1),
           "the checksums are those that the manual defines");
    tap_ok(are_identical(plain, measure_small(small, SMC_SINGLE)),
           "single precision is hashed as the same double");
    tap_ok(are_identical(plain, measure_small(negative_zeros, SMC_DOUBLE)),
           "the sign of a zero does not count");
    tap_ok(plain.matrix_checksum != measure_small(transposed, SMC_DOUBLE).matrix_checksum,
           "the transpose has another checksum");
    const invariants changed = measure_small(last_bit_changed, SMC_DOUBLE);
    tap_ok(plain.matrix_checksum != changed.matrix_checksum &&
               plain.vector_checksum != changed.vector_checksum,
           "the last bit of one value changes the checksums");
    tap_ok(are_identical(plain, measure(&(sample){1, 3, 1, SMC_CSR, SMC_DOUBLE, small})),
           "one block of 3 by 3 is the same matrix as nine of 1 by 1");
}

static int scale_exponent;

static double scaled(uint64_t row, uint64_t column)
{
    return ldexp(small(row, column), scale_exponent);
}

static const double *diagonal_values;

static double diagonal(uint64_t row, uint64_t column)
{
    return row == column ? diagonal_values[row] : 0;
}

static invariants measure_diagonal(double a, double b, double c)
{
    const double values[] = {a, b, c};
    diagonal_values = values;
    const invariants found = measure_small(diagonal, SMC_DOUBLE);
    diagonal_values = NULL;
    return found;
}

static void test_range(void)
{
    static const int exponents[] = {-1060, -700, 700, 1020};
    for (size_t e = 0; e < SMC_LENGTH(exponents); e++) {
        scale_exponent = exponents[e];
        const invariants found = measure_small(scaled, SMC_DOUBLE);
        tap_ok(found.trace == ldexp(-3, scale_exponent) &&
                   found.frobenius == ldexp(sqrt(39), scale_exponent),
               "values near 2^%d neither overflow nor vanish", scale_exponent);
    }
    tap_ok(measure_diagonal(1e200, 1, -1e200).trace == 1, "the trace survives cancellation");
    tap_ok(measure_diagonal(DBL_MAX, DBL_MAX, -DBL_MAX).trace == DBL_MAX,
           "the trace survives a partial sum that overflows");
    tap_ok(measure_diagonal(0x3p600, 0x1p-600, 0x4p600).frobenius == 0x5p600,
           "rows of very different sizes add up");
    tap_ok(are_identical(measure_diagonal(0, 0, 0), (invariants){0}), "a zero matrix gives zeros");
    const invariants infinite = measure_diagonal(1, INFINITY, 1),
                     not_a_number = measure_diagonal(1, NAN, 1);
    tap_ok(isinf(infinite.trace) && isinf(infinite.frobenius) && isnan(not_a_number.trace) &&
               isnan(not_a_number.frobenius),
           "an infinity or a NaN is not hidden");
}

static void test_storage(uint32_t nodes, uint32_t components, smc_precision precision)
{
    static const struct {
        uint32_t stride;
        smc_layout layout;
        const char *threads;
    } variants[] = {{7919, SMC_BLOCK_CSR, "3"}, {1, SMC_CSR, "2"}, {389, SMC_CSR, "7"}};
    sample shape = {nodes, components, 1, SMC_BLOCK_CSR, precision, sample_irregular};
    setenv("SUMAC_THREADS", "1", 1);
    const invariants first = measure(&shape);
    bool is_same = true;
    for (size_t v = 0; v < SMC_LENGTH(variants); v++) {
        shape.stride = variants[v].stride;
        shape.layout = variants[v].layout;
        setenv("SUMAC_THREADS", variants[v].threads, 1);
        is_same &= are_identical(first, measure(&shape));
    }
    tap_ok(is_same && first.frobenius > 0,
           "%u nodes of %u in %s: numbering, layout and threads change no bit", nodes, components,
           precision == SMC_SINGLE ? "single" : "double");
}

static double tenth(uint64_t row, uint64_t column)
{
    return row == column ? 0.1 : 0;
}

/* More values than the host holds at once. A plain sum of the diagonal is off by 1e-11. */
static void test_large(void)
{
    const invariants found = measure(&(sample){160000, 3, 7919, SMC_BLOCK_CSR, SMC_DOUBLE, tenth});
    tap_near(found.trace / (480000 * 0.1), 1, DBL_EPSILON, "a long trace is accurate");
    tap_near(found.frobenius / (sqrt(480000) * 0.1), 1, 2 * DBL_EPSILON, "a long norm is accurate");
}

int main(void)
{
    tap_require(sumac_context_create(&context), NULL);
    test_definition();
    test_range();
    test_storage(3000, 1, SMC_DOUBLE);
    test_storage(3000, 3, SMC_DOUBLE);
    test_storage(3000, 2, SMC_SINGLE);
    test_large();
    if (tap_is_full())
        test_storage(400000, 3, SMC_DOUBLE);
    sumac_context_destroy(context);
    return tap_done();
}
