#include "loop/exact_sum.h"

#include <float.h>
#include <inttypes.h>

/* A copy for each bank of a GPU's local memory, while several groups still fit a compute unit. */
enum { MAX_COPIES = 32, LOCAL_BUDGET_BYTES = 18 << 10 };

/* From the least subnormal to 2^64 times the largest real. */
static uint32_t limb_count(smc_precision precision)
{
    const uint32_t range = precision == SMC_SINGLE ? FLT_MAX_EXP - FLT_MIN_EXP + FLT_MANT_DIG
                                                   : DBL_MAX_EXP - DBL_MIN_EXP + DBL_MANT_DIG;
    return (range + 64 + 31) / 32;
}

size_t smc_exact_total_bytes(smc_precision precision)
{
    return 2 * sizeof(uint32_t) * (limb_count(precision) + 1);
}

static uint32_t copy_count(smc_exact_sums sums)
{
    const size_t bytes = sums.count * smc_exact_total_bytes(sums.precision);
    uint32_t copies = sums.is_alone ? 1 : MAX_COPIES;
    while (copies > 1 && (copies + 1) * bytes > LOCAL_BUDGET_BYTES)
        copies /= 2;
    return copies;
}

/* The copies and their carries; or, alone, one copy in words twice as wide. */
size_t smc_exact_sums_local_bytes(smc_exact_sums sums)
{
    return smc_exact_total_bytes(sums.precision) * sums.count * (copy_count(sums) + 1);
}

void smc_exact_sums_write(smc_exact_sums sums, smc_text *source)
{
    smc_text_add(source,
                 "\n#define EXACT_LIMBS %" PRIu32 "\n#define EXACT_COPIES %" PRIu32
                 "\n#define EXACT_ALONE %d\n",
                 limb_count(sums.precision), copy_count(sums), sums.is_alone);
    smc_source_include(source, "kernels/exact_sum.cl");
}
