/* Slices of the items are first dealt into buckets of neighbouring keys. Each bucket is then sorted
 * alone, in cache. */
#include "sum/grouping.h"

#include "base/builtins.h"
#include "base/parallel.h"
#include "device/host_memory.h"

#include <string.h>

enum { MAX_SLICES = 64, MIN_SLICE_KEYS = 1 << 16, USUAL_BUCKETS = 128, MAX_LOW_BITS = 16 };
enum { STORES_AHEAD = 32 };

typedef struct grouping {
    smc_keyed_items items;
    uint32_t *starts, *occurrences;
    uint32_t low_bits; /* of a key, which tell it from the others of its bucket */
    size_t slice_items, slice_count, bucket_count, total;
    uint32_t *cursors; /* by slice and bucket */
    uint16_t *low_keys;
    struct {
        uint32_t *words;
        size_t capacity;
    } copies[SMC_MAX_WORKERS];
} grouping;

static uint32_t *cursors_of(const grouping *job, const smc_range *range)
{
    return job->cursors + range->begin / job->slice_items * job->bucket_count;
}

static sumac_status count_slice(void *data, const smc_range *range)
{
    const grouping job = *(const grouping *)data;
    uint32_t *const counts = cursors_of(&job, range);
    for (size_t k = range->begin * job.items.keys_each; k < range->end * job.items.keys_each; k++)
        if (job.items.keys[k] < job.items.key_count)
            counts[job.items.keys[k] >> job.low_bits]++;
    return SUMAC_OK;
}

static uint32_t counts_to_cursors(const grouping *job)
{
    uint32_t total = 0;
    for (size_t bucket = 0; bucket < job->bucket_count; bucket++)
        for (size_t slice = 0; slice < job->slice_count; slice++) {
            uint32_t *const cursor = &job->cursors[slice * job->bucket_count + bucket];
            const uint32_t count = *cursor;
            *cursor = total;
            total += count;
        }
    return total;
}

static sumac_status deal_slice(void *data, const smc_range *range)
{
    const grouping job = *(const grouping *)data;
    uint32_t *const cursors = cursors_of(&job, range);
    const uint32_t *key = job.items.keys + range->begin * job.items.keys_each;
    for (size_t item = range->begin; item < range->end; item++) {
        const uint32_t name = job.items.names ? job.items.names[item] : (uint32_t)item;
        for (uint32_t place = 0; place < job.items.keys_each; place++, key++) {
            if (*key >= job.items.key_count)
                continue;
            const uint32_t at = cursors[*key >> job.low_bits]++;
            /* There are more streams of stores than a processor follows by itself. */
            const size_t ahead = SMC_MIN((size_t)at + STORES_AHEAD, job.total);
            SMC_PREFETCH(job.low_keys + ahead);
            SMC_PREFETCH(job.occurrences + ahead);
            job.low_keys[at] = (uint16_t)(*key & ((1U << job.low_bits) - 1));
            job.occurrences[at] = name << job.items.place_bits | place;
        }
    }
    return SUMAC_OK;
}

static sumac_status sort_bucket(void *data, const smc_range *range)
{
    grouping *const job = data;
    /* The last slice's cursors have come to rest at the ends of the buckets. */
    const uint32_t *const ends = job->cursors + (job->slice_count - 1) * job->bucket_count;
    const size_t bucket = range->begin >> job->low_bits;
    const uint32_t begin = bucket ? ends[bucket - 1] : 0, count = ends[bucket] - begin;
    const uint16_t *const low_keys = job->low_keys + begin;
    SMC_CHECK(SMC_RESERVE(range->error, job->copies[range->worker].words,
                          job->copies[range->worker].capacity, (size_t)count + 1));
    const uint32_t *const dealt =
        memcpy(job->copies[range->worker].words, job->occurrences + begin, count * sizeof *dealt);

    /* A key's cursor ends where the next key starts, so that is where it is kept. */
    uint32_t *const cursors = job->starts + range->begin + 1;
    memset(cursors, 0, (range->end - range->begin) * sizeof *cursors);
    for (size_t k = 0; k < count; k++)
        cursors[low_keys[k]]++;
    uint32_t total = begin;
    for (size_t key = 0; key < range->end - range->begin; key++) {
        const uint32_t length = cursors[key];
        cursors[key] = total;
        total += length;
    }
    for (size_t k = 0; k < count; k++)
        job->occurrences[cursors[low_keys[k]]++] = dealt[k];
    return SUMAC_OK;
}

sumac_status smc_group_by_key(const smc_keyed_items *items, uint32_t *starts, uint32_t *occurrences,
                              smc_error *error)
{
    sumac_status status = SUMAC_OK;
    grouping job = {.items = *items, .starts = starts};
    job.occurrences = occurrences;
    while (job.low_bits < MAX_LOW_BITS && items->key_count >> job.low_bits > USUAL_BUCKETS)
        job.low_bits++;
    job.bucket_count = smc_divide_up(items->key_count, (size_t)1 << job.low_bits);
    job.slice_items = SMC_MAX(smc_divide_up(items->item_count, MAX_SLICES),
                              smc_divide_up(MIN_SLICE_KEYS, SMC_MAX(items->keys_each, 1)));
    job.slice_count = SMC_MAX(smc_divide_up(items->item_count, job.slice_items), 1);
    starts[0] = 0;

    SMC_TRY(SMC_NEW(error, job.cursors, job.slice_count * job.bucket_count));
    SMC_TRY(smc_parallel_for(items->item_count, job.slice_items, count_slice, &job, error));
    job.total = counts_to_cursors(&job);
    SMC_TRY(SMC_NEW_PAGES(error, job.low_keys, job.total));
    SMC_TRY(smc_parallel_for(items->item_count, job.slice_items, deal_slice, &job, error));
    SMC_TRY(
        smc_parallel_for(items->key_count, (size_t)1 << job.low_bits, sort_bucket, &job, error));
done:
    for (size_t worker = 0; worker < SMC_MAX_WORKERS; worker++)
        free(job.copies[worker].words);
    free(job.cursors);
    free(job.low_keys);
    return status;
}
