/* The exact accumulator, in the shapes of CPUs and of GPUs, against the host's reference. */
#include "base/file.h"
#include "base/memory.h"
#include "exact/reference.h"
#include "loop/exact_sum.h"
#include "support/tap.h"

#include <float.h>
#include <math.h>

enum { MAX_TERMS = 600000, MANY = 5000 };

typedef struct launch_shape {
    smc_precision precision;
    uint32_t lanes, groups, group_size;
    bool is_quick;
} launch_shape;

typedef struct device_adder {
    launch_shape shape;
    bool is_single;
    int digits, least, greatest; /* the exponents of the least subnormal and the largest real */
    smc_kernel add, take;
    smc_buffer total, result;
} device_adder;

static sumac_context *context;
static double terms[MAX_TERMS];
static uint64_t state = 1;

static device_adder create_adder(launch_shape shape)
{
    const bool is_single = shape.precision == SMC_SINGLE;
    device_adder made = {.shape = shape,
                         .is_single = is_single,
                         .digits = is_single ? FLT_MANT_DIG : DBL_MANT_DIG,
                         .least = is_single ? -149 : -1074,
                         .greatest = is_single ? 127 : 1023};
    char *kernels = NULL;
    size_t length = 0;
    tap_require(
        smc_file_read(tap_source_path("tests/exact/sum.cl"), &kernels, &length, &context->error),
        context);
    smc_text source = {0};
    smc_text_add(&source, "#define SINGLE %d\n#define LANES %u\n", is_single, shape.lanes);
    smc_source_include(&source, "kernels/real.cl");
    smc_exact_sums_write((smc_exact_sums){shape.precision, 1, shape.group_size == 1}, &source);
    smc_text_add(&source, "%s", kernels);
    tap_require(smc_kernel_create(context, &source, "add_terms", &made.add), context);
    tap_require(smc_kernel_create(context, &source, "take_total", &made.take), context);
    tap_require(smc_buffer_create(context, "the total", smc_exact_total_bytes(shape.precision),
                                  NULL, &made.total),
                context);
    tap_require(smc_buffer_create(context, "the result", sizeof(double), NULL, &made.result),
                context);
    smc_text_release(&source);
    free(kernels);
    return made;
}

static void release_adder(device_adder *adder)
{
    smc_kernel_release(&adder->add);
    smc_kernel_release(&adder->take);
    smc_buffer_release(&adder->total);
    smc_buffer_release(&adder->result);
}

static double device_sum(const device_adder *adder, const double *values, size_t count)
{
    smc_buffer buffer;
    union {
        double as_double;
        float as_float;
    } result;
    tap_require(smc_buffer_create_reals(context, "the terms", adder->shape.precision, count, values,
                                        &buffer),
                context);
    tap_require(smc_kernel_set_buffer(&adder->add, 0, &adder->total), context);
    tap_require(smc_kernel_set_buffer(&adder->add, 1, &buffer), context);
    tap_require(smc_kernel_set_count(&adder->add, 2, count), context);
    tap_require(smc_kernel_launch(&adder->add, adder->shape.groups, adder->shape.group_size),
                context);
    tap_require(smc_kernel_set_buffer(&adder->take, 0, &adder->total), context);
    tap_require(smc_kernel_set_buffer(&adder->take, 1, &adder->result), context);
    tap_require(smc_kernel_launch(&adder->take, 1, 1), context);
    tap_require(smc_buffer_read(&adder->result, 0, sizeof result, &result), context);
    smc_buffer_release(&buffer);
    return adder->is_single ? (double)result.as_float : result.as_double;
}

static bool matches_reference(const device_adder *adder, size_t count)
{
    const double found = device_sum(adder, terms, count);
    const double expected = reference_sum(terms, count, adder->is_single);
    if (!same_bits(found, expected))
        tap_note("%zu terms gave %a, not %a", count, found, expected);
    return same_bits(found, expected);
}

