#include "post/picture_scale.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void smc_interval_include(smc_interval *interval, double value)
{
    if (isfinite(value))
        *interval = (smc_interval){SMC_MIN(interval->low, value), SMC_MAX(interval->high, value)};
}

/* Half, since the whole may overflow. */
static double half_length(smc_interval interval)
{
    return interval.high / 2 - interval.low / 2;
}

static double largest(smc_interval interval)
{
    return fmax(fabs(interval.low), fabs(interval.high));
}

bool smc_interval_is_flat(smc_interval interval)
{
    return !(half_length(interval) > fmax(1e-11 * largest(interval), 1e3 * DBL_MIN));
}

double smc_interval_share(smc_interval interval, double value)
{
    return smc_interval_is_flat(interval) ? 0.5
                                          : (value / 2 - interval.low / 2) / half_length(interval);
}

static int exponent_of(double value)
{
    return (int)floor(log10(fabs(value)) + 1e-9);
}

static bool needs_exponent(double size)
{
    return size < 1e-3 || size >= 1e6;
}

/* Turns 1.5e+06 into 1.5e6. */
static smc_label with_short_exponent(smc_label label)
{
    char *const mark = strchr(label.text, 'e');
    if (mark)
        (void)snprintf(mark, sizeof label.text - (size_t)(mark - label.text), "e%ld",
                       strtol(mark + 1, NULL, 10));
    return label;
}

/* Written down to the digit of 10^`last`. */
static smc_label label_to_digit(double value, int last, bool has_exponent)
{
    smc_label label = {"0"};
    const int decimals = value == 0 ? 0 : has_exponent ? exponent_of(value) - last : -last;
    (void)snprintf(label.text, sizeof label.text, has_exponent && value != 0 ? "%.*e" : "%.*f",
                   SMC_MIN(SMC_MAX(decimals, 0), DBL_DIG), value == 0 ? 0 : value);
    return with_short_exponent(label);
}

smc_label smc_label_value(double value, smc_interval interval)
{
    int digits = 4;
    if (!smc_interval_is_flat(interval))
        digits = SMC_MAX(digits,
                         exponent_of(largest(interval)) - exponent_of(half_length(interval)) + 2);
    if (fabs(value) >= 1 && !needs_exponent(fabs(value)))
        digits = SMC_MAX(digits, exponent_of(value) + 1);
    smc_label label;
    (void)snprintf(label.text, sizeof label.text, "%.*g", SMC_MIN(digits, DBL_DIG),
                   value == 0 ? 0 : value);
    return with_short_exponent(label);
}

double smc_round_number_above(double value)
{
    const double power = pow(10, exponent_of(value)), leading = value / power * (1 - 1e-9);
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

smc_ticks smc_ticks_of(smc_interval interval, uint32_t most)
{
    smc_ticks ticks = {0};
    if (smc_interval_is_flat(interval))
        return ticks;
    most = SMC_MIN(SMC_MAX(most, 4), SMC_MAX_TICKS - 1);
    const double step = smc_round_number_above(half_length(interval) / most * 2), slack = 1e-6;
    ticks.step = step;
    const double first = ceil(interval.low / step - slack);
    const double last = floor(interval.high / step + slack);
    for (; ticks.count < SMC_MAX_TICKS && first + ticks.count <= last; ticks.count++) {
        const double value = (first + ticks.count) * step;
        ticks.values[ticks.count] = value;
        ticks.labels[ticks.count] =
            label_to_digit(value, exponent_of(step), needs_exponent(largest(interval)));
    }
    return ticks;
}

static uint8_t encode_srgb(double light)
{
    light = fmin(fmax(light, 0), 1);
    const double coded = light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
    return (uint8_t)lround(UINT8_MAX * coded);
}

/* Ottosson's Oklab, in which equal distances look about equal. */
static smc_colour from_oklab(double lightness, double a, double b)
{
    const double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    const double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    const double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    return (smc_colour){{encode_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                         encode_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                         encode_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)}};
}

static double bezier(const double points[4], double t)
{
    const double s = 1 - t;
    return s * s * (s * points[0] + 3 * t * points[1]) +
           t * t * (3 * s * points[2] + t * points[3]);
}

/* The hue follows a cubic Bezier curve that stays within sRGB. A kink in it, or a clipped channel,
 * would show as a contour that the field does not have. */
void smc_palette_fill(smc_palette *palette)
{
    static const double darkest = 0.43, lightest = 0.93;
    static const double a[] = {0.04, -0.07, -0.22, -0.045}, b[] = {-0.14, -0.17, 0.09, 0.175};
    for (size_t c = 0; c < SMC_PALETTE_SIZE; c++) {
        const double share = ((double)c + 0.5) / SMC_PALETTE_SIZE;
        palette->colours[c] =
            from_oklab(darkest + share * (lightest - darkest), bezier(a, share), bezier(b, share));
    }
}

void smc_palette_band(smc_palette *palette, smc_interval range, double step)
{
    const smc_palette smooth = *palette;
    const double low = range.low / step, length = range.high / step - low;
    for (size_t c = 0; c < SMC_PALETTE_SIZE; c++) {
        const double band = floor(low + length * ((double)c + 0.5) / SMC_PALETTE_SIZE);
        palette->colours[c] = smc_palette_colour(&smooth, (band + 0.5 - low) / length);
    }
}
