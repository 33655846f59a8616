/* Elementary functions in double precision, within 2 ulp, with the same bits on every device.
 *
 * They use only operations that OpenCL and IEEE 754 round correctly, and need contraction off.
 * This file is C11 as well as OpenCL C: the host includes it. The polynomials are Taylor's, cut
 * where the next term is below a twentieth of an ulp. */

#ifdef __OPENCL_VERSION__
typedef long smc_bits;
#endif

/* The sum high + low, which holds about twice the digits of a double. */
typedef struct smc_pair {
    double high, low;
} smc_pair;

static inline smc_pair smc_pair_of(double high, double low)
{
    const smc_pair pair = {high, low};
    return pair;
}

static inline smc_pair smc_exact_sum(double a, double b)
{
    const double sum = a + b, from_b = sum - a;
    return smc_pair_of(sum, (a - (sum - from_b)) + (b - from_b));
}

/* The sum and the product leave `low` uncarried: it may exceed an ulp of `high`. */
static inline smc_pair smc_pair_sum(smc_pair a, smc_pair b)
{
    const smc_pair sum = smc_exact_sum(a.high, b.high);
    return smc_pair_of(sum.high, sum.low + (a.low + b.low));
}

static inline smc_pair smc_pair_product(smc_pair a, smc_pair b)
{
    const double product = a.high * b.high;
    return smc_pair_of(product,
                       fma(a.high, b.low, fma(a.low, b.high, fma(a.high, b.high, -product))));
}

static inline smc_pair smc_pair_quotient(smc_pair a, smc_pair b)
{
    const double quotient = a.high / b.high;
    const double remainder = fma(-quotient, b.low, fma(-quotient, b.high, a.high) + a.low);
    return smc_pair_of(quotient, remainder / b.high);
}

static inline smc_pair smc_pair_carry(smc_pair a)
{
    return smc_exact_sum(a.high, a.low);
}

static inline smc_pair smc_pair_negate(smc_pair a)
{
    return smc_pair_of(-a.high, -a.low);
}

