/* Elementary functions in double precision, within 2 ulp, with the same bits on every device.
 *
 * They use only operations that OpenCL and IEEE 754 round correctly, and need contraction off.
 * This file is C11 as well as OpenCL C: the host includes it. The polynomials are Taylor's, cut
 * where the next term is below a twentieth of an ulp. Nothing branches or converts to an integer,
 * so that the same text serves the vectors of real.cl, if SMC_MATH_IN_LANES is defined. */

#if defined(SMC_MATH_IN_LANES) && LANES > 1
typedef lanes smc_real;
typedef JOIN(ulong, LANES) smc_bits;
typedef JOIN(long, LANES) smc_mask;
#define SMC_AS_REAL JOIN(as_double, LANES)
#define SMC_AS_BITS JOIN(as_ulong, LANES)
#else
typedef double smc_real;
typedef int smc_mask;
#ifdef __OPENCL_VERSION__
typedef ulong smc_bits;
#endif
#define SMC_AS_REAL as_double
#define SMC_AS_BITS as_ulong
#endif

#define SMC_IF(condition, a, b) ((condition) ? (smc_real)(a) : (smc_real)(b))
#define SMC_FMA(a, b, c) fma((smc_real)(a), (smc_real)(b), (smc_real)(c))
#define SMC_INFINITY ((double)INFINITY)
#define SMC_NAN ((double)NAN)

/* The sum high + low, which holds about twice the digits of a double. */
typedef struct smc_pair {
    smc_real high, low;
} smc_pair;

static inline smc_pair smc_pair_of(smc_real high, smc_real low)
{
    const smc_pair pair = {high, low};
    return pair;
}

static inline smc_pair smc_exact_sum(smc_real a, smc_real b)
{
    const smc_real sum = a + b, from_b = sum - a;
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
    const smc_real product = a.high * b.high;
    return smc_pair_of(
        product, SMC_FMA(a.high, b.low, SMC_FMA(a.low, b.high, SMC_FMA(a.high, b.high, -product))));
}

