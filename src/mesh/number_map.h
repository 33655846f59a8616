/* From an input's 64-bit numbers to indices, in memory that follows how many there are. */
#ifndef SUMAC_MESH_NUMBER_MAP_H
#define SUMAC_MESH_NUMBER_MAP_H

#include "base/error.h"

#include <stddef.h>

typedef struct smc_number_slot smc_number_slot;

/* Starts zeroed. The first numbers need no table while they and their indices count up. Of the
 * rest, numbers that are small beside the count go in a direct table, others in a hash table. Both
 * hold an index plus one, so that zero is a free place. */
typedef struct smc_number_map {
    size_t count;
    uint64_t run_first, run_length; /* the numbers with the indices from 0 */
    uint32_t *direct;
    size_t direct_size;
    smc_number_slot *slots;
    size_t slot_count, slots_used;
} smc_number_map;

/* The number must be new, and the index below UINT32_MAX. */
sumac_status smc_number_map_add(smc_number_map *map, int64_t number, uint32_t index,
                                smc_error *error);
uint32_t smc_number_map_find_hashed(const smc_number_map *map, int64_t number);
void smc_number_map_release(smc_number_map *map);

/* UINT32_MAX for a number that was not added. */
static inline uint32_t smc_number_map_find(const smc_number_map *map, int64_t number)
{
    if ((uint64_t)number - map->run_first < map->run_length)
        return (uint32_t)((uint64_t)number - map->run_first);
    if ((uint64_t)number < map->direct_size && map->direct[number] != 0)
        return map->direct[number] - 1;
    return smc_number_map_find_hashed(map, number);
}

/* Spreads numbers in any regular pattern over all 64 bits. */
static inline uint64_t smc_scramble(uint64_t value)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 32) * golden_ratio;
    value = (value ^ value >> 29) * golden_ratio;
    return value ^ value >> 32;
}

#endif
