#include "mesh/repeats.h"

#include "base/builtins.h"
#include "base/parallel.h"
#include "device/host_memory.h"
#include "mesh/number_map.h"

#include <stdatomic.h>
#include <stdbool.h>

enum { GRAIN = 1 << 14, SIEVE_PLACES_AN_ELEMENT = 16, WORD_BITS = 64 };

/* A sieve of many more places than elements clears nearly every element: one that is alone in its
 * place repeats nothing. */
typedef struct hashed_elements {
    const uint32_t *nodes;
    size_t width;
    uint32_t *hashes;
    size_t sieve_size;
    atomic_uchar *sieve; /* four places to a byte: bit 0 is "taken", bit 1 "taken again" */
    uint64_t *suspects;  /* a bit for each element */
    atomic_size_t suspect_count;
} hashed_elements;

static size_t scale_hash(uint32_t hash, size_t size)
{
    return (size_t)((uint64_t)hash * size >> 32);
}

static atomic_uchar *byte_of(const hashed_elements *elements, size_t element, uint32_t *shift)
{
    const size_t place = scale_hash(elements->hashes[element], elements->sieve_size);
    *shift = place % 4 * 2;
    return &elements->sieve[place / 4];
}

static atomic_uchar *fetch_byte(const hashed_elements *elements, size_t element, size_t end,
                                uint32_t *shift)
{
    SMC_PREFETCH(byte_of(elements, SMC_MIN(element + SMC_PREFETCH_DISTANCE, end - 1), shift));
    return byte_of(elements, element, shift);
}

static sumac_status fill_sieve(void *data, const smc_range *range)
{
    const hashed_elements *const elements = data;
    for (size_t e = range->begin; e < range->end; e++) {
        uint64_t sum = 0;
        for (size_t a = 0; a < elements->width; a++)
            sum += smc_scramble(elements->nodes[e * elements->width + a]);
        elements->hashes[e] = (uint32_t)sum;
    }
    for (size_t e = range->begin; e < range->end; e++) {
        uint32_t shift = 0;
        atomic_uchar *const byte = fetch_byte(elements, e, range->end, &shift);
        const unsigned char taken = (unsigned char)(1U << shift);
        if (atomic_fetch_or_explicit(byte, taken, memory_order_relaxed) & taken)
            atomic_fetch_or_explicit(byte, (unsigned char)(2 * taken), memory_order_relaxed);
    }
    return SUMAC_OK;
}

static sumac_status mark_suspects(void *data, const smc_range *range)
{
    hashed_elements *const elements = data;
    size_t count = 0;
    for (size_t e = range->begin; e < range->end; e++) {
        uint32_t shift = 0;
        const atomic_uchar *const byte = fetch_byte(elements, e, range->end, &shift);
        const uint64_t shares = atomic_load_explicit(byte, memory_order_relaxed) >> (shift + 1) & 1;
        elements->suspects[e / WORD_BITS] |= shares << e % WORD_BITS;
        count += shares;
    }
    atomic_fetch_add(&elements->suspect_count, count);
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

typedef struct table_entry {
    uint32_t hash, element; /* the element plus one */
} table_entry;

static uint32_t find_or_enter(const hashed_elements *elements, table_entry *table, size_t size,
                              uint32_t element)
{
    const uint32_t hash = elements->hashes[element];
    size_t place = scale_hash(hash, size);
    for (; table[place].element != 0; place = place + 1 < size ? place + 1 : 0)
        if (table[place].hash == hash &&
            have_same_nodes(elements, table[place].element - 1, element))
            return table[place].element - 1;
    table[place] = (table_entry){hash, element + 1};
    return element;
}

sumac_status smc_list_originals(size_t count, uint32_t **originals, smc_error *error)
{
    SMC_CHECK(SMC_NEW_PAGES(error, *originals, count));
    for (uint32_t e = 0; e < count; e++)
        (*originals)[e] = e;
    return SUMAC_OK;
}

static sumac_status try_suspects(const hashed_elements *elements, size_t count,
                                 uint32_t **originals, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const size_t size = SMC_MIN(2 * (size_t)elements->suspect_count, UINT32_MAX);
    table_entry *table = NULL;
    SMC_TRY(SMC_NEW(error, table, size));
    for (size_t first = 0; first < count; first += WORD_BITS) {
        for (uint64_t bits = elements->suspects[first / WORD_BITS]; bits; bits &= bits - 1) {
            const uint32_t e = (uint32_t)first + smc_lowest_bit(bits);
            const uint32_t original = find_or_enter(elements, table, size, e);
            if (original != e && !*originals)
                SMC_TRY(smc_list_originals(count, originals, error));
            if (original != e)
                (*originals)[e] = original;
        }
    }
done:
    free(table);
    return status;
}

sumac_status smc_find_repeats(const uint32_t *nodes, size_t count, size_t width,
                              uint32_t **originals, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    hashed_elements elements = {.nodes = nodes,
                                .width = width,
                                .sieve_size = SMC_MIN(count * SIEVE_PLACES_AN_ELEMENT, UINT32_MAX)};
    *originals = NULL;
    SMC_TRY(SMC_NEW_PAGES(error, elements.hashes, count));
    SMC_TRY(SMC_NEW(error, elements.sieve, smc_divide_up(elements.sieve_size, 4)));
    SMC_TRY(SMC_NEW(error, elements.suspects, smc_divide_up(count, WORD_BITS)));
    SMC_TRY(smc_parallel_for(count, GRAIN, fill_sieve, &elements, error));
    SMC_TRY(smc_parallel_for(count, GRAIN, mark_suspects, &elements, error));
    SMC_TRY(try_suspects(&elements, count, originals, error));
done:
    free(elements.suspects);
    free(elements.sieve);
    free(elements.hashes);
    return status;
}