static inline smc_pair smc_ln_2(void)
{
    return smc_pair_of(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
}

static inline smc_pair smc_half_pi(void)
{
    return smc_pair_of(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54);
}

/* For n from -1022 to 1023. */
static inline double smc_two_to(int n)
{
    return as_double((smc_bits)(n + 1023) << 52);
}

/* The k that brings exp(x) / 2^k closest to 1. */
static inline double smc_exp_scale(double x)
{
    return rint(x * 0x1.71547652b82fep+0);
}

/* exp(x) / 2^k. */
static inline smc_pair smc_exp_reduced(smc_pair x, double k)
{
    const double r = fma(-k, smc_ln_2().high, x.high); /* exact */
    const double r_low = fma(-k, smc_ln_2().low, x.low);
    double p = fma(r, 1.0 / 6227020800.0, 1.0 / 479001600);
    p = fma(r, fma(r, fma(r, p, 1.0 / 39916800), 1.0 / 3628800), 1.0 / 362880);
    p = fma(r, fma(r, fma(r, p, 1.0 / 40320), 1.0 / 5040), 1.0 / 720);
    p = fma(r, fma(r, fma(r, fma(r, p, 1.0 / 120), 1.0 / 24), 1.0 / 6), 0.5);
    const double head = 1 + r, tail = r * r * p;
    return smc_pair_of(head, ((1 - head) + r) + fma(r_low, head + tail, tail));
}

static inline double smc_exp_of_pair(smc_pair x)
{
    if (!(fabs(x.high) < 746))
        return x.high < 0 ? 0.0 : x.high + INFINITY;
    const double k = smc_exp_scale(x.high);
    const smc_pair reduced = smc_exp_reduced(x, k);
    const int half_k = (int)k / 2; /* 2^k itself may be out of range */
    return (reduced.high + reduced.low) * smc_two_to(half_k) * smc_two_to((int)k - half_k);
}

static inline double smc_exp(double x)
{
    return smc_exp_of_pair(smc_pair_of(x, 0));
}

/* To 63 bits, for a finite positive x = 2^e m: log m = 2 atanh s, where s = (m - 1) / (m + 1). */
static inline smc_pair smc_log_as_pair(double x)
{
    const int boost = x < 0x1p-1022 ? 54 : 0;
    const smc_bits bits = as_long(x * smc_two_to(boost));
    const double fraction = as_double((bits & 0xfffffffffffff) | 0x3ff0000000000000);
    const int halves = fraction > 1.4142;
    const double m = halves ? fraction / 2 : fraction;
    const double e = (int)(bits >> 52) - 1023 - boost + halves;

    const smc_pair s = smc_pair_quotient(smc_pair_of(m - 1, 0), smc_exact_sum(m, 1));
    const smc_pair square = smc_pair_product(s, s);
    const double z = square.high;
    double p = fma(z, fma(z, fma(z, 2.0 / 25, 2.0 / 23), 2.0 / 21), 2.0 / 19);
    p = fma(z, fma(z, fma(z, p, 2.0 / 17), 2.0 / 15), 2.0 / 13);
    p = fma(z, fma(z, fma(z, fma(z, p, 2.0 / 11), 2.0 / 9), 2.0 / 7), 2.0 / 5);
    const smc_pair series = smc_pair_sum(smc_pair_of(2.0 / 3, 0x1.5555555555555p-55),
                                         smc_pair_product(square, smc_pair_of(p, 0)));
    const smc_pair log_m = smc_pair_sum(smc_pair_of(2 * s.high, 2 * s.low),
                                        smc_pair_product(smc_pair_product(square, s), series));
    return smc_pair_carry(smc_pair_sum(smc_pair_product(smc_pair_of(e, 0), smc_ln_2()), log_m));
}

static inline double smc_log(double x)
{
    if (x > 0 && x < INFINITY)
        return smc_log_as_pair(x).high;
    return x == 0 ? -INFINITY : x < 0 ? NAN : x;
}

static inline double smc_pow(double x, double y)
{
    if (x == 1 || y == 0)
        return 1;
    const double size = fabs(x);
    const int is_whole = rint(y) == y, is_odd = is_whole && 2 * rint(y / 2) != y;
    if (isnan(x) || isnan(y) || (x < 0 && size < INFINITY && !is_whole))
        return NAN;
    const double sign = is_odd ? copysign(1.0, x) : 1.0;
    if (size == 1)
        return sign;
    if (size == 0 || size == INFINITY)
        return sign * ((size > 1) == (y > 0) ? INFINITY : 0.0);
    return sign * smc_exp_of_pair(smc_pair_product(smc_pair_of(y, 0), smc_log_as_pair(size)));
}

/* sin(x + quarters pi / 2). Beyond 1e14, where doubles lie a degree apart, the result is NaN. */
static inline double smc_turned_sine(double x, int quarters)
{
    if (!(fabs(x) <= 1e14))
        return NAN;
    /* r = x - k pi / 2, with 160 bits of pi. */
    const double k = rint(x * 0x1.45f306dc9c883p-1);
    const double first = fma(-k, smc_half_pi().high, x); /* exact */
    const double second = -k * smc_half_pi().low;
    const double third = fma(k, 0x1.f1976b7ed8fbcp-110, fma(-k, smc_half_pi().low, -second));
    const smc_pair r =
        smc_pair_carry(smc_pair_sum(smc_pair_of(first, 0), smc_pair_of(second, third)));

    const smc_bits quadrant = (smc_bits)k + quarters;
    const double z = r.high * r.high;
    double result;
    if (quadrant & 1) {
        double p = fma(z, 1.0 / 20922789888000.0, -1.0 / 87178291200.0);
        p = fma(z, fma(z, fma(z, p, 1.0 / 479001600), -1.0 / 3628800), 1.0 / 40320);
        p = fma(z, fma(z, p, -1.0 / 720), 1.0 / 24);
        const smc_pair head = smc_exact_sum(1, -0.5 * z);
        const double dropped = fma(r.high, r.low, 0.5 * fma(r.high, r.high, -z));
        result = head.high + fma(z * z, p, head.low - dropped);
    } else {
        double p = fma(z, 1.0 / 355687428096000.0, -1.0 / 1307674368000.0);
        p = fma(z, fma(z, fma(z, p, 1.0 / 6227020800.0), -1.0 / 39916800), 1.0 / 362880);
        p = fma(z, fma(z, fma(z, p, -1.0 / 5040), 1.0 / 120), -1.0 / 6);
        result = r.high + fma(z * r.high, p, fma(-0.5 * z, r.low, r.low));
    }
    return quadrant & 2 ? -result : result;
}

static inline double smc_sin(double x)
{
    return x == 0 ? x : smc_turned_sine(x, 0);
}

static inline double smc_cos(double x)
{
    return smc_turned_sine(x, 1);
}

/* (exp(2 x) - 1) / (exp(2 x) + 1), in pairs so that the difference keeps its digits. */
static inline double smc_tanh(double x)
{
    const double twice = 2 * fabs(x);
    if (!(twice > 0x1p-27))
        return x;
    if (twice > 40)
        return copysign(1.0, x);
    const double k = smc_exp_scale(twice), one = smc_two_to(-(int)k);
    const smc_pair power = smc_exp_reduced(smc_pair_of(twice, 0), k);
    const smc_pair ratio =
        smc_pair_quotient(smc_pair_carry(smc_pair_sum(power, smc_pair_of(-one, 0))),
                          smc_pair_carry(smc_pair_sum(power, smc_pair_of(one, 0))));
    return copysign(ratio.high + ratio.low, x);
}

/* For t from 0 to 1: atan t = atan c + atan((t - c) / (1 + t c)), c being the nearest quarter. */
static inline smc_pair smc_atan_as_pair(smc_pair t)
{
    const double c = rint(4 * t.high) / 4;
    const smc_pair atan_c = c == 0      ? smc_pair_of(0, 0)
                            : c == 0.25 ? smc_pair_of(0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57)
                            : c == 0.5  ? smc_pair_of(0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56)
                            : c == 0.75 ? smc_pair_of(0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56)
                                        : smc_pair_of(0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55);
    const smc_pair u =
        smc_pair_quotient(smc_pair_of(t.high - c, t.low),
                          smc_pair_sum(smc_pair_of(1, 0), smc_pair_product(t, smc_pair_of(c, 0))));
    const double z = u.high * u.high;
    double p = fma(z, fma(z, fma(z, 1.0 / 17, -1.0 / 15), 1.0 / 13), -1.0 / 11);
    p = fma(z, fma(z, fma(z, fma(z, p, 1.0 / 9), -1.0 / 7), 1.0 / 5), -1.0 / 3);
    return smc_pair_sum(atan_c, smc_pair_of(u.high, fma(z * u.high, p, u.low)));
}

static inline double smc_atan2(double y, double x)
{
    if (isnan(x) || isnan(y))
        return NAN;
    const int is_steep = fabs(y) > fabs(x);
    const double rise = fabs(is_steep ? x : y), run = fabs(is_steep ? y : x);
    const smc_pair slope = run == 0 || run == INFINITY
                               ? smc_pair_of(rise == INFINITY ? 1.0 : 0.0, 0)
                               : smc_pair_quotient(smc_pair_of(rise, 0), smc_pair_of(run, 0));
    smc_pair angle = smc_atan_as_pair(slope);
    if (is_steep)
        angle = smc_pair_sum(smc_half_pi(), smc_pair_negate(angle));
    if (as_long(x) < 0)
        angle = smc_pair_sum(smc_pair_sum(smc_half_pi(), smc_half_pi()), smc_pair_negate(angle));
    return copysign(angle.high + angle.low, y);
}
