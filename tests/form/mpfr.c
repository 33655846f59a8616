/* Sumac's elementary functions against MPFR's, over the whole of the ranges in sumac-form(5). */
#include "arguments.h"
#include "base/memory.h"
#include "support/tap.h"

#ifdef HAVE_MPFR

#include <float.h>
#include <math.h>
#include <mpfr.h>

enum { BITS = 128 };

typedef struct function {
    const char *name;
    smc_operation operation;
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
} function;

static const function functions[] = {
    {"exp", SMC_OP_EXP, mpfr_exp, NULL},       {"log", SMC_OP_LOG, mpfr_log, NULL},
    {"pow", SMC_OP_POW, NULL, mpfr_pow},       {"sin", SMC_OP_SIN, mpfr_sin, NULL},
    {"cos", SMC_OP_COS, mpfr_cos, NULL},       {"tanh", SMC_OP_TANH, mpfr_tanh, NULL},
    {"atan2", SMC_OP_ATAN2, NULL, mpfr_atan2},
};

static void find_exact(const function *f, const double pair[2], mpfr_ptr exact)
{
    mpfr_t a, b;
    mpfr_inits2(DBL_MANT_DIG, a, b, (mpfr_ptr)NULL);
    mpfr_set_d(a, pair[0], MPFR_RNDN);
    mpfr_set_d(b, pair[1], MPFR_RNDN);
    if (is_out_of_range(f->operation, pair[0]))
        mpfr_set_nan(exact);
    else if (f->unary)
        f->unary(exact, a, MPFR_RNDN);
    else
        f->binary(exact, a, b, MPFR_RNDN);
    mpfr_clears(a, b, (mpfr_ptr)NULL);
}

/* Overwrites `exact`. */
static double error_in_ulp(double value, mpfr_ptr exact)
{
    const double rounded = mpfr_get_d(exact, MPFR_RNDN);
    if (isnan(value) || isnan(rounded))
        return isnan(value) && isnan(rounded) ? 0 : INFINITY;
    if (!signbit(value) != !signbit(rounded))
        return INFINITY;
    if (isinf(rounded) || mpfr_zero_p(exact))
        return value == rounded ? 0 : INFINITY;
    const mpfr_exp_t exponent = mpfr_get_exp(exact);
    mpfr_sub_d(exact, exact, value, MPFR_RNDN);
    mpfr_mul_2si(exact, exact, DBL_MANT_DIG - SMC_MAX(exponent, DBL_MIN_EXP), MPFR_RNDN);
    return fabs(mpfr_get_d(exact, MPFR_RNDN));
}

static void test_accuracy(const function *f)
{
    const size_t count = tap_is_full() ? 500000 : 20000;
    uint64_t seed = 3;
    double worst = 0, worst_at[2] = {0}, pair[2];
    mpfr_t exact;
    mpfr_init2(exact, BITS);
    for (size_t i = 0; i < count; i++) {
        choose_arguments(f->operation, i, &seed, pair);
        find_exact(f, pair, exact);
        const double error = error_in_ulp(smc_compute(f->operation, pair[0], pair[1], 0), exact);
        if (error > worst) {
            worst = error;
            worst_at[0] = pair[0];
            worst_at[1] = pair[1];
        }
    }
    mpfr_clear(exact);
    tap_ok(worst <= 2, "%s is within 2 ulp of MPFR's, special values included", f->name);
    tap_note("worst of %zu: %.3f ulp at %a, %a", count, worst, worst_at[0], worst_at[1]);
}

int main(void)
{
    for (size_t i = 0; i < SMC_LENGTH(functions); i++)
        test_accuracy(&functions[i]);
    mpfr_free_cache();
    return tap_done();
}

#else

int main(void)
{
    tap_skip("configure found no MPFR", "the elementary functions are within 2 ulp of MPFR's");
    return tap_done();
}

#endif
