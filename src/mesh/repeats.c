#include "mesh/repeats.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "mesh/number_map.h"

#include <stdbool.h>

enum { GRAIN = 1 << 15 };

typedef struct hashed_elements {
    const uint32_t *nodes;
    size_t width;
    uint32_t *hashes;
} hashed_elements;

static sumac_status hash_elements(void *data, const smc_range *range)
{
    const hashed_elements *const elements = data;
    for (size_t e = range->begin; e < range->end; e++) {
        uint64_t sum = 0;
        for (size_t a = 0; a < elements->width; a++)
            sum += smc_scramble(elements->nodes[e * elements->width + a]);
        elements->hashes[e] = (uint32_t)sum;
    }
    return SUMAC_OK;
}

static bool have_same_nodes(const hashed_elements *elements, size_t first, size_t second)
{
    const size_t width = elements->width;
    const uint32_t *const these = elements->nodes + first * width;
    const uint32_t *const those = elements->nodes + second * width;
    for (size_t a = 0; a < width; a++) {
        int32_t surplus = 0;
        for (size_t b = 0; b < width; b++)
            surplus += (these[b] == these[a]) - (those[b] == these[a]);
        if (surplus != 0)
            return false;
    }
    return true;
}

/* Two bits for each of many more places than elements, small enough to stay in the cache, clear
 * nearly every element: one that is alone in its place repeats nothing. */
typedef struct sieve {
    size_t size;
    uint8_t *places; /* four to a byte: bit 0 is "taken", bit 1 "taken again" */
} sieve;

enum { SIEVE_PLACES_AN_ELEMENT = 16 };

static size_t scale_hash(uint32_t hash, size_t size)
{
    return (size_t)((uint64_t)hash * size >> 32);
}

/* Returns a bound on the count of elements that share their place. */
static size_t fill_sieve(sieve *filter, const uint32_t *hashes, size_t count)
{
    size_t later = 0;
    for (size_t e = 0; e < count; e++) {
        const size_t place = scale_hash(hashes[e], filter->size);
        const uint32_t shift = place % 4 * 2, taken = filter->places[place / 4] >> shift & 1;
        filter->places[place / 4] |= (uint8_t)((1 + taken) << shift);
        later += taken;
    }
    return SMC_MIN(2 * later, count);
}

static bool shares_place(const sieve *filter, uint32_t hash)
{
    const size_t place = scale_hash(hash, filter->size);
    return filter->places[place / 4] >> (place % 4 * 2) & 2;
}

/* The table holds indices plus one. */
static uint32_t find_or_enter(const hashed_elements *elements, uint32_t *table, size_t size,
                              uint32_t element)
{
    const uint32_t hash = elements->hashes[element];
    size_t place = scale_hash(hash, size);
    for (; table[place] != 0; place = place + 1 < size ? place + 1 : 0) {
        const uint32_t other = table[place] - 1;
        if (elements->hashes[other] == hash && have_same_nodes(elements, other, element))
            return other;
    }
    table[place] = element + 1;
    return element;
}

sumac_status smc_find_repeats(const uint32_t *nodes, size_t count, size_t width,
                              uint32_t *originals, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    hashed_elements elements = {.nodes = nodes, .width = width};
    sieve filter = {.size = SMC_MIN(count * SIEVE_PLACES_AN_ELEMENT, UINT32_MAX)};
    uint32_t *table = NULL;
    SMC_TRY(SMC_NEW(error, elements.hashes, count));
    SMC_TRY(SMC_NEW(error, filter.places, smc_divide_up(filter.size, 4)));
    SMC_TRY(smc_parallel_for(count, GRAIN, hash_elements, &elements, error));

    const size_t suspects = fill_sieve(&filter, elements.hashes, count);
    const size_t table_size = SMC_MIN(2 * suspects, UINT32_MAX);
    SMC_TRY(SMC_NEW(error, table, table_size));
    for (uint32_t e = 0; e < count; e++)
        originals[e] = shares_place(&filter, elements.hashes[e])
                           ? find_or_enter(&elements, table, table_size, e)
                           : e;
done:
    free(table);
    free(filter.places);
    free(elements.hashes);
    return status;
}
