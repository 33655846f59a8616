/* The radix sort against qsort(). */
#include "mesh/sort.h"
#include "mesh/fixture.h"

static int compare(const void *first, const void *second)
{
    const smc_keyed *const a = first, *const b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

/* `spread` shifts each key down by up to so many bits, which crowds the first bucket. */
static bool sorts(uint32_t count, uint64_t mask, uint32_t spread)
{
    smc_keyed *items = NULL, *expected = NULL;
    must(SMC_NEW(&context->error, items, count));
    must(SMC_NEW(&context->error, expected, count));
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t bits = next_random() & mask;
        items[i] = expected[i] = (smc_keyed){bits >> next_random() % (spread + 1), i};
    }
    qsort(expected, count, sizeof *expected, compare);
    must(smc_sort_keyed(items, count, &context->error));
    bool holds = true;
    for (uint32_t i = 0; i < count; i++)
        holds &= compare(&items[i], &expected[i]) == 0;
    free(items);
    free(expected);
    return holds;
}

int main(void)
{
    fixture_start();
    use_threads("3");
    static const uint32_t counts[] = {0, 1, 2, 33, 5000, 140000};
    for (size_t c = 0; c < SMC_LENGTH(counts); c++) {
        tap_ok(sorts(counts[c], UINT64_MAX, 0), "%u random keys", counts[c]);
        tap_ok(sorts(counts[c], UINT64_MAX, 63), "%u keys of every magnitude", counts[c]);
        tap_ok(sorts(counts[c], UINT64_C(0x8000000100000001), 0),
               "%u keys with many ties keep their order", counts[c]);
    }
    return fixture_finish();
}
