/* Plain loops: ranges, layouts, atomic additions, and what a second run costs. */
#include "loop/fixture.h"

#include <math.h>

static void test_one_dimension(int32_t size)
{
    enum { COUNT = 1200003 };
    double *const values = make_room(COUNT, sizeof *values);
    for (int k = 0; k < COUNT; k++)
        values[k] = k;
    const job axpy = make_job("y(i) += a * x(i) + n;", COUNT);
    give_list(axpy, "x", SUMAC_FLOAT64, COUNT, values);
    const sumac_array *const y = give_list(axpy, "y", SUMAC_FLOAT64, COUNT, NULL);
    MUST(sumac_code_set_real(axpy.code, "a", 0.5));
    MUST(sumac_code_set_integer(axpy.code, "n", 1));
    MUST(sumac_loop_set_group_size(axpy.loop, size));
    MUST(sumac_loop_build(axpy.loop));

    const int64_t before = set_up_count();
    const int64_t sent = sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST);
    MUST(sumac_loop_run(axpy.loop));
    MUST(sumac_code_set_real(axpy.code, "a", 2));
    MUST(sumac_code_set_integer(axpy.code, "n", -(INT64_C(1) << 40)));
    MUST(sumac_loop_set_range(axpy.loop, 1, (int64_t[]){7}, (int64_t[]){300}));
    MUST(sumac_loop_run(axpy.loop));
    MUST(sumac_loop_set_range(axpy.loop, 1, (int64_t[]){7}, (int64_t[]){7}));
    MUST(sumac_loop_run(axpy.loop));
    tap_ok(set_up_count() == before &&
               sumac_context_counter(context, SUMAC_COUNTER_BYTES_TO_HOST) == sent,
           "groups of %d: new values and ranges build, allocate and fetch nothing", size);

    const double *const result = read_all(y);
    int wrong = 0;
    for (int k = 0; k < COUNT; k++)
        wrong += result[k] != 0.5 * k + 1 + (k >= 7 && k < 300 ? 2.0 * k - 0x1p40 : 0);
    tap_ok(wrong == 0, "groups of %d: each run covers its range, with its own values", size);
}

/* Each element is stamped with its indices, as the digits of a number. */
static void test_dimensions(int32_t rank, const int64_t *extents, sumac_order order, int32_t size)
{
    const job stamp = make_job(
        rank == 3 ? "x(cell + 2, j, k) += 1 + ((cell + 2) * 100 + j) * 100 + k;"
                  : "x(cell + 2, j, k, l, m, n, o) +=\n"
                    "1 + ((((((cell + 2) * 100 + j) * 100 + k) * 100 + l) * 100 + m) * 100 + n) * "
                    "100 + o;",
        0);
    sumac_array *x = NULL;
    MUST(sumac_array_create(context, "x", SUMAC_INT64, rank, extents, order, &x));
    MUST(sumac_code_set_array(stamp.code, "x", keep(x)));
    int64_t begins[SUMAC_MAX_RANK] = {-2, 1}, ends[SUMAC_MAX_RANK];
    for (int32_t d = 0; d < rank; d++)
        ends[d] = extents[d] - 2 * (d == 0);
    MUST(sumac_loop_set_range(stamp.loop, rank, begins, ends));
    MUST(sumac_loop_set_index_name(stamp.loop, 0, "cell"));
    MUST(sumac_loop_set_group_size(stamp.loop, size));
    MUST(sumac_loop_run(stamp.loop));

    const int64_t *const result = read_all(x);
    int wrong = 0;
    for (int64_t k = 0; k < sumac_array_size(x); k++) {
        int64_t rest = k, digits = 0, scale = 1;
        bool is_inside = true;
        for (int32_t d = rank; d-- > 0; rest /= extents[d], scale *= 100) {
            digits += scale * (rest % extents[d]);
            is_inside = is_inside && (d != 1 || rest % extents[d] > 0);
        }
        wrong += result[k] != (is_inside ? digits + 1 : 0);
    }
    tap_ok(wrong == 0, "rank %d, order %d, groups of %d: every index once", rank, order, size);
}

