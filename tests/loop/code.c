/* The caller's text: its names, its errors, and the check of its indices. */
#include "loop/fixture.h"

#include <math.h>

/* Each name below is one that Sumac's kernels, or the driver's headers, also use. */
static void test_names(void)
{
    const job clash = make_job("\xef\xbb\xbf#define GROUP_SIZE 3\r\n"
                               "const int LANES = 2, tile = 1; const site e = {count};\r\n"
                               "total = join(e) + lanes[tile] * GROUP_SIZE + min(LANES, tile)\r\n"
                               "  + step(1) + DELIVER + dot(w) + (double4)(partials).w\r\n"
                               "  + sumac_log(sumac_exp(0)); // ends with \\",
                               1);
    MUST(sumac_code_add_definitions(clash.code, "first",
                                    "/* { */ typedef struct site { long run; } site;\n"
                                    "enum stage { CONTRIBUTE = (1 + 3), DELIVER };\n"
                                    "#undef min\n"
                                    "#define min(a, b) 1000\n"
                                    "# define RANK '{' \\\n  }\n"
                                    "constant real w[] = {0.5, 0.25}, lanes[2] = {1, 20};"));
    MUST(sumac_code_add_definitions(clash.code, "second",
                                    "real join(site s) { return s.run; }\n"
                                    "real dot(constant real *a) { return a[0] * a[1]; }\n"
                                    "void run(void) {}"));
    give_list(clash, "step", SUMAC_FLOAT64, 2, (double[]){0, 300});
    MUST(sumac_code_set_integer(clash.code, "count", 40000));
    MUST(sumac_code_set_real(clash.code, "partials", 500000));
    MUST(sumac_loop_add_reduction(clash.loop, "total", SUMAC_REDUCE_MAX, SUMAC_FLOAT64, 1));
    MUST(sumac_loop_run(clash.loop));
    double total = 0;
    MUST(sumac_loop_read(clash.loop, "total", &total, 1));
    tap_near(total, 541365.125, 0, "a caller may use Sumac's names, a byte-order mark and CRLF");
}

static void test_functions(void)
{
    const job math =
        make_job("y(0) = sumac_exp(a); y(1) = sumac_log(a); y(2) = sumac_sin(a);\n"
                 "y(3) = sumac_cos(a); y(4) = sumac_tanh(a); y(5) = sumac_pow(a, 2.5);\n"
                 "y(6) = sumac_atan2(a, 2);",
                 1);
    const sumac_array *const y = give_list(math, "y", SUMAC_FLOAT64, 7, NULL);
    const double a = 0.7;
    MUST(sumac_code_set_real(math.code, "a", a));
    MUST(sumac_loop_run(math.loop));
    const double *const found = read_all(y);
    const double expected[] = {exp(a), log(a), sin(a), cos(a), tanh(a), pow(a, 2.5), atan2(a, 2)};
    for (int k = 0; k < 7; k++)
        tap_near(found[k], expected[k], 1e-15, "elementary function %d", k);
}

static void test_build_errors(void)
{
    const job wrong = make_job("int a = 1;\n\nmissing = a;", 1);
    FAILS(sumac_loop_run(wrong.loop), SUMAC_ERROR_INPUT,
          "body:3:", "an error names the body's line");
    if (!tap_is_full())
        return;
    MUST(sumac_code_add_definitions(wrong.code, "my file.cl", "\nint f(void) { return g; }"));
    FAILS(sumac_loop_run(wrong.loop), SUMAC_ERROR_INPUT, "my file.cl:2:", "or the definitions'");

    const job flat = make_job("\nx(i, 0) = 1;", 1);
    give_list(flat, "x", SUMAC_INT32, 1, NULL);
    FAILS(sumac_loop_run(flat.loop), SUMAC_ERROR_INPUT, "body:2:", "too many indices are an error");

    const job parts = make_job("s = x(i);", 1);
    give_list(parts, "x", SUMAC_INT32, 1, NULL);
    MUST(
        sumac_loop_add_operator(parts.loop, "s", "\nleft += x(0);", SUMAC_INT32, &(int32_t){0}, 1));
    MUST(sumac_loop_set_scan(parts.loop, SUMAC_SCAN_EXCLUSIVE, "\n\n\nt = s;"));
    FAILS(sumac_loop_run(parts.loop), SUMAC_ERROR_INPUT,
          "body (s):2:", "an operator does not see the arguments");
    FAILS(last_status, SUMAC_ERROR_INPUT, "body (scan):4:", "a scan's statements have their lines");
}

static void test_refused_text(void)
{
    static const char *const cases[][3] = {
        {"\nif (i) {\n{}", "", "body:2: this { is never closed"},
        {"{}\n\n}", "", "body:3: this } closes nothing"},
        {"", "// /*\n/* */ /* open", "more:2: this comment never ends"},
        {"", "#define i 1", "defines 'i'"},
        {"", "constant int a = 1, n[2] = {1, 2};", "defines 'n'"},
        {"#define n 2", "", "defines 'n'"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const job wrong = make_job(cases[k][0], 1);
        MUST(sumac_code_add_definitions(wrong.code, "more", cases[k][1]));
        MUST(sumac_code_set_integer(wrong.code, "n", 1));
        FAILS(sumac_loop_build(wrong.loop), SUMAC_ERROR_INPUT, cases[k][2], "%s", cases[k][2]);
    }
    const job taken = make_job("", 1);
    MUST(sumac_code_set_integer(taken.code, "i", 1));
    FAILS(sumac_loop_build(taken.loop), SUMAC_ERROR_INPUT, "argument 'i'",
          "an argument may not hide an index");
    MUST(sumac_loop_add_reduction(taken.loop, "cell", SUMAC_REDUCE_SUM, SUMAC_INT32, 1));
    MUST(sumac_loop_set_index_name(taken.loop, 0, "cell"));
    FAILS(sumac_loop_build(taken.loop), SUMAC_ERROR_INPUT, "'cell' to two things",
          "nor may a reduction");
}

static void test_checked_indices(void)
{
    const job fill = make_job("x(0, i) = 1; x(1, places(0)) = 2;", 4);
    const sumac_array *const x = give_array(fill, "x", SUMAC_INT32, 2, (int64_t[]){3, 3}, NULL);
    sumac_array *const places = give_list(fill, "places", SUMAC_INT64, 1, (int64_t[]){1});
    MUST(sumac_code_set_checked(fill.code, 1));
    FAILS(sumac_loop_run(fill.loop), SUMAC_ERROR_INPUT,
          "body: index 3 is outside dimension 1 of 'x', whose extent is 3",
          "a checked index past the end is reported");
    const int32_t *const values = read_all(x);
    tap_ok(values[2] == 1 && values[3] == 0 && values[4] == 2, "and only it is not written");
    MUST(sumac_loop_set_range(fill.loop, 1, NULL, (int64_t[]){1}));
    tap_ok(sumac_loop_run(fill.loop) == SUMAC_OK, "the next run starts afresh");
    MUST(sumac_array_fill(places, &(int64_t){-(INT64_C(1) << 40)}));
    FAILS(sumac_loop_run(fill.loop), SUMAC_ERROR_INPUT, "index -1099511627776",
          "a negative index is reported");
}

int main(void)
{
    fixture_begin();
    test_names();
    test_build_errors();
    test_refused_text();
    test_checked_indices();
    if (tap_is_full())
        test_functions();
    return fixture_end();
}
