/* Operations that the caller writes. */
#include "vector/fixture.h"

static double xs[ROWS], ys[ROWS], zs[ROWS], terms[ROWS];

static const char body[] = "y = y + a * x;\n"
                           "z = x - row;\n"
                           "squares = y * y;\n"
                           "least = fabs(x);\n";

static sumac_fused *create(const char *text, sumac_code **code)
{
    sumac_fused *operation = NULL;
    require(sumac_code_create(context, "step", text, code));
    require(sumac_fused_create(*code, &operation));
    return operation;
}

static double read_real(const sumac_fused *operation, const char *name)
{
    float single = 0;
    double value = 0;
    require(sumac_loop_read(sumac_fused_loop(operation), name, is_single ? (void *)&single : &value,
                            1));
    return is_single ? (double)single : value;
}

/* With z in the place of x, if it is to be overwritten. */
static void test_step(sumac_fused *operation, sumac_code *code, sumac_vector *x, double a,
                      bool overwrites, const char *description)
{
    enum { FIRST_LEAST = 1001 };
    sumac_vector *const y = draw(new_like(x, 1), ys, -3, 3), *const z =
                                                                 overwrites ? x : new_like(x, 1);
    draw(x, xs, -3, 3);
    for (size_t row = FIRST_LEAST; row < ROWS; row += 7)
        xs[row] = row % 2 ? 0x1p-9 : -0x1p-9;
    require(sumac_code_set_real(code, "a", a));
    require(sumac_fused_set_input(operation, "x", written(x, xs)));
    require(sumac_fused_set_output(operation, "y", y));
    require(sumac_fused_set_output(operation, "z", z));
    require(sumac_fused_run(operation));
    for (size_t row = 0; row < ROWS; row++) {
        ys[row] = rounded(ys[row] + rounded(rounded(a) * xs[row]));
        zs[row] = rounded(xs[row] - (double)row);
        terms[row] = rounded(ys[row] * ys[row]);
    }
    int64_t location = 0;
    require(sumac_loop_read_location(sumac_fused_loop(operation), "least", &location, 1));
    tap_ok(holds(y, ys) && holds(z, zs), "%s: the outputs", description);
    tap_ok(read_real(operation, "squares") == reference_sum(terms, ROWS, is_single),
           "%s: an exact sum", description);
    tap_ok(read_real(operation, "least") == 0x1p-9 && location == FIRST_LEAST,
           "%s: the first of the caller's rows that has the minimum", description);
}

static void test_steps(void)
{
    const sumac_type type = is_single ? SUMAC_FLOAT32 : SUMAC_FLOAT64;
    sumac_code *code = NULL;
    sumac_fused *const operation = create(body, &code);
    sumac_loop *const loop = sumac_fused_loop(operation);
    require(sumac_loop_add_reduction(loop, "squares", SUMAC_REDUCE_SUM, type, 1));
    require(sumac_loop_add_reduction(loop, "least", SUMAC_REDUCE_MIN_LOCATION, type, 1));
    test_step(operation, code, new_permuted(1, 3, 2818), 0.3, false, "in a plan's numbering");
    const int64_t builds = sumac_context_counter(context, SUMAC_COUNTER_BUILDS);
    test_step(operation, code, new_view(new_permuted(2, 3, 5), 1, 1), -2, false, "other vectors");
    const int64_t allocations = sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS);
    require(sumac_fused_build(operation));
    require(sumac_fused_run(operation));
    tap_ok(sumac_context_counter(context, SUMAC_COUNTER_BUILDS) == builds &&
               sumac_context_counter(context, SUMAC_COUNTER_ALLOCATIONS) == allocations,
           "new vectors and scalars build nothing, and another run allocates nothing");
    if (tap_is_full())
        test_step(operation, code, new_vector(ROWS, 1), 0.3, true, "an input that is overwritten");
    sumac_code_destroy(code);
    sumac_fused_destroy(operation);
}

static void test_misuse(void)
{
    sumac_code *code = NULL;
    sumac_fused *const operation = create("y = x;\nx = 1;", &code), *none = operation;
    sumac_vector *const x = new_vector(ROWS, 1);
    REFUSES(sumac_fused_create(code, NULL), "fused is NULL");
    REFUSES(sumac_fused_run(operation), "no vectors");
    REFUSES(sumac_fused_set_input(operation, "x", NULL), "x is NULL");
    REFUSES(sumac_fused_set_input(operation, NULL, x), "name is NULL");
    REFUSES(sumac_fused_set_input(operation, "x;", x), "not an identifier");
    REFUSES(sumac_fused_set_input(operation, "row", x), "not 'row'");
    REFUSES(sumac_fused_set_output(operation, "y", new_vector(ROWS, 2)), "2 columns");
    require(sumac_fused_set_output(operation, "x", x));
    require(sumac_fused_set_output(operation, "y", new_vector(1, 1)));
    REFUSES(sumac_fused_run(operation), "y has 1 rows");
    require(sumac_fused_set_output(operation, "y", new_permuted(1, 1, 2)));
    REFUSES(sumac_fused_run(operation), "y is in another numbering");
    require(sumac_fused_set_output(operation, "y", x));
    REFUSES(sumac_fused_run(operation), "x and y overlap");
    require(sumac_fused_set_input(operation, "x", x));
    const sumac_status status = sumac_fused_run(operation);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(context),
              "step:2:", "assigning to an input is a build error at the caller's line");
    tap_ok(sumac_fused_create(NULL, &none) == SUMAC_ERROR_ARGUMENT && !none &&
               sumac_fused_run(NULL) == SUMAC_ERROR_ARGUMENT && !sumac_fused_loop(NULL) &&
               sumac_fused_set_input(NULL, "x", x) == SUMAC_ERROR_ARGUMENT,
           "null handles are refused");
    sumac_fused_destroy(operation);
    sumac_code_destroy(code);
}

static void run_tests(void)
{
    test_steps();
    test_misuse();
}

int main(void)
{
    return run_in_settings(run_tests);
}