static void test_changing_layouts(void)
{
    const job shift = make_job("y(i) = x(i) + 10 * sumac_extent(x, 0) + sumac_stride(x, 0);", 3);
    sumac_array *const x = give_list(shift, "x", SUMAC_INT32, 6, (int32_t[]){1, 2, 3, 4, 5, 6});
    sumac_array *const y = give_list(shift, "y", SUMAC_INT32, 6, NULL);
    MUST(sumac_loop_run(shift.loop));
    int64_t before = set_up_count();
    MUST(sumac_code_set_array(shift.code, "x", y));
    MUST(sumac_code_set_array(shift.code, "y", x));
    MUST(sumac_loop_run(shift.loop));
    const int32_t *result = read_all(x);
    tap_ok(set_up_count() == before && result[0] == 123 && result[2] == 125 && result[3] == 4,
           "two arrays change places with no build");

    sumac_array *odd = NULL;
    MUST(sumac_array_slice(x, (int64_t[]){1}, NULL, (int64_t[]){2}, &odd));
    MUST(sumac_code_set_array(shift.code, "x", keep(odd)));
    MUST(sumac_code_set_array(shift.code, "y", odd));
    MUST(sumac_loop_run(shift.loop));
    result = read_all(x);
    tap_ok(result[0] == 123 && result[1] == 156 && result[3] == 36 && result[5] == 38,
           "a slice with an offset and a stride is updated in place");

    before = set_up_count();
    MUST(sumac_code_set_array(shift.code, "x", x));
    MUST(sumac_code_set_array(shift.code, "y", y));
    MUST(sumac_loop_run(shift.loop));
    result = read_all(y);
    tap_ok(set_up_count() == before && result[1] == 217, "after which no layout needs a build");
}

static void test_overlap(void)
{
    const job both = make_job("x(i) = 1; y(i) = 2; x(i) += 10;", 1);
    give_list(both, "x", SUMAC_INT32, 1, NULL);
    sumac_array *const y = give_list(both, "y", SUMAC_INT32, 1, NULL);
    MUST(sumac_loop_run(both.loop));
    MUST(sumac_code_set_array(both.code, "x", y));
    MUST(sumac_loop_run(both.loop));
    tap_ok(*(int32_t *)read_all(y) == 12, "a write under one name is seen under another");
}

static void test_atomics(void)
{
    enum { COUNT = 30000 };
    const job bins = make_job("taken(sumac_atomic_add(&ints(), 1)) = 1;\n"
                              "sumac_atomic_add(&longs(i % 2), i << 32);\n"
                              "sumac_atomic_add(floats, 0.5f);\n"
                              "sumac_atomic_add(&doubles(i % 2), i);",
                              COUNT);
    give_array(bins, "ints", SUMAC_INT32, 0, NULL, NULL);
    const sumac_array *const taken = give_list(bins, "taken", SUMAC_UINT8, COUNT, NULL);
    const sumac_array *const longs = give_list(bins, "longs", SUMAC_INT64, 2, NULL);
    const sumac_array *const floats = give_list(bins, "floats", SUMAC_FLOAT32, 1, NULL);
    const sumac_array *const doubles = give_list(bins, "doubles", SUMAC_FLOAT64, 2, NULL);
    MUST(sumac_loop_run(bins.loop));
    const uint8_t *const marks = read_all(taken);
    int marked = 0;
    for (int k = 0; k < COUNT; k++)
        marked += marks[k];
    const int64_t odd_sum = (int64_t)(COUNT / 2) * (COUNT / 2);
    tap_ok(marked == COUNT, "an atomic addition returns a different count to each index");
    tap_ok(((int64_t *)read_all(longs))[1] == odd_sum << 32 &&
               *(float *)read_all(floats) == 0.5F * COUNT &&
               ((double *)read_all(doubles))[1] == (double)odd_sum,
           "atomic additions of longs, floats and doubles lose nothing");
}

static void test_single_precision(void)
{
    const job sizes = make_job("y(0) = sizeof(real); y(1) = a; y(2) = sumac_exp(a);", 1);
    const sumac_array *const y = give_list(sizes, "y", SUMAC_FLOAT32, 3, NULL);
    MUST(sumac_code_set_real(sizes.code, "a", 0.1));
    MUST(sumac_loop_set_precision(sizes.loop, SUMAC_PRECISION_SINGLE));
    MUST(sumac_loop_run(sizes.loop));
    const float *const result = read_all(y);
    tap_ok(result[0] == 4 && result[1] == 0.1F && fabs(result[2] - exp(0.1)) < 1e-6,
           "in single precision a real is a float");
}

int main(void)
{
    fixture_begin();
    for (int32_t k = 0; k < group_size_count(); k++) {
        test_one_dimension(group_size(k));
        test_dimensions(3, (int64_t[]){97, 90, 41}, SUMAC_COLUMN_MAJOR, group_size(k));
        if (tap_is_full())
            test_dimensions(7, (int64_t[]){5, 4, 1, 7, 2, 9, 3}, SUMAC_ROW_MAJOR, group_size(k));
    }
    test_atomics();
    if (tap_is_full()) {
        test_changing_layouts();
        test_overlap();
        test_single_precision();
    }
    return fixture_end();
}
