/* The built-in reductions, against serial loops and an exact sum on the host. */
#include "exact/reference.h"
#include "loop/fixture.h"

#include <math.h>

enum { COUNT = 1100001 };

static double read_real(job from, const char *name)
{
    double value = 0;
    MUST(sumac_loop_read(from.loop, name, &value, 1));
    return value;
}

static int64_t read_place(job from, const char *name)
{
    int64_t place = 0;
    MUST(sumac_loop_read_location(from.loop, name, &place, 1));
    return place;
}

static job make_survey(int32_t size)
{
    const job survey = make_job("total += x(i); low = x(i); high = x(i); peak = x(i);\n"
                                "if (!(x(i) > 0)) return;\n"
                                "positive[0] = 1; positive[1] = i;",
                                0);
    MUST(sumac_loop_add_reduction(survey.loop, "total", SUMAC_REDUCE_SUM, SUMAC_FLOAT64, 1));
    MUST(sumac_loop_add_reduction(survey.loop, "low", SUMAC_REDUCE_MIN_LOCATION, SUMAC_FLOAT64, 1));
    MUST(sumac_loop_add_reduction(survey.loop, "high", SUMAC_REDUCE_MAX, SUMAC_FLOAT64, 1));
    MUST(
        sumac_loop_add_reduction(survey.loop, "peak", SUMAC_REDUCE_MAX_LOCATION, SUMAC_FLOAT64, 1));
    MUST(sumac_loop_add_reduction(survey.loop, "positive", SUMAC_REDUCE_SUM, SUMAC_INT64, 2));
    MUST(sumac_loop_set_group_size(survey.loop, size));
    return survey;
}

static bool survey_is_right(job survey, const double *x, int64_t begin, int64_t end)
{
    MUST(sumac_loop_set_range(survey.loop, 1, &begin, &end));
    MUST(sumac_loop_run(survey.loop));
    int64_t low = begin, high = begin, expected[2] = {0}, positive[2];
    for (int64_t k = begin; k < end; k++) {
        low = x[k] < x[low] ? k : low;
        high = x[k] > x[high] ? k : high;
        expected[0] += x[k] > 0;
        expected[1] += x[k] > 0 ? k : 0;
    }
    MUST(sumac_loop_read(survey.loop, "positive", positive, 2));
    return read_real(survey, "total") == reference_sum(x + begin, (size_t)(end - begin), false) &&
           read_real(survey, "low") == x[low] && read_place(survey, "low") == low &&
           read_real(survey, "high") == x[high] && read_place(survey, "peak") == high &&
           positive[0] == expected[0] && positive[1] == expected[1];
}

static void run_on(job survey, const double *values, int64_t count)
{
    give_list(survey, "x", SUMAC_FLOAT64, count, values);
    MUST(sumac_loop_set_range(survey.loop, 1, NULL, &count));
    MUST(sumac_loop_run(survey.loop));
}

static void test_special_values(job survey)
{
    run_on(survey, NULL, 0);
    tap_ok(same_bits(read_real(survey, "total"), 0) && read_real(survey, "low") == INFINITY &&
               read_real(survey, "high") == -INFINITY && read_place(survey, "low") == -1,
           "an empty range gives identities, and the location -1");
    run_on(survey, (double[]){-INFINITY, 1, -NAN, NAN, INFINITY}, 5);
    tap_ok(isnan(read_real(survey, "total")) && isnan(read_real(survey, "low")) &&
               isnan(read_real(survey, "high")) && read_place(survey, "low") == 2 &&
               read_place(survey, "peak") == 2,
           "a NaN wins every reduction, at its first place");
    run_on(survey, (double[]){0.0, -0.0, 0.0}, 3);
    tap_ok(same_bits(read_real(survey, "low"), -0.0) && read_place(survey, "low") == 1 &&
               same_bits(read_real(survey, "high"), 0.0),
           "-0 is below +0");
    run_on(survey, (double[]){INFINITY, INFINITY}, 2);
    tap_ok(read_place(survey, "low") == 0, "an extreme that equals the identity has a location");
}

static void test_device_results(job survey)
{
    sumac_array *table = NULL, *column = NULL, *total = NULL, *place = NULL;
    MUST(sumac_array_create(context, "t", SUMAC_INT64, 2, (int64_t[]){2, 3}, SUMAC_ROW_MAJOR,
                            &table));
    MUST(sumac_array_slice(keep(table), (int64_t[]){0, 1}, NULL, (int64_t[]){1, 0}, &column));
    MUST(sumac_array_slice(table, (int64_t[]){1, 2}, NULL, (int64_t[]){0, 0}, &place));
    MUST(sumac_array_create(context, "total", SUMAC_FLOAT64, 0, NULL, SUMAC_ROW_MAJOR, &total));
    MUST(sumac_loop_set_result(survey.loop, "positive", keep(column), NULL));
    MUST(sumac_loop_set_result(survey.loop, "total", keep(total), NULL));
    MUST(sumac_loop_set_result(survey.loop, "low", NULL, keep(place)));
    const int64_t fetched = sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST);
    run_on(survey, (double[]){1, 2, 4, -8, 16}, 5);
    const bool has_fetched = sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST) > fetched;
    const int64_t *const cells = read_all(table);
    tap_ok(!has_fetched && *(double *)read_all(total) == 15 && cells[0] == 0 && cells[1] == 4 &&
               cells[4] == 7 && cells[5] == 3 && read_real(survey, "total") == 15,
           "results go straight to the caller's slices");
}

