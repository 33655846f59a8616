/* Scans and the caller's operators, whose order of operations the manual fixes. */
#include "exact/reference.h"
#include "loop/fixture.h"

#include <math.h>
#include <string.h>

enum { COUNT = 600011, RUN = 8 };

/* The sum of the `size` values from `first` on that lie before `count`. */
static double subtree(const double *x, int64_t count, int64_t first, int64_t size)
{
    if (size > RUN) {
        const double left = subtree(x, count, first, size / 2);
        const int64_t middle = first + size / 2;
        return middle < count ? left + subtree(x, count, middle, size / 2) : left;
    }
    double sum = x[first];
    for (int64_t k = first + 1; k < first + size && k < count; k++)
        sum += x[k];
    return sum;
}

static double prefix(const double *x, int64_t index)
{
    double sum = 0;
    int64_t done = 0;
    for (int64_t size = 1 << 20; size >= RUN; size /= 2)
        if (index & size) {
            sum += subtree(x, index, done, size);
            done += size;
        }
    for (; done < index; done++)
        sum += x[done];
    return sum;
}

static void test_sums_and_compaction(const double *x, int32_t size)
{
    const job scan = make_job("sum = x(i); place = x(i) > 0;", 0);
    give_list(scan, "x", SUMAC_FLOAT64, COUNT, x);
    const sumac_array *const sums = give_list(scan, "sums", SUMAC_FLOAT64, COUNT, NULL);
    const sumac_array *const kept = give_list(scan, "kept", SUMAC_INT32, COUNT, NULL);
    MUST(sumac_loop_add_reduction(scan.loop, "sum", SUMAC_REDUCE_SUM, SUMAC_FLOAT64, 1));
    MUST(sumac_loop_add_reduction(scan.loop, "place", SUMAC_REDUCE_SUM, SUMAC_INT32, 1));
    MUST(sumac_loop_set_scan(scan.loop, SUMAC_SCAN_EXCLUSIVE,
                             "sums(i) = sum; if (x(i) > 0) kept(place) = i;"));
    MUST(sumac_loop_set_group_size(scan.loop, size));
    static const int64_t counts[] = {COUNT, 0, 1, 8, 13, 512, 2049, 32768};
    int64_t before = 0;
    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        const int64_t count = counts[c];
        MUST(sumac_loop_set_range(scan.loop, 1, NULL, &count));
        MUST(sumac_loop_run(scan.loop));
        before = c == 0 ? set_up_count() : before;
        const double *const prefixes = read_all(sums);
        const int32_t *const indices = read_all(kept);
        int32_t wrong = 0, positive = 0, found = -1;
        for (int64_t k = 0; k < count; k++) {
            wrong += x[k] > 0 && indices[positive++] != k;
            if (k < 2100 || k % 4099 == 0 || k == count - 1)
                wrong += !same_bits(prefixes[k], prefix(x, k));
        }
        double total = NAN;
        MUST(sumac_loop_read(scan.loop, "sum", &total, 1));
        MUST(sumac_loop_read(scan.loop, "place", &found, 1));
        tap_ok(wrong == 0 && found == positive &&
                   same_bits(total, count ? subtree(x, count, 0, 1 << 20) : 0),
               "groups of %d: prefixes, totals and a compaction of %ld", size, (long)count);
    }
    tap_ok(set_up_count() == before, "shorter scans build and allocate nothing");
}

