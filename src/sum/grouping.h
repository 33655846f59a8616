/* A stable counting sort on several threads, which lists the places where each key occurs. */
#ifndef SUMAC_SUM_GROUPING_H
#define SUMAC_SUM_GROUPING_H

#include "base/error.h"

typedef struct smc_keyed_items {
    uint32_t item_count, keys_each, key_count;
    const uint32_t *keys;  /* item by item; one that is not below `key_count` is left out */
    const uint32_t *names; /* by item; NULL for its number */
    uint32_t place_bits;   /* an occurrence is name << place_bits | the key's place in its item */
} smc_keyed_items;

/* Lists each key's occurrences in the order of `keys`, from `starts[key]` to `starts[key + 1]`. */
sumac_status smc_group_by_key(const smc_keyed_items *items, uint32_t *starts, uint32_t *occurrences,
                              smc_error *error);

#endif