static void test_survey(const double *x, int32_t size)
{
    const job survey = make_survey(size);
    give_list(survey, "x", SUMAC_FLOAT64, COUNT, x);
    MUST(sumac_loop_build(survey.loop));
    const int64_t before = set_up_count();
    static const int64_t ends[] = {4, 11, 68, 515, 4100, 70001, COUNT};
    for (size_t k = 0; k < sizeof ends / sizeof *ends; k++)
        tap_ok(survey_is_right(survey, x, 3, ends[k]), "groups of %d: five reductions up to %ld",
               size, (long)ends[k]);
    tap_ok(set_up_count() == before, "a longer range builds and allocates nothing");
    test_special_values(survey);
    test_device_results(survey);
}

/* The loop runs down the columns, yet ties go to the first row. */
static void test_locations(int32_t size)
{
    enum { ROWS = 70, COLUMNS = 90 };
    static int32_t values[ROWS][COLUMNS];
    values[60][2] = values[5][80] = values[5][81] = -3;
    const job search = make_job("low = x(i, j); renamed = x(i, j); renamed_location[0] = -i;", 0);
    const int64_t extents[] = {ROWS, COLUMNS};
    give_array(search, "x", SUMAC_INT32, 2, extents, values);
    MUST(sumac_loop_set_range(search.loop, 2, (int64_t[]){1, 1}, extents));
    MUST(sumac_loop_set_order(search.loop, SUMAC_COLUMN_MAJOR));
    MUST(sumac_loop_set_group_size(search.loop, size));
    MUST(sumac_loop_add_reduction(search.loop, "low", SUMAC_REDUCE_MIN_LOCATION, SUMAC_INT32, 1));
    MUST(sumac_loop_add_reduction(search.loop, "renamed", SUMAC_REDUCE_MIN_LOCATION, SUMAC_INT32,
                                  1));
    MUST(sumac_loop_run(search.loop));
    int64_t place[2], renamed[2];
    MUST(sumac_loop_read_location(search.loop, "low", place, 2));
    MUST(sumac_loop_read_location(search.loop, "renamed", renamed, 2));
    tap_ok(place[0] == 5 && place[1] == 80 && renamed[0] == -60 && renamed[1] == 2,
           "groups of %d: the lowest location wins a tie, as the body names it", size);
}

static void test_narrow_types(int32_t size)
{
    enum { TERMS = 5003 };
    static double terms[TERMS];
    static float floats[TERMS];
    uint64_t state = 5;
    float least = INFINITY;
    for (int k = 0; k < TERMS; k++) {
        terms[k] = random_term(&state, -30, 30, true);
        floats[k] = (float)terms[k];
        least = fminf(least, floats[k]);
    }
    const job narrow = make_job("sums[0] = x(i); sums[2] = -x(i); least = x(i);\n"
                                "bytes = 1; most = 0xfffffff0u + i % 3; wraps = INT_MAX;",
                                TERMS);
    give_list(narrow, "x", SUMAC_FLOAT32, TERMS, floats);
    MUST(sumac_loop_set_precision(narrow.loop, SUMAC_PRECISION_SINGLE));
    MUST(sumac_loop_set_group_size(narrow.loop, size));
    MUST(sumac_loop_add_reduction(narrow.loop, "bytes", SUMAC_REDUCE_SUM, SUMAC_UINT8, 1));
    MUST(sumac_loop_add_reduction(narrow.loop, "sums", SUMAC_REDUCE_SUM, SUMAC_FLOAT32, 3));
    MUST(sumac_loop_add_reduction(narrow.loop, "least", SUMAC_REDUCE_MIN, SUMAC_FLOAT32, 1));
    MUST(sumac_loop_add_reduction(narrow.loop, "most", SUMAC_REDUCE_MAX, SUMAC_UINT32, 1));
    MUST(sumac_loop_add_reduction(narrow.loop, "wraps", SUMAC_REDUCE_SUM, SUMAC_INT32, 1));
    MUST(sumac_loop_run(narrow.loop));
    float sums[3], found = 0;
    uint8_t bytes = 0;
    uint32_t most = 0, wraps = 0;
    MUST(sumac_loop_read(narrow.loop, "sums", sums, 3));
    MUST(sumac_loop_read(narrow.loop, "least", &found, 1));
    MUST(sumac_loop_read(narrow.loop, "bytes", &bytes, 1));
    MUST(sumac_loop_read(narrow.loop, "most", &most, 1));
    MUST(sumac_loop_read(narrow.loop, "wraps", &wraps, 1));
    tap_ok(sums[0] == reference_sum(terms, TERMS, true) && sums[1] == 0 && sums[2] == -sums[0] &&
               found == least,
           "groups of %d: a tuple of float sums is correctly rounded", size);
    tap_ok(bytes == TERMS % 256 && most == 0xfffffff2U && wraps == (uint32_t)INT32_MAX * TERMS,
           "groups of %d: integer sums wrap, and unsigned extremes have no sign", size);
}

int main(void)
{
    fixture_begin();
    double *const x = make_room(COUNT, sizeof *x);
    uint64_t state = 1;
    for (int k = 0; k < COUNT; k++)
        x[k] = k % 5000 == 4999 ? x[k - 4000] : random_term(&state, -60, 60, false);
    x[900] = x[60000] = x[COUNT - 1] = -0x1p70;
    for (int32_t k = 0; k < group_size_count(); k++) {
        test_survey(x, group_size(k));
        if (tap_is_full() && k % 3 == 0) {
            test_locations(group_size(k));
            test_narrow_types(group_size(k));
        }
    }
    return fixture_end();
}
