/* Polynomials on [0, 1]^3 in Bernstein's basis, whose coefficients bound their values. */
#ifndef SUMAC_ELEMENT_BERNSTEIN_H
#define SUMAC_ELEMENT_BERNSTEIN_H

#include <stdbool.h>
#include <stdint.h>

enum {
    SMC_MAX_BERNSTEIN_DEGREE = 11, /* of the Jacobian determinant of a hex125 */
    SMC_BERNSTEIN_HALVINGS = 3 * 8,
};

typedef struct smc_bernstein {
    uint32_t degrees[3];
    double *terms; /* the first axis runs fastest */
} smc_bernstein;

uint32_t smc_bernstein_size(const uint32_t degrees[3]);

/* The evenly spaced point that belongs to a term. */
void smc_bernstein_point(const uint32_t degrees[3], uint32_t term, double point[3]);

/* Replaces values at those points with the coefficients of the polynomial that takes them. */
void smc_bernstein_interpolate(smc_bernstein *polynomial);

/* Whether the polynomial falls below `level`, as far as a grid can tell whose spacing is 1/64,
 * or 1/256 above degree 5. This
 * overwrites the terms, and needs room after them for SMC_BERNSTEIN_HALVINGS times as many. */
bool smc_bernstein_falls_below(smc_bernstein *polynomial, double level);

#endif
