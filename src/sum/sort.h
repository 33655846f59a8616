/* A stable radix sort of 32-bit values by 32-bit keys, whose memory is reused from sort to sort. */
#ifndef SUMAC_SUM_SORT_H
#define SUMAC_SUM_SORT_H

#include "base/error.h"

#include <stddef.h>

/* Starts zeroed. */
typedef struct smc_sorter {
    uint64_t *pairs; /* key above value, then as much spare room */
    size_t count, capacity;
} smc_sorter;

/* Empties the sorter, and makes room for `count` additions. */
sumac_status smc_sorter_start(smc_sorter *sorter, size_t count, smc_error *error);
void smc_sorter_sort(smc_sorter *sorter);
void smc_sorter_release(smc_sorter *sorter);

static inline void smc_sorter_add(smc_sorter *sorter, uint32_t key, uint32_t value)
{
    sorter->pairs[sorter->count++] = (uint64_t)key << 32 | value;
}

static inline uint32_t smc_sorter_key(const smc_sorter *sorter, size_t position)
{
    return (uint32_t)(sorter->pairs[position] >> 32);
}

static inline uint32_t smc_sorter_value(const smc_sorter *sorter, size_t position)
{
    return (uint32_t)sorter->pairs[position];
}

#endif
