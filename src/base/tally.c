#include "base/tally.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

sumac_status smc_tallies_get(smc_tallies *tallies, const char *name, smc_tally **entry,
                             smc_error *error)
{
    const size_t size = strlen(name) + 1;
    smc_tally **link = &tallies->buckets[smc_hash_bytes(name, size) % SMC_TALLY_BUCKETS];
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next_in_bucket;
    if (!*link) {
        tallies->entries = smc_grow(error, tallies->entries, &tallies->capacity, tallies->count + 1,
                                    sizeof(smc_tally *));
        if (tallies->capacity == tallies->count)
            return SUMAC_ERROR_MEMORY;
        *link = smc_allocate(error, 1, sizeof **link + size);
        if (!*link)
            return SUMAC_ERROR_MEMORY;
        memcpy((*link)->name, name, size);
        tallies->entries[tallies->count++] = *link;
    }
    *entry = *link;
    return SUMAC_OK;
}

void smc_tallies_release(smc_tallies *tallies)
{
    for (size_t e = 0; e < tallies->count; e++)
        free(tallies->entries[e]);
    free(tallies->entries);
    *tallies = (smc_tallies){0};
}