/* These check the reference too. */
static void test_known_sums(const device_adder *adder)
{
    const double half_ulp = ldexp(1, -adder->digits), tiny = ldexp(1, adder->least);
    const double huge = ldexp(2 - 2 * half_ulp, adder->greatest), infinity = HUGE_VAL;
    const double half_last_ulp = ldexp(half_ulp, adder->greatest);
    const double normal = ldexp(tiny, adder->digits - 1);
    const struct {
        const char *name;
        double sum, terms[5];
    } cases[] = {
        {"zeros give +0", 0, {-0.0, -0.0, -0.0, -0.0, -0.0}},
        {"cancellation gives +0", 0, {-1, 1}},
        {"a tie goes down to even", 1, {1, half_ulp}},
        {"a tie goes up to even", 1 + 4 * half_ulp, {1 + 2 * half_ulp, half_ulp}},
        {"the least term breaks a tie upwards", 1 + 2 * half_ulp, {1, half_ulp, tiny}},
        {"and downwards", -1 - 2 * half_ulp, {-1 - 2 * half_ulp, -half_ulp, tiny}},
        {"a borrow runs through every limb", huge, {huge, -tiny}},
        {"subnormals add", 3 * tiny, {tiny, tiny, tiny}},
        {"normals leave a subnormal", -tiny, {normal, -normal - tiny}},
        {"the largest terms cancel", tiny, {huge, huge, tiny, -huge, -huge}},
        {"a sum just short of overflow", huge, {huge, half_last_ulp, -tiny}},
        {"a sum that rounds to infinity", infinity, {huge, half_last_ulp}},
        {"negative overflow", -infinity, {-huge, -huge, -huge}},
        {"an infinity outweighs all", -infinity, {huge, huge, -infinity, huge}},
        {"infinities of both signs give NaN", (double)NAN, {infinity, 1, -infinity}},
        {"a NaN stays", (double)NAN, {1, (double)NAN, infinity}},
        {"the next sum starts afresh", 3, {1, 2}},
    };
    for (size_t c = 0; c < SMC_LENGTH(cases); c++)
        tap_ok(same_bits(device_sum(adder, cases[c].terms, 5), cases[c].sum) &&
                   same_bits(reference_sum(cases[c].terms, 5, adder->is_single), cases[c].sum),
               "%s", cases[c].name);
    tap_ok(same_bits(device_sum(adder, NULL, 0), 0), "no terms give +0");
}

static void draw_terms(const device_adder *adder, size_t count, int least, int greatest)
{
    for (size_t t = 0; t < count; t++)
        terms[t] = random_term(&state, least, greatest, adder->is_single);
}

static void test_random_sums(const device_adder *adder)
{
    bool is_right = true;
    for (int least = adder->least; least + 8 <= adder->greatest; least += 37) {
        draw_terms(adder, 301, least, least + 8);
        is_right &= matches_reference(adder, 301);
    }
    tap_ok(is_right, "terms of like size, at every scale");

    /* All but the smallest cancel, so that a digit lost anywhere shows. */
    const size_t half = tap_is_full() ? MAX_TERMS / 2 : MANY;
    const int ranges[] = {20, 60, 120, adder->greatest - adder->least};
    for (size_t r = 0; r < SMC_LENGTH(ranges); r++) {
        const int least = SMC_MAX(-ranges[r], adder->least);
        draw_terms(adder, half, least, least + ranges[r]);
        for (size_t t = 0; t < half; t++)
            terms[2 * half - 1 - t] = fabs(terms[t]) < ldexp(4, least) ? 0 : -terms[t];
        tap_ok(matches_reference(adder, 2 * half), "cancellation over %d binades", ranges[r]);
    }

    for (size_t t = 0; t < 2 * half; t++)
        terms[t] = ldexp(2 - ldexp(2, -adder->digits), adder->least + (int)(t % 250));
    tap_ok(matches_reference(adder, 2 * half), "digits that are all ones carry");
}

int main(void)
{
    static const launch_shape shapes[] = {
        {SMC_DOUBLE, 4, 1, 1, true},  {SMC_SINGLE, 1, 3, 48, true}, {SMC_DOUBLE, 1, 5, 64, false},
        {SMC_SINGLE, 8, 2, 1, false}, {SMC_DOUBLE, 1, 2, 1, false},
    };
    tap_require(sumac_context_create(&context), NULL);
    for (size_t s = 0; s < SMC_LENGTH(shapes); s++) {
        if (!shapes[s].is_quick && !tap_is_full())
            continue;
        if (smc_device_require(context, shapes[s].precision) != SUMAC_OK) {
            tap_skip(sumac_context_message(context), "shape %zu", s);
            continue;
        }
        device_adder adder = create_adder(shapes[s]);
        tap_note("%s, %u lanes, groups of %u", adder.is_single ? "single" : "double",
                 shapes[s].lanes, shapes[s].group_size);
        test_known_sums(&adder);
        test_random_sums(&adder);
        release_adder(&adder);
    }
    sumac_context_destroy(context);
    return tap_done();
}
