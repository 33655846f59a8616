/* Most significant digit first: one threaded pass cuts the array into buckets that fit the cache,
 * and the threads then finish a bucket each. Digits start at the highest bit in which keys differ.
 */
#include "mesh/sort.h"

#include "base/parallel.h"
#include "device/host_memory.h"

#include <stdbool.h>
#include <string.h>

enum {
    FIRST_BITS = 10,
    FIRST_BUCKETS = 1 << FIRST_BITS,
    LATER_BITS = 8,
    LATER_BUCKETS = 1 << LATER_BITS,
    SHORT_RUN = 32,
    GRAIN = 1 << 16,
};

/* False if the keys are in order already. */
static bool find_digit(const smc_keyed *items, size_t count, uint32_t bits, uint32_t *shift)
{
    uint64_t differing = 0;
    bool descends = false;
    for (size_t i = 1; i < count; i++) {
        differing |= items[i].key ^ items[i - 1].key;
        descends |= items[i].key < items[i - 1].key;
    }
    for (*shift = 0; differing >> *shift >> bits != 0;)
        ++*shift;
    return descends;
}

/* `sorted` may be `items`. */
static void insert_all(const smc_keyed *items, smc_keyed *sorted, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const smc_keyed item = items[i];
        size_t place = i;
        for (; place > 0 && sorted[place - 1].key > item.key; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = item;
    }
}

/* Leaves the result in `sorted`, which is one of the two arrays. Each level settles eight bits. */
static void sort_run(smc_keyed *items, smc_keyed *spare, smc_keyed *sorted, size_t count)
{
    uint32_t shift = 0;
    if (count <= SHORT_RUN || !find_digit(items, count, LATER_BITS, &shift)) {
        insert_all(items, sorted, count);
        return;
    }
    uint32_t ends[LATER_BUCKETS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        ends[(items[i].key >> shift) % LATER_BUCKETS + 1]++;
    for (uint32_t b = 0; b < LATER_BUCKETS; b++)
        ends[b + 1] += ends[b];
    for (size_t i = 0; i < count; i++)
        spare[ends[(items[i].key >> shift) % LATER_BUCKETS]++] = items[i];
    for (uint32_t b = 0, begin = 0; b < LATER_BUCKETS; begin = ends[b++])
        if (ends[b] > begin)
            sort_run(spare + begin, items + begin, sorted + begin, ends[b] - begin);
}

typedef struct first_pass {
    smc_keyed *items, *spare;
    uint32_t shift;
    uint32_t (*places)[FIRST_BUCKETS]; /* for each range: its counts, then where it writes */
    uint32_t starts[FIRST_BUCKETS + 1];
} first_pass;

static sumac_status count_digits(void *data, const smc_range *range)
{
    const first_pass *const pass = data;
    uint32_t *const counts = pass->places[range->begin / GRAIN];
    for (size_t i = range->begin; i < range->end; i++)
        counts[(pass->items[i].key >> pass->shift) % FIRST_BUCKETS]++;
    return SUMAC_OK;
}

static void place_ranges(first_pass *pass, size_t range_count)
{
    uint32_t total = 0;
    for (uint32_t b = 0; b < FIRST_BUCKETS; b++) {
        for (size_t r = 0; r < range_count; r++) {
            const uint32_t count = pass->places[r][b];
            pass->places[r][b] = total;
            total += count;
        }
        pass->starts[b + 1] = total;
    }
}

static sumac_status scatter(void *data, const smc_range *range)
{
    const first_pass *const pass = data;
    uint32_t *const places = pass->places[range->begin / GRAIN];
    for (size_t i = range->begin; i < range->end; i++)
        pass->spare[places[(pass->items[i].key >> pass->shift) % FIRST_BUCKETS]++] = pass->items[i];
    return SUMAC_OK;
}

static sumac_status finish_buckets(void *data, const smc_range *range)
{
    const first_pass *const pass = data;
    for (size_t b = range->begin; b < range->end; b++) {
        const uint32_t begin = pass->starts[b];
        sort_run(pass->spare + begin, pass->items + begin, pass->items + begin,
                 pass->starts[b + 1] - begin);
    }
    return SUMAC_OK;
}

sumac_status smc_sort_keyed(smc_keyed *items, size_t count, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const size_t range_count = smc_divide_up(count, GRAIN);
    first_pass pass = {.items = items};
    if (!find_digit(items, count, FIRST_BITS, &pass.shift))
        return SUMAC_OK;
    SMC_TRY(SMC_NEW_PAGES(error, pass.spare, count));
    if (range_count == 1) {
        sort_run(items, pass.spare, items, count);
        goto done;
    }
    SMC_TRY(SMC_NEW(error, pass.places, range_count));
    SMC_TRY(smc_parallel_for(count, GRAIN, count_digits, &pass, error));
    place_ranges(&pass, range_count);
    SMC_TRY(smc_parallel_for(count, GRAIN, scatter, &pass, error));
    SMC_TRY(smc_parallel_for(FIRST_BUCKETS, 1, finish_buckets, &pass, error));
done:
    free(pass.places);
    free(pass.spare);
    return status;
}
