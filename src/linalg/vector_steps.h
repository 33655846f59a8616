/* The steps of iterative methods, each in one pass over its vectors. These have one space and one
 * column, and nothing is checked. All enqueue, unless they say that they wait. */
#ifndef SUMAC_LINALG_VECTOR_STEPS_H
#define SUMAC_LINALG_VECTOR_STEPS_H

#include "linalg/vector.h"

/* Entry by entry: x = 1 / x, or 1 for 0; result = the root of |x|; result = 1 where x equals y, and
 * otherwise 0; result = x where the mask is not 0. */
sumac_status smc_vector_invert(sumac_vector *x);
sumac_status smc_vector_root(sumac_vector *result, const sumac_vector *x);
sumac_status smc_vector_compare(sumac_vector *result, const sumac_vector *x, const sumac_vector *y);
sumac_status smc_vector_select(sumac_vector *result, const sumac_vector *mask,
                               const sumac_vector *x);

/* result = present + momentum (present - past) + gain weights (b - image). A NULL `past` is zero. A
 * NULL `present` is too, and so then is its image. */
typedef struct smc_relaxation {
    const sumac_vector *weights, *b, *present, *image, *past;
    double momentum, gain;
} smc_relaxation;

sumac_status smc_vector_relax(sumac_vector *result, const smc_relaxation *step);

/* Adds x . y to one of the sums. */
sumac_status smc_sums_add_dot(const smc_column_sums *sums, uint32_t slot, const sumac_vector *x,
                              const sumac_vector *y);

/* Turns a sum into its result on the device, and clears it. */
sumac_status smc_sums_round(const smc_column_sums *sums, uint32_t slot);

/* Rounds the first `rounded` sums, and waits for the first `count` results. */
sumac_status smc_sums_take(const smc_column_sums *sums, uint32_t rounded, uint32_t count,
                           double *results);

enum { SMC_NO_SLOT = SMC_MAX_COLUMN_SUMS };

/* x += x_gain p and r = keep r + r_gain q, and r . r is added to the sum `squares`. Unless it is
 * SMC_NO_SLOT, both gains are first divided by the result `divisor`, which the host then need not
 * wait for; a quotient that is not finite counts as 0. */
typedef struct smc_advance {
    sumac_vector *x, *r;
    const sumac_vector *p, *q;
    double x_gain, keep, r_gain;
    uint32_t divisor, squares;
} smc_advance;

sumac_status smc_vector_advance(const smc_column_sums *sums, const smc_advance *step);

#endif
