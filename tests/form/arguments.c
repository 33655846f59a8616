#include "arguments.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>

static const double largest_angle = 1e14;

/* Each is taken with either sign. */
static const double specials[] = {0,
                                  DBL_TRUE_MIN,
                                  1e-310,
                                  DBL_MIN,
                                  1e-20,
                                  0.5,
                                  1 - DBL_EPSILON / 2,
                                  1,
                                  1 + DBL_EPSILON,
                                  2,
                                  2.5,
                                  3,
                                  709.78,
                                  709.79,
                                  745.1,
                                  745.2,
                                  1074,
                                  1e14,
                                  0x1p53 - 1,
                                  0x1p53,
                                  DBL_MAX,
                                  INFINITY,
                                  NAN};

enum { SIGNED_SPECIALS = 2 * SMC_LENGTH(specials) };
enum { SPECIAL_PAIRS = SIGNED_SPECIALS * SIGNED_SPECIALS };

static double uniform(uint64_t *seed, double low, double high)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

/* Of either sign, and evenly spread over the binary exponents. */
static double spread(uint64_t *seed, int low, int high)
{
    const double fraction = uniform(seed, 1, 2) * (uniform(seed, -1, 1) < 0 ? -1 : 1);
    return ldexp(fraction, (int)floor(uniform(seed, low, high)));
}

static double special(size_t index)
{
    return index % 2 ? -specials[index / 2] : specials[index / 2];
}

static double hard_argument(smc_operation operation, uint64_t *seed)
{
    switch (operation) {
    case SMC_OP_EXP:
        return uniform(seed, -746, 710);
    case SMC_OP_SIN:
    case SMC_OP_COS:
        return (double)(rint(spread(seed, 0, 45)) * acosl(0));
    case SMC_OP_TANH:
        return spread(seed, -30, 5);
    default:
        return 1 + spread(seed, -53, -1);
    }
}

void choose_arguments(smc_operation operation, size_t index, uint64_t *seed, double pair[2])
{
    if (index < SPECIAL_PAIRS) {
        pair[0] = special(index % SIGNED_SPECIALS);
        pair[1] = special(index / SIGNED_SPECIALS);
        return;
    }
    for (size_t i = 0; i < 2; i++)
        pair[i] = index % 4 == 0   ? uniform(seed, -4, 4)
                  : index % 4 == 1 ? spread(seed, -1074, 1024)
                  : index % 4 == 2 ? spread(seed, -10, 47)
                                   : hard_argument(operation, seed);
    if (operation == SMC_OP_POW && index % 4 != 0) {
        /* An error in the logarithm counts most where the result is extreme. */
        pair[1] = uniform(seed, -746, 710) / log(fabs(pair[0]));
        if (pair[0] < 0)
            pair[1] = rint(pair[1]);
    }
}

bool is_out_of_range(smc_operation operation, double argument)
{
    return (operation == SMC_OP_SIN || operation == SMC_OP_COS) && fabs(argument) > largest_angle;
}
