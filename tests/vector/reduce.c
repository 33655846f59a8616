/* Sums, dot products and norms, bit for bit against the host's exact sum. */
#include "vector/fixture.h"

#include <math.h>

static double xs[ENTRIES], ys[ENTRIES], terms[ROWS];

#define SUM_OF(result, expression)                                                                 \
    do {                                                                                           \
        for (size_t r = 0; r < ROWS; r++)                                                          \
            terms[r] = rounded(expression);                                                        \
        (result) = reference_sum(terms, ROWS, is_single);                                          \
    } while (0)

enum { SUM, NORM_1, NORM_2, NORM_MAX, DOT, WEIGHTED, KINDS };

static void reduce(const sumac_vector *x, const sumac_vector *y, const sumac_vector *weights,
                   double found[KINDS][COLUMNS])
{
    const int32_t count = sumac_vector_column_count(x);
    require(sumac_vector_sum(x, found[SUM], count));
    require(sumac_vector_norm(x, SUMAC_NORM_1, found[NORM_1], count));
    require(sumac_vector_norm(x, SUMAC_NORM_2, found[NORM_2], count));
    require(sumac_vector_norm(x, SUMAC_NORM_MAX, found[NORM_MAX], count));
    require(sumac_vector_dot(x, y, found[DOT], count));
    require(sumac_vector_weighted_norm(x, weights, found[WEIGHTED], count));
}

static void expect(const double *x, const double *y, double expected[KINDS])
{
    SUM_OF(expected[SUM], x[r]);
    SUM_OF(expected[NORM_1], fabs(x[r]));
    SUM_OF(expected[NORM_2], x[r] * x[r]);
    SUM_OF(expected[DOT], x[r] * y[r]);
    SUM_OF(expected[WEIGHTED], rounded(fabs(ys[r]) * x[r]) * x[r]);
    expected[NORM_2] = sqrt(expected[NORM_2]);
    expected[WEIGHTED] = sqrt(expected[WEIGHTED]);
    expected[NORM_MAX] = 0;
    for (size_t r = 0; r < ROWS; r++)
        expected[NORM_MAX] = fmax(expected[NORM_MAX], fabs(x[r]));
}

static void test_by_column(sumac_vector *x, int range)
{
    static const char *const names[] = {"sum",      "1-norm",      "2-norm",
                                        "max-norm", "dot product", "weighted norm"};
    sumac_vector *const y = draw(new_like(x, COLUMNS), ys, -range, range), *const w =
                                                                               new_like(x, 1);
    double found[KINDS][COLUMNS], expected[COLUMNS][KINDS];
    require(sumac_vector_abs(w, new_view(y, 0, 1)));
    reduce(draw(x, xs, -range, range), y, w, found);
    for (size_t c = 0; c < COLUMNS; c++)
        expect(xs + c * ROWS, ys + c * ROWS, expected[c]);
    for (size_t kind = 0; kind < KINDS; kind++) {
        bool is_right = true;
        for (size_t c = 0; c < COLUMNS; c++)
            is_right &= same_bits(found[kind][c], expected[c][kind]);
        tap_ok(is_right, "%s, with exponents up to %d", names[kind], range);
    }
}

/* More results than one launch gives. */
static void test_many_columns(void)
{
    enum { SHORT = 100, MANY = 70, FEW = 2 };
    const sumac_vector *const x = draw(new_vector(SHORT, MANY), xs, -9, 9);
    const sumac_vector *const y = draw(new_vector(SHORT, FEW), ys, -9, 9);
    double pairs[FEW][MANY], maxima[MANY];
    require(sumac_vector_dot_pairs(x, y, pairs[0], (int64_t)FEW * MANY));
    require(sumac_vector_norm(x, SUMAC_NORM_MAX, maxima, MANY));
    bool pairs_are_right = true, maxima_are_right = true;
    for (size_t i = 0; i < MANY; i++) {
        double greatest = 0;
        for (size_t r = 0; r < SHORT; r++)
            greatest = fmax(greatest, fabs(xs[i * SHORT + r]));
        maxima_are_right &= maxima[i] == greatest;
        for (size_t j = 0; j < FEW; j++) {
            for (size_t r = 0; r < SHORT; r++)
                terms[r] = rounded(xs[i * SHORT + r] * ys[j * SHORT + r]);
            pairs_are_right &= pairs[j][i] == reference_sum(terms, SHORT, is_single);
        }
    }
    tap_ok(pairs_are_right, "dot products of all pairs of columns");
    tap_ok(maxima_are_right, "the maxima of many columns");
}

