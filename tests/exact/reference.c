#include "exact/reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Place p stands for 2^(p - UNIT_PLACE). */
enum { UNIT_PLACE = 1200, PLACES = 2400 };

/* Leaves binary digits of the sum times `sign`, and says whether that is negative. */
static bool add_digits(const double *terms, size_t count, int sign, int64_t digits[PLACES])
{
    for (int p = 0; p < PLACES; p++)
        digits[p] = 0;
    for (size_t t = 0; t < count; t++) {
        int exponent = 0;
        const int64_t mantissa = (int64_t)ldexp(frexp(terms[t], &exponent), 53);
        digits[UNIT_PLACE + exponent - 53] += sign * (mantissa % (1 << 26));
        digits[UNIT_PLACE + exponent - 53 + 26] += sign * (mantissa / (1 << 26));
    }
    int64_t carry = 0;
    for (int p = 0; p < PLACES; p++) {
        const int64_t value = digits[p] + carry;
        digits[p] = value % 2 != 0;
        carry = (value - digits[p]) / 2;
    }
    return carry < 0;
}

/* The C library does the rounding, when it reads all the digits. */
double reference_sum(const double *terms, size_t count, bool is_single)
{
    double not_finite = 0;
    for (size_t t = 0; t < count; t++)
        not_finite += isfinite(terms[t]) ? 0 : terms[t];
    if (!isfinite(not_finite))
        return not_finite;
    int64_t digits[PLACES];
    const bool is_negative = add_digits(terms, count, 1, digits);
    if (is_negative)
        add_digits(terms, count, -1, digits);
    char text[PLACES / 4 + 16] = "0x";
    size_t length = 2;
    for (int p = PLACES - 4; p >= 0; p -= 4)
        text[length++] = "0123456789abcdef"[digits[p] + 2 * digits[p + 1] + 4 * digits[p + 2] +
                                            8 * digits[p + 3]];
    (void)snprintf(text + length, sizeof text - length, "p-%d", UNIT_PLACE);
    const double magnitude = is_single ? (double)strtof(text, NULL) : strtod(text, NULL);
    return is_negative ? -magnitude : magnitude;
}

static uint32_t random_word(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(*state >> 32);
}

double random_term(uint64_t *state, int least, int greatest, bool is_single)
{
    const double high = random_word(state) >> 9, low = random_word(state) >> 3;
    const double digits = 1 + ldexp(high, -23) + (is_single ? 0 : ldexp(low, -52));
    const int exponent = least + (int)(random_word(state) % (uint32_t)(greatest - least + 1));
    const double term = ldexp(random_word(state) >> 31 ? digits : -digits, exponent);
    return is_single ? (double)(float)term : term;
}

bool same_bits(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}
