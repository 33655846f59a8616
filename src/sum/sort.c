#include "sum/sort.h"

#include "base/memory.h"

#include <string.h>

/* Longer digits save passes, if there are enough keys to pay for their counters. */
enum { SHORT_DIGIT_BITS = 8, LONG_DIGIT_BITS = 11, KEY_SHIFT = 32 };

sumac_status smc_sorter_start(smc_sorter *sorter, size_t count, smc_error *error)
{
    sorter->count = 0;
    return SMC_RESERVE(error, sorter->pairs, sorter->capacity, 2 * count);
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, uint32_t shift,
                          uint32_t bits)
{
    const size_t mask = ((size_t)1 << bits) - 1;
    size_t starts[(1 << LONG_DIGIT_BITS) + 1];
    memset(starts, 0, (mask + 2) * sizeof *starts);
    for (size_t k = 0; k < count; k++)
        starts[(from[k] >> shift & mask) + 1]++;
    for (size_t digit = 0; digit < mask; digit++)
        starts[digit + 1] += starts[digit];
    for (size_t k = 0; k < count; k++)
        to[starts[from[k] >> shift & mask]++] = from[k];
}

void smc_sorter_sort(smc_sorter *sorter)
{
    uint64_t *from = sorter->pairs, *to = sorter->pairs + sorter->count;
    uint64_t varying = 0;
    for (size_t k = 0; k < sorter->count; k++)
        varying |= from[k] ^ from[0];
    const uint32_t bits = sorter->count >> LONG_DIGIT_BITS ? LONG_DIGIT_BITS : SHORT_DIGIT_BITS;
    for (uint32_t shift = KEY_SHIFT; shift < 64 && varying >> shift; shift += bits) {
        sort_by_digit(from, to, sorter->count, shift, bits);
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
