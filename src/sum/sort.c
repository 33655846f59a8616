#include "sum/sort.h"

#include "base/memory.h"

#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

sumac_status smc_sorter_start(smc_sorter *sorter, size_t count, smc_error *error)
{
    sorter->count = 0;
    return SMC_RESERVE(error, sorter->pairs, sorter->capacity, 2 * count);
}

void smc_sorter_sort(smc_sorter *sorter)
{
    uint64_t *from = sorter->pairs, *to = sorter->pairs + sorter->count;
    uint64_t varying = 0;
    for (size_t k = 0; k < sorter->count; k++)
        varying |= from[k] ^ from[0];
    for (uint32_t shift = 32; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        size_t starts[DIGITS + 1] = {0};
        for (size_t k = 0; k < sorter->count; k++)
            starts[(from[k] >> shift) % DIGITS + 1]++;
        for (size_t digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (size_t k = 0; k < sorter->count; k++)
            to[starts[(from[k] >> shift) % DIGITS]++] = from[k];
        uint64_t *const spare = from;
        from = to;
        to = spare;
    }
    if (from != sorter->pairs)
        memcpy(sorter->pairs, from, sorter->count * sizeof *from);
}

void smc_sorter_release(smc_sorter *sorter)
{
    free(sorter->pairs);
    *sorter = (smc_sorter){0};
}
