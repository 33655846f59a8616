/* Exact sums on the host, by other means than the kernels', and terms that make sums hard. */
#ifndef SUMAC_TESTS_EXACT_REFERENCE_H
#define SUMAC_TESTS_EXACT_REFERENCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The nearest float or double to the sum. */
double reference_sum(const double *terms, size_t count, bool is_single);

/* Of either sign, with random digits and a binary exponent from `least` to `greatest`. */
double random_term(uint64_t *state, int least, int greatest, bool is_single);

/* Tells the two zeros apart, and no two NaNs. */
bool same_bits(double a, double b);

#endif