/* Maps t -> a t + b on 32-bit words compose exactly, and do not commute. */
static job make_composition(int32_t size)
{
    const job chain = make_job("const uint n = i * 301 + j;\n"
                               "map[0] = 2 * n + 1; map[1] = n * n; ones = 1;",
                               0);
    MUST(sumac_code_add_definitions(chain.code, "maps",
                                    "void compose(uint *f, const uint *g)\n"
                                    "{ f[0] *= g[0]; f[1] = f[1] * g[0] + g[1]; }"));
    MUST(sumac_loop_add_operator(chain.loop, "map", "compose(left, right);", SUMAC_UINT32,
                                 (uint32_t[]){1, 0}, 2));
    MUST(sumac_loop_add_reduction(chain.loop, "ones", SUMAC_REDUCE_SUM, SUMAC_FLOAT64, 1));
    MUST(sumac_loop_set_range(chain.loop, 2, NULL, (int64_t[]){203, 301}));
    MUST(sumac_loop_set_order(chain.loop, SUMAC_COLUMN_MAJOR));
    MUST(sumac_loop_set_group_size(chain.loop, size));
    return chain;
}

static void test_composition(int32_t size, bool is_scan)
{
    const job chain = make_composition(size);
    const sumac_array *const out =
        give_array(chain, "out", SUMAC_UINT32, 2, (int64_t[]){203, 301}, NULL);
    if (is_scan)
        MUST(sumac_loop_set_scan(chain.loop, SUMAC_SCAN_INCLUSIVE, "out(i, j) = map[1];"));
    MUST(sumac_loop_run(chain.loop));
    const uint32_t *const offsets = read_all(out);
    uint32_t expected[2] = {1, 0}, map[2];
    int wrong = 0;
    for (uint32_t n = 0; n < 203 * 301; n++) {
        expected[0] *= 2 * n + 1;
        expected[1] = expected[1] * (2 * n + 1) + n * n;
        wrong += is_scan && offsets[n] != expected[1];
    }
    double ones = 0;
    MUST(sumac_loop_read(chain.loop, "map", map, 2));
    MUST(sumac_loop_read(chain.loop, "ones", &ones, 1));
    tap_ok(wrong == 0 && memcmp(map, expected, sizeof map) == 0 && ones == 203 * 301,
           "groups of %d: a %s composes maps in row-major order", size,
           is_scan ? "scan" : "reduction");
}

static void test_in_place(const double *x)
{
    enum { LENGTH = 5000 };
    const job peaks = make_job("peak = x(i); sum = x(i);", LENGTH);
    const sumac_array *const values = give_list(peaks, "x", SUMAC_FLOAT64, LENGTH, x);
    const sumac_array *const places = give_list(peaks, "places", SUMAC_INT64, LENGTH, NULL);
    MUST(sumac_loop_add_reduction(peaks.loop, "peak", SUMAC_REDUCE_MAX_LOCATION, SUMAC_FLOAT64, 1));
    MUST(sumac_loop_add_operator(peaks.loop, "sum", "left += right;", SUMAC_FLOAT64, &(double){0},
                                 1));
    MUST(sumac_loop_set_scan(peaks.loop, SUMAC_SCAN_INCLUSIVE,
                             "x(i) = peak; places(i) = peak_location;"));
    MUST(sumac_loop_run(peaks.loop));
    const double *const found = read_all(values);
    const int64_t *const found_places = read_all(places);
    int wrong = 0;
    for (int k = 0, best = 0; k < LENGTH; k++) {
        best = x[k] > x[best] ? k : best;
        wrong += found[k] != x[best] || found_places[k] != best;
    }
    double sum = 0;
    MUST(sumac_loop_read(peaks.loop, "sum", &sum, 1));
    tap_ok(wrong == 0, "a running maximum and its location replace the values");
    tap_ok(same_bits(sum, subtree(x, LENGTH, 0, 1 << 20)), "an operator follows the same tree");
}

int main(void)
{
    fixture_begin();
    double *const x = make_room(COUNT, sizeof *x);
    uint64_t state = 2;
    for (int k = 0; k < COUNT; k++)
        x[k] = random_term(&state, -8, 8, false);
    for (int32_t k = 0; k < group_size_count(); k++) {
        test_sums_and_compaction(x, group_size(k));
        if (tap_is_full() && k % 3 == 0)
            test_composition(group_size(k), false);
    }
    if (tap_is_full()) {
        test_composition(0, true);
        test_in_place(x);
    }
    return fixture_end();
}
