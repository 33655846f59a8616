#include "mesh/number_map.h"

#include "base/memory.h"

#include <string.h>

/* A number is small if it is below DIRECT_FLOOR plus DIRECT_SPREAD times the count. */
enum { DIRECT_FLOOR = 1 << 12, DIRECT_SPREAD = 8, FIRST_SLOT_COUNT = 64 };

struct smc_number_slot {
    int64_t number;
    uint32_t entry;
};

static smc_number_slot *probe(smc_number_slot *slots, size_t slot_count, int64_t number)
{
    size_t place = (size_t)smc_scramble((uint64_t)number) & (slot_count - 1);
    while (slots[place].entry != 0 && slots[place].number != number)
        place = (place + 1) & (slot_count - 1);
    return &slots[place];
}

static sumac_status grow_slots(smc_number_map *map, smc_error *error)
{
    const size_t slot_count = SMC_MAX(2 * map->slot_count, FIRST_SLOT_COUNT);
    smc_number_slot *slots = NULL;
    SMC_CHECK(SMC_NEW(error, slots, slot_count));
    for (size_t s = 0; s < map->slot_count; s++)
        if (map->slots[s].entry != 0)
            *probe(slots, slot_count, map->slots[s].number) = map->slots[s];
    free(map->slots);
    map->slots = slots;
    map->slot_count = slot_count;
    return SUMAC_OK;
}

static sumac_status grow_direct(smc_number_map *map, size_t needed, smc_error *error)
{
    const size_t old_size = map->direct_size;
    SMC_CHECK(SMC_RESERVE(error, map->direct, map->direct_size, needed));
    memset(map->direct + old_size, 0, (map->direct_size - old_size) * sizeof *map->direct);
    return SUMAC_OK;
}

sumac_status smc_number_map_add(smc_number_map *map, int64_t number, uint32_t index,
                                smc_error *error)
{
    const uint64_t place = (uint64_t)number;
    if (map->count == 0)
        map->run_first = place;
    if (map->run_length == map->count && index == map->count && place - map->run_first == index) {
        map->run_length = ++map->count;
        return SUMAC_OK;
    }
    if (place >= map->direct_size && place < DIRECT_FLOOR + DIRECT_SPREAD * (uint64_t)map->count)
        SMC_CHECK(grow_direct(map, (size_t)place + 1, error));
    if (place < map->direct_size) {
        map->direct[place] = index + 1;
    } else {
        if (2 * map->slots_used >= map->slot_count)
            SMC_CHECK(grow_slots(map, error));
        *probe(map->slots, map->slot_count, number) = (smc_number_slot){number, index + 1};
        map->slots_used++;
    }
    map->count++;
    return SUMAC_OK;
}

uint32_t smc_number_map_find_hashed(const smc_number_map *map, int64_t number)
{
    return map->slots ? probe(map->slots, map->slot_count, number)->entry - 1 : UINT32_MAX;
}

void smc_number_map_release(smc_number_map *map)
{
    free(map->direct);
    free(map->slots);
    *map = (smc_number_map){0};
}
