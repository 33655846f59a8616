/* Sumac's elementary functions against the C library's, and on the device against the host. */
#include "arguments.h"
#include "base/memory.h"
#include "device/program.h"
#include "form/arithmetic.h"
#include "support/tap.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct function {
    const char *name;
    smc_operation operation;
    long double (*unary)(long double);
    long double (*binary)(long double, long double);
} function;

static const function functions[] = {
    {"exp", SMC_OP_EXP, expl, NULL},       {"log", SMC_OP_LOG, logl, NULL},
    {"pow", SMC_OP_POW, NULL, powl},       {"sin", SMC_OP_SIN, sinl, NULL},
    {"cos", SMC_OP_COS, cosl, NULL},       {"tanh", SMC_OP_TANH, tanhl, NULL},
    {"atan2", SMC_OP_ATAN2, NULL, atan2l},
};

static long double expected_of(const function *f, const double pair[2])
{
    if (is_out_of_range(f->operation, pair[0]))
        return NAN;
    return f->unary ? f->unary(pair[0]) : f->binary(pair[0], pair[1]);
}

static double error_in_ulp(double value, long double expected)
{
    const double rounded = (double)expected;
    if (isnan(value) || isnan(rounded))
        return isnan(value) && isnan(rounded) ? 0 : INFINITY;
    if (!signbit(value) != !signbit(rounded))
        return INFINITY;
    if (isinf(rounded) || expected == 0)
        return value == rounded ? 0 : INFINITY;
    const int exponent = SMC_MAX(ilogbl(expected), DBL_MIN_EXP - 1) - (DBL_MANT_DIG - 1);
    return (double)ldexpl(fabsl(value - expected), -exponent);
}

static void test_accuracy(const function *f)
{
    const size_t count = tap_is_full() ? 4000000 : 100000;
    uint64_t seed = 1;
    double worst = 0, worst_at[2] = {0}, pair[2];
    for (size_t i = 0; i < count; i++) {
        choose_arguments(f->operation, i, &seed, pair);
        const double error =
            error_in_ulp(smc_compute(f->operation, pair[0], pair[1], 0), expected_of(f, pair));
        if (error > worst) {
            worst = error;
            memcpy(worst_at, pair, sizeof pair);
        }
    }
    tap_ok(worst <= 2, "%s is within 2 ulp, special values included", f->name);
    tap_note("worst: %.3f ulp at %a, %a", worst, worst_at[0], worst_at[1]);
}

static void test_exact_powers(void)
{
    bool are_exact = true;
    for (int base = -12; base <= 12; base++) {
        double power = 1;
        for (int n = 0; n <= 14; n++) {
            are_exact &= smc_compute(SMC_OP_POW, base, n, 0) == power;
            power *= base;
        }
    }
    for (int n = -1074; n <= 1023; n++)
        are_exact &= smc_compute(SMC_OP_POW, 2, n, 0) == ldexp(1, n);
    tap_ok(are_exact, "powers that a double can hold are exact");
}

/* The kernel replaces the first of each pair with the result of function number `which`. */
static void create_kernel(sumac_context *context, uint32_t lanes, smc_kernel *kernel)
{
    smc_text source = {0};
    smc_text_add(&source, "#define SINGLE 0\n#define LANES %u\n#define SMC_MATH_IN_LANES\n", lanes);
    smc_source_include(&source, "kernels/real.cl");
    smc_source_include(&source, "kernels/math.cl");
    smc_text_add(&source, "kernel void apply(global double *pairs, ulong which)\n{\n"
                          "    global double *const p = pairs + 2 * LANES * get_global_id(0);\n"
                          "    split_lanes x, y;\n"
                          "    for (int l = 0; l < LANES; l++)\n"
                          "        x.lane[l] = p[2 * l], y.lane[l] = p[2 * l + 1];\n");
    for (size_t i = 0; i < SMC_LENGTH(functions); i++)
        smc_text_add(&source, "    if (which == %zu)\n        x.all = smc_%s(x.all%s);\n", i,
                     functions[i].name, functions[i].binary ? ", y.all" : "");
    smc_text_add(&source,
                 "    for (int l = 0; l < LANES; l++)\n        p[2 * l] = x.lane[l];\n}\n");
    tap_require(smc_kernel_create(context, &source, "apply", kernel), context);
    smc_text_release(&source);
}

static bool have_same_bits(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void test_device(sumac_context *context, const smc_kernel *kernel, uint32_t lanes,
                        size_t which)
{
    enum { GROUP_SIZE = 16, COUNT = 1 << 16 };
    static double pairs[COUNT][2], results[COUNT][2];
    const function *const f = &functions[which];
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT; i++)
        choose_arguments(f->operation, i, &seed, pairs[i]);

    smc_buffer buffer;
    tap_require(smc_buffer_create(context, "arguments", sizeof pairs, pairs, &buffer), context);
    tap_require(smc_kernel_set_buffer(kernel, 0, &buffer), context);
    tap_require(smc_kernel_set_count(kernel, 1, which), context);
    tap_require(smc_kernel_launch(kernel, COUNT / GROUP_SIZE / lanes, GROUP_SIZE), context);
    tap_require(smc_buffer_read(&buffer, 0, sizeof results, results), context);
    smc_buffer_release(&buffer);

    size_t i = 0;
    while (i < COUNT &&
           have_same_bits(results[i][0], smc_compute(f->operation, pairs[i][0], pairs[i][1], 0)))
        i++;
    if (!tap_ok(i == COUNT, "%s has the host's bits on the device, %u at once", f->name, lanes))
        tap_note("it gives %a at %a, %a", results[i][0], pairs[i][0], pairs[i][1]);
}

int main(void)
{
    for (size_t i = 0; i < SMC_LENGTH(functions); i++)
        test_accuracy(&functions[i]);
    test_exact_powers();

    sumac_context *context = NULL;
    smc_kernel kernel;
    tap_require(sumac_context_create(&context), NULL);
    tap_require(smc_device_require(context, SMC_DOUBLE), context);
    for (uint32_t lanes = 1; lanes <= 8; lanes *= tap_is_full() ? 2 : 8) {
        create_kernel(context, lanes, &kernel);
        for (size_t i = 0; i < SMC_LENGTH(functions); i++)
            test_device(context, &kernel, lanes, i);
        smc_kernel_release(&kernel);
    }
    sumac_context_destroy(context);
    return tap_done();
}
