/* What C11 has no words for. */
#ifndef SUMAC_BASE_BUILTINS_H
#define SUMAC_BASE_BUILTINS_H

#include <stdint.h>

/* Asks for memory ahead of its use, so that the cache misses of a scattered walk overlap. */
#if defined(__GNUC__)
#define SMC_PREFETCH(address) __builtin_prefetch(address)
#else
#define SMC_PREFETCH(address) ((void)(address))
#endif

/* How many steps ahead to ask, in a loop whose steps are short. */
enum { SMC_PREFETCH_DISTANCE = 24 };

/* The place of the lowest bit that is set; there must be one. */
static inline uint32_t smc_lowest_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t place = 0;
    while (!(bits >> place & 1))
        place++;
    return place;
#endif
}

#endif
