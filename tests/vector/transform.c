/* Transformations of vectors, bit for bit against the same arithmetic on the host. */
#include "vector/fixture.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { TERMS = 33 };

static double xs[ENTRIES], ys[ENTRIES], expected[ENTRIES], basis_values[TERMS][ROWS];

#define EXPECT(expression)                                                                         \
    for (size_t e = 0; e < ENTRIES; e++)                                                           \
    expected[e] = rounded(expression)

static void test_simple(sumac_vector *x, sumac_vector *y)
{
    draw(x, xs, -20, 20);
    require(sumac_vector_fill(y, 0.1));
    EXPECT(0.1);
    tap_ok(holds(y, expected), "fill");
    require(sumac_vector_assign(y, x));
    tap_ok(holds(y, xs), "assign");
    require(sumac_vector_scale(y, -0.3));
    EXPECT(rounded(-0.3) * xs[e]);
    tap_ok(holds(y, expected), "scale");
    require(sumac_vector_abs(y, x));
    EXPECT(fabs(xs[e]));
    tap_ok(holds(y, expected), "absolute value");
    require(sumac_vector_multiply(y, draw(y, ys, -20, 20), x));
    EXPECT(ys[e] * xs[e]);
    tap_ok(holds(y, expected), "entries multiplied in place");
    require(sumac_vector_multiply(y, new_view(x, 1, 1), x));
    EXPECT(xs[ROWS + e % ROWS] * xs[e]);
    tap_ok(holds(y, expected), "one column of factors for all");

    /* OpenCL rounds no single-precision quotient correctly, but these are exact. */
    for (size_t e = 0; is_single && e < ENTRIES; e++)
        xs[e] = copysign(ldexp(1, ilogb(xs[e])), xs[e]);
    memcpy(xs, (double[]){0, -0.0, HUGE_VAL, (double)NAN}, 4 * sizeof *xs);
    require(sumac_vector_reciprocal(written(x, xs), x));
    EXPECT(1 / xs[e]);
    tap_ok(holds(x, expected), "reciprocal in place, of zeros, infinity and NaN too");
}

static void test_update(sumac_vector *x, sumac_vector *y)
{
    require(sumac_vector_update(draw(y, ys, -3, 3), 0.7, -1.1, draw(x, xs, -3, 3)));
    EXPECT(fused(-1.1, xs[e], rounded(0.7) * ys[e]));
    tap_ok(holds(y, expected), "update");
    require(sumac_vector_fill(y, (double)NAN));
    require(sumac_vector_update(y, 0, 3, x));
    EXPECT(3 * xs[e]);
    tap_ok(holds(y, expected), "a beta of 0 ignores a NaN");
    require(sumac_vector_fill(y, HUGE_VAL));
    require(sumac_vector_update(y, 1, -1, y));
    EXPECT((double)NAN);
    tap_ok(holds(y, expected), "but coefficients that cancel do not");
    require(sumac_vector_combine(y, 0, 0, NULL, NULL));
    EXPECT(0);
    tap_ok(holds(y, expected), "no terms give zero");
}

/* Of the basis's columns, with column `own` as the result. */
static void expect_combination(double beta, const double *coefficients, size_t own, double *column)
{
    for (size_t row = 0; row < ROWS; row++) {
        column[row] = rounded(rounded(beta + coefficients[own]) * basis_values[own][row]);
        for (size_t k = 0; k < TERMS; k++)
            if (k != own)
                column[row] = fused(coefficients[k], basis_values[k][row], column[row]);
    }
}

static void test_long_combinations(sumac_vector *y)
{
    sumac_vector *const basis = draw(new_like(y, TERMS), basis_values[0], -3, 3), *columns[TERMS];
    double coefficients[COLUMNS][TERMS];
    for (int32_t k = 0; k < TERMS; k++) {
        columns[k] = new_view(basis, k, 1);
        for (int c = 0; c < COLUMNS; c++)
            coefficients[c][k] = 1.0 / (k + 3 * c + 1);
    }
    require(sumac_vector_combine_columns(y, 0, basis, coefficients[0], (int64_t)COLUMNS * TERMS));
    for (size_t c = 0; c < COLUMNS; c++)
        expect_combination(0, coefficients[c], 0, expected + c * ROWS);
    tap_ok(holds(y, expected), "a basis times a matrix");

    require(sumac_vector_combine(new_view(basis, 20, 1), 0.5, TERMS, coefficients[0], columns));
    expect_combination(0.5, coefficients[0], 20, expected);
    tap_ok(holds(columns[20], expected), "a late term that is the result has its old value");

    written(basis, basis_values[0]);
    require(sumac_vector_combine_columns(columns[TERMS - 1], 0, basis, coefficients[1], TERMS));
    expect_combination(0, coefficients[1], TERMS - 1, expected);
    tap_ok(holds(columns[TERMS - 1], expected) &&
               holds(new_view(basis, 0, TERMS - 1), basis_values[0]),
           "a result that is a column of the basis, whose others stay");
}

/* SplitMix64 as it is published, one number after another. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static void test_random(sumac_vector *x)
{
    const int digits = (is_single ? FLT_MANT_DIG : DBL_MANT_DIG) - 1;
    uint64_t seed = 42, of_columns = next_random(&seed), checksum = 0;
    for (size_t c = 0; c < COLUMNS; c++) {
        uint64_t of_rows = next_random(&of_columns);
        for (size_t row = 0; row < ROWS; row++)
            expected[c * ROWS + row] =
                fused(ldexp((double)(next_random(&of_rows) >> (64 - digits)), -digits), 3, -1);
    }
    require(sumac_vector_randomize(x, 42, -1, 2));
    tap_ok(holds(x, expected), "random entries follow the seed, the column and the caller's row");
    require(sumac_vector_checksum(x, &checksum));
    const uint64_t recorded =
        is_single ? UINT64_C(0x2d768b2980c169ff) : UINT64_C(0x639a85f2bde38dcb);
    tap_ok(checksum == recorded, "and have the recorded checksum: %#" PRIx64, checksum);
}

static void test_sizes(void)
{
    bool is_right = true;
    static const int64_t sizes[] = {0, 1, 7, 16, 17, 1024, 1025};
    for (size_t s = 0; s < SMC_LENGTH(sizes); s++) {
        sumac_vector *const all = draw(new_vector(sizes[s], 3), expected, 0, 3);
        require(sumac_vector_scale(new_view(all, 1, 1), 2));
        for (int64_t row = 0; row < sizes[s]; row++)
            expected[sizes[s] + row] *= 2;
        is_right &= holds(all, expected);
    }
    tap_ok(is_right, "a view of any size changes its column alone");
}

static void run_tests(void)
{
    sumac_vector *const x = new_permuted(COLUMNS, 3, 5), *const y = new_like(x, COLUMNS);
    test_simple(x, y);
    test_update(x, y);
    test_long_combinations(y);
    test_random(x);
    test_random(new_vector(ROWS, COLUMNS));
    test_sizes();
}

int main(void)
{
    return run_in_settings(run_tests);
}