/* The norm of (3, 4, 0) is 5 at any scale, and with any weight on the last. */
static void test_scales(void)
{
    const int least = is_single ? -126 : -1074, greatest = is_single ? 124 : 1020;
    sumac_vector *const x = new_vector(3, 2), *const weights = new_vector(3, 1);
    bool plain_is_right = true, weighted_is_right = true;
    for (int exponent = least; exponent <= greatest; exponent += is_single ? 5 : 6) {
        const double unit = ldexp(1, exponent), root_weight = ldexp(1, -exponent / 2);
        double norms[2];
        written(x, (double[]){3, 4, 0, 3 * unit, -4 * unit, 0});
        require(sumac_vector_norm(x, SUMAC_NORM_2, norms, 2));
        plain_is_right &= norms[0] == 5 && norms[1] == 5 * unit;
        if (abs(exponent) > greatest)
            continue;
        written(x, (double[]){3, 4, 0, 3 * unit, -4 * unit, ldexp(1, greatest)});
        written(weights, (double[]){root_weight * root_weight, root_weight * root_weight, 0});
        require(sumac_vector_weighted_norm(x, weights, norms, 2));
        weighted_is_right &= norms[0] == 5 * root_weight && norms[1] == 5 * unit * root_weight;
        written(weights, (double[]){4, 4, 0});
        require(sumac_vector_weighted_norm(x, weights, norms, 2));
        weighted_is_right &= norms[1] == 10 * unit;
    }
    tap_ok(plain_is_right, "2-norms neither overflow nor underflow");
    tap_ok(weighted_is_right, "nor do weighted ones");
}

static bool all_are(const sumac_vector *x, const sumac_vector *ones, double expected)
{
    double found[KINDS][COLUMNS];
    reduce(x, ones, ones, found);
    bool is_right = true;
    for (size_t kind = 0; kind < KINDS; kind++)
        is_right &= same_bits(found[kind][0], expected);
    return is_right;
}

static void test_special_values(void)
{
    sumac_vector *const x = new_vector(ROWS, 1), *const ones = new_like(x, 1);
    sumac_vector *const empty = new_vector(0, 1);
    require(sumac_vector_fill(ones, 1));
    tap_ok(all_are(x, ones, 0), "every reduction of a new vector is 0");
    draw(x, xs, -3, 3);
    xs[ROWS - 1] = HUGE_VAL;
    tap_ok(all_are(written(x, xs), ones, HUGE_VAL), "an infinity reaches every reduction");
    xs[5] = -(double)NAN;
    tap_ok(all_are(written(x, xs), ones, (double)NAN), "and so does a NaN");
    tap_ok(all_are(empty, empty, 0), "every reduction of no rows is 0");
}

/* Long enough that a GPU's chunks take several batches. */
static void test_recorded_bits(void)
{
    enum { LONG = 3000017 };
    static double entries[LONG];
    static const double recorded[2][KINDS] = {
        {0x1.25e0e405aec21p+17, 0x1.814bf9e1fd6c4p+20, 0x1.074ca79b3d5fap+10, 0x1.199974cc69544p+0,
         0x1.350845b8a4221p+16, 0x1.7df22a724afcdp+9},
        {0x1.25e0a2p+17, 0x1.814bf8p+20, 0x1.074ca5fc9af58p+10, 0x1.199972p+0, 0x1.3507fep+16,
         0x1.7df227f564b9cp+9},
    };
    sumac_vector *const all = new_vector(LONG, 2), *const x = new_view(all, 0, 1);
    sumac_vector *const y = new_view(all, 1, 1);
    double found[KINDS][COLUMNS];
    require(sumac_vector_randomize(all, 7, -1, 1.1));
    require(sumac_vector_abs(y, y));
    reduce(x, y, y, found);
    require(sumac_vector_read(x, entries, LONG));
    tap_ok(found[SUM][0] == reference_sum(entries, LONG, is_single), "the sum of a long vector");
    for (size_t kind = 0; kind < KINDS; kind++)
        tap_ok(found[kind][0] == recorded[is_single][kind],
               "reduction %zu has the recorded bits: %a", kind, found[kind][0]);
}

static void run_tests(void)
{
    test_by_column(new_vector(ROWS, COLUMNS), 2);
    test_by_column(new_permuted(COLUMNS, 3, 5), is_single ? 35 : 300);
    test_many_columns();
    test_scales();
    test_special_values();
    test_recorded_bits();
}

int main(void)
{
    return run_in_settings(run_tests);
}