static inline smc_pair smc_pair_quotient(smc_pair a, smc_pair b)
{
    const smc_real quotient = a.high / b.high;
    const smc_real remainder =
        SMC_FMA(-quotient, b.low, SMC_FMA(-quotient, b.high, a.high) + a.low);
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

static inline smc_pair smc_pair_if(smc_mask condition, smc_pair a, smc_pair b)
{
    return smc_pair_of(SMC_IF(condition, a.high, b.high), SMC_IF(condition, a.low, b.low));
}

static inline smc_pair smc_ln_2(void)
{
    return smc_pair_of(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
}

static inline smc_pair smc_half_pi(void)
{
    return smc_pair_of(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54);
}

/* Adding this rounds a number below 2^51 to a whole one, which it leaves in the lowest bits. */
#define SMC_ROUNDER 0x1.8p52

static inline smc_real smc_nearest_whole(smc_real x)
{
    return (x + SMC_ROUNDER) - SMC_ROUNDER;
}

/* For a whole n from -1022 to 1023. */
static inline smc_real smc_two_to(smc_real n)
{
    return SMC_AS_REAL(SMC_AS_BITS(n + (SMC_ROUNDER + 1023)) << 52);
}

/* The k that brings exp(x) / 2^k closest to 1. */
static inline smc_real smc_exp_scale(smc_real x)
{
    return smc_nearest_whole(x * 0x1.71547652b82fep+0);
}

/* exp(x) / 2^k. */
static inline smc_pair smc_exp_reduced(smc_pair x, smc_real k)
{
    const smc_real r = SMC_FMA(-k, smc_ln_2().high, x.high); /* exact */
    const smc_real r_low = SMC_FMA(-k, smc_ln_2().low, x.low);
    smc_real p = SMC_FMA(r, 1.0 / 6227020800.0, 1.0 / 479001600);
    p = SMC_FMA(r, SMC_FMA(r, SMC_FMA(r, p, 1.0 / 39916800), 1.0 / 3628800), 1.0 / 362880);
    p = SMC_FMA(r, SMC_FMA(r, SMC_FMA(r, p, 1.0 / 40320), 1.0 / 5040), 1.0 / 720);
    p = SMC_FMA(r, SMC_FMA(r, SMC_FMA(r, SMC_FMA(r, p, 1.0 / 120), 1.0 / 24), 1.0 / 6), 0.5);
    const smc_real head = 1.0 + r, tail = r * r * p;
    return smc_pair_of(head, ((1.0 - head) + r) + SMC_FMA(r_low, head + tail, tail));
}

static inline smc_real smc_exp_of_pair(smc_pair x)
{
    const smc_real k = smc_exp_scale(x.high);
    const smc_pair reduced = smc_exp_reduced(x, k);
    const smc_real half_k = smc_nearest_whole(0.5 * k); /* 2^k itself may be out of range */
    const smc_real power =
        (reduced.high + reduced.low) * smc_two_to(half_k) * smc_two_to(k - half_k);
    return SMC_IF(fabs(x.high) < 746.0, power, SMC_IF(x.high < 0.0, 0.0, x.high + SMC_INFINITY));
}

static inline smc_real smc_exp(smc_real x)
{
    return smc_exp_of_pair(smc_pair_of(x, 0));
}

/* Writes a finite positive x as 2^e m, with m as close to 1 as can be, and gives m. */
static inline smc_real smc_log_reduced(smc_real x, smc_real *e)
{
    const smc_mask is_subnormal = x < 0x1p-1022;
    const smc_bits bits = SMC_AS_BITS(SMC_IF(is_subnormal, x * 0x1p54, x));
    const smc_real fraction = SMC_AS_REAL((bits & 0xfffffffffffffUL) | 0x3ff0000000000000UL);
    const smc_real exponent = SMC_AS_REAL(bits >> 52 | 0x4330000000000000UL) -
                              SMC_IF(is_subnormal, 0x1p52 + 1023 + 54, 0x1p52 + 1023);
    const smc_mask halves = fraction > 1.4142;
    *e = SMC_IF(halves, exponent + 1.0, exponent);
    return SMC_IF(halves, 0.5 * fraction, fraction);
}

/* log m = 2 atanh s = 2 s + 2 s^3 / 3 + s^5 p(s^2), where s = (m - 1) / (m + 1). This is p. */
static inline smc_real smc_log_series(smc_real z)
{
    const smc_real z2 = z * z, z4 = z2 * z2; /* Estrin's order, since a cell waits for this */
    const smc_real low = SMC_FMA(z2, SMC_FMA(z, 2.0 / 13, 2.0 / 11), SMC_FMA(z, 2.0 / 9, 2.0 / 7));
    const smc_real high =
        SMC_FMA(z2, SMC_FMA(z, 2.0 / 21, 2.0 / 19), SMC_FMA(z, 2.0 / 17, 2.0 / 15));
    return SMC_FMA(z, SMC_FMA(z4, SMC_FMA(z4, SMC_FMA(z, 2.0 / 25, 2.0 / 23), high), low), 2.0 / 5);
}

/* To 63 bits, for a finite positive x. */
static inline smc_pair smc_log_as_pair(smc_real x)
{
    smc_real e;
    const smc_real m = smc_log_reduced(x, &e);
    const smc_pair s = smc_pair_quotient(smc_pair_of(m - 1.0, 0), smc_exact_sum(m, 1));
    const smc_pair square = smc_pair_product(s, s);
    const smc_pair series =
        smc_pair_sum(smc_pair_of(2.0 / 3, 0x1.5555555555555p-55),
                     smc_pair_product(square, smc_pair_of(smc_log_series(square.high), 0)));
    const smc_pair log_m = smc_pair_sum(smc_pair_of(2.0 * s.high, 2.0 * s.low),
                                        smc_pair_product(smc_pair_product(square, s), series));
    return smc_pair_carry(smc_pair_sum(smc_pair_product(smc_pair_of(e, 0), smc_ln_2()), log_m));
}

/* With f = m - 1, which is exact, 2 s = f - s f; so the rounding of s reaches only a correction. */
static inline smc_real smc_log(smc_real x)
{
    smc_real e;
    const smc_real f = smc_log_reduced(x, &e) - 1.0, s = f / (f + 2.0), z = s * s;
    const smc_real shortfall = SMC_FMA(-z, SMC_FMA(z, smc_log_series(z), 2.0 / 3), f);
    const smc_real result =
        SMC_FMA(e, smc_ln_2().high, f + SMC_FMA(-s, shortfall, e * smc_ln_2().low));
    return SMC_IF(x > 0.0 && x < SMC_INFINITY, result,
                  SMC_IF(x == 0.0, -SMC_INFINITY, SMC_IF(x < 0.0, SMC_NAN, x)));
}

static inline smc_real smc_pow(smc_real x, smc_real y)
{
    const smc_real size = fabs(x);
    const smc_mask is_whole = rint(y) == y, is_odd = is_whole && 2.0 * rint(0.5 * y) != y;
    smc_real power = smc_exp_of_pair(smc_pair_product(smc_pair_of(y, 0), smc_log_as_pair(size)));
    power = SMC_IF(size == 0.0 || size == SMC_INFINITY,
                   SMC_IF((size > 1.0) == (y > 0.0), SMC_INFINITY, 0.0), power);
    power = SMC_IF(size == 1.0, 1.0, power);
    const smc_mask is_undefined =
        isnan(x) || isnan(y) || (x < 0.0 && size < SMC_INFINITY && !is_whole);
    return SMC_IF(x == 1.0 || y == 0.0, 1.0,
                  SMC_IF(is_undefined, SMC_NAN, SMC_IF(is_odd, copysign(power, x), power)));
}

/* These two are for |r| up to pi / 4. */
static inline smc_real smc_cos_reduced(smc_pair r)
{
    const smc_real z = r.high * r.high;
    smc_real p = SMC_FMA(z, 1.0 / 20922789888000.0, -1.0 / 87178291200.0);
    p = SMC_FMA(z, SMC_FMA(z, SMC_FMA(z, p, 1.0 / 479001600), -1.0 / 3628800), 1.0 / 40320);
    p = SMC_FMA(z, SMC_FMA(z, p, -1.0 / 720), 1.0 / 24);
    const smc_pair head = smc_exact_sum(1, -0.5 * z);
    const smc_real dropped = SMC_FMA(r.high, r.low, 0.5 * SMC_FMA(r.high, r.high, -z));
    return head.high + SMC_FMA(z * z, p, head.low - dropped);
}

static inline smc_real smc_sin_reduced(smc_pair r)
{
    const smc_real z = r.high * r.high;
    smc_real p = SMC_FMA(z, 1.0 / 355687428096000.0, -1.0 / 1307674368000.0);
    p = SMC_FMA(z, SMC_FMA(z, SMC_FMA(z, p, 1.0 / 6227020800.0), -1.0 / 39916800), 1.0 / 362880);
    p = SMC_FMA(z, SMC_FMA(z, SMC_FMA(z, p, -1.0 / 5040), 1.0 / 120), -1.0 / 6);
    return r.high + SMC_FMA(z * r.high, p, SMC_FMA(-0.5 * z, r.low, r.low));
}

/* sin(x + quarters pi / 2). Beyond 1e14, where doubles lie a degree apart, the result is NaN. */
static inline smc_real smc_turned_sine(smc_real x, smc_real quarters)
{
    /* r = x - k pi / 2, with 160 bits of pi. */
    const smc_real k = smc_nearest_whole(x * 0x1.45f306dc9c883p-1);
    const smc_real first = SMC_FMA(-k, smc_half_pi().high, x); /* exact */
    const smc_real second = -k * smc_half_pi().low;
    const smc_real third =
        SMC_FMA(k, 0x1.f1976b7ed8fbcp-110, SMC_FMA(-k, smc_half_pi().low, -second));
    const smc_pair r =
        smc_pair_carry(smc_pair_sum(smc_pair_of(first, 0), smc_pair_of(second, third)));

    const smc_bits quadrant = SMC_AS_BITS(k + (quarters + SMC_ROUNDER));
    const smc_real result = SMC_IF((quadrant & 1UL) != 0UL, smc_cos_reduced(r), smc_sin_reduced(r));
    return SMC_IF(fabs(x) <= 1e14, SMC_IF((quadrant & 2UL) != 0UL, -result, result), SMC_NAN);
}

static inline smc_real smc_sin(smc_real x)
{
    return SMC_IF(x == 0.0, x, smc_turned_sine(x, 0));
}

static inline smc_real smc_cos(smc_real x)
{
    return smc_turned_sine(x, 1);
}

/* (exp(2 x) - 1) / (exp(2 x) + 1), in pairs so that the difference keeps its digits. */
static inline smc_real smc_tanh(smc_real x)
{
    const smc_real twice = 2.0 * fabs(x);
    const smc_real k = smc_exp_scale(twice), one = smc_two_to(-k);
    const smc_pair power = smc_exp_reduced(smc_pair_of(twice, 0), k);
    const smc_pair ratio =
        smc_pair_quotient(smc_pair_carry(smc_pair_sum(power, smc_pair_of(-one, 0))),
                          smc_pair_carry(smc_pair_sum(power, smc_pair_of(one, 0))));
    return SMC_IF(twice > 0x1p-27, copysign(SMC_IF(twice > 40.0, 1.0, ratio.high + ratio.low), x),
                  x);
}

/* For t from 0 to 1: atan t = atan c + atan((t - c) / (1 + t c)), c being the nearest quarter. */
static inline smc_pair smc_atan_as_pair(smc_pair t)
{
    const smc_real c = 0.25 * smc_nearest_whole(4.0 * t.high);
    smc_pair atan_c = smc_pair_of(0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55);
    atan_c =
        smc_pair_if(c == 0.75, smc_pair_of(0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56), atan_c);
    atan_c =
        smc_pair_if(c == 0.5, smc_pair_of(0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56), atan_c);
    atan_c =
        smc_pair_if(c == 0.25, smc_pair_of(0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57), atan_c);
    atan_c = smc_pair_if(c == 0.0, smc_pair_of(0, 0), atan_c);
    const smc_pair u =
        smc_pair_quotient(smc_pair_of(t.high - c, t.low),
                          smc_pair_sum(smc_pair_of(1, 0), smc_pair_product(t, smc_pair_of(c, 0))));
    const smc_real z = u.high * u.high;
    smc_real p = SMC_FMA(z, SMC_FMA(z, SMC_FMA(z, 1.0 / 17, -1.0 / 15), 1.0 / 13), -1.0 / 11);
    p = SMC_FMA(z, SMC_FMA(z, SMC_FMA(z, SMC_FMA(z, p, 1.0 / 9), -1.0 / 7), 1.0 / 5), -1.0 / 3);
    return smc_pair_sum(atan_c, smc_pair_of(u.high, SMC_FMA(z * u.high, p, u.low)));
}

static inline smc_real smc_atan2(smc_real y, smc_real x)
{
    const smc_mask is_steep = fabs(y) > fabs(x);
    const smc_real rise = fabs(SMC_IF(is_steep, x, y)), run = fabs(SMC_IF(is_steep, y, x));
    const smc_pair slope = smc_pair_if(
        run == 0.0 || run == SMC_INFINITY, smc_pair_of(SMC_IF(rise == SMC_INFINITY, 1.0, 0.0), 0),
        smc_pair_quotient(smc_pair_of(rise, 0), smc_pair_of(run, 0)));
    smc_pair angle = smc_atan_as_pair(slope);
    angle = smc_pair_if(is_steep, smc_pair_sum(smc_half_pi(), smc_pair_negate(angle)), angle);
    angle = smc_pair_if(
        SMC_AS_BITS(x) >> 63 != 0UL,
        smc_pair_sum(smc_pair_sum(smc_half_pi(), smc_half_pi()), smc_pair_negate(angle)), angle);
    return SMC_IF(isnan(x) || isnan(y), SMC_NAN, copysign(angle.high + angle.low, y));
}
