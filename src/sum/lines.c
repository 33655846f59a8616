#include "sum/lines.h"

#include "base/memory.h"
#include "sum/sort.h"

static size_t pack_by_cutoff(uint64_t length, const uint64_t *words, uint32_t parcel_count,
                             uint32_t *line_of_parcel)
{
    uint32_t count = 0;
    uint64_t filled = 0;
    for (uint32_t parcel = 0; parcel < parcel_count; parcel++) {
        if (words[parcel] == 0)
            continue;
        if (count == 0 || filled + words[parcel] > length) {
            count++;
            filled = 0;
        }
        filled += words[parcel];
        line_of_parcel[parcel] = count - 1;
    }
    return count;
}

typedef struct line_load {
    uint64_t words;
    uint32_t line;
} line_load;

/* Restores a heap with the shortest line on top, after that line has grown. */
static void sink(line_load *heap, size_t count)
{
    const line_load grown = heap[0];
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        if (child + 1 < count && heap[child + 1].words < heap[child].words)
            child++;
        if (heap[child].words >= grown.words)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = grown;
}

static sumac_status pack_by_lpt(uint64_t length, const uint64_t *words, uint32_t parcel_count,
                                uint32_t *line_of_parcel, size_t *count, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    smc_sorter parcels = {0};
    line_load *heap = NULL;
    uint64_t total = 0;
    SMC_TRY(smc_sorter_start(&parcels, parcel_count, error));
    for (uint32_t parcel = 0; parcel < parcel_count; parcel++) {
        if (words[parcel] > 0)
            smc_sorter_add(&parcels, ~(uint32_t)SMC_MIN(words[parcel], UINT32_MAX), parcel);
        total += words[parcel];
    }
    smc_sorter_sort(&parcels);

    *count = SMC_MIN(smc_divide_up(total, length), parcels.count);
    SMC_TRY(SMC_NEW(error, heap, *count));
    for (uint32_t line = 0; line < *count; line++)
        heap[line].line = line;
    for (size_t k = 0; k < parcels.count; k++) {
        const uint32_t parcel = smc_sorter_value(&parcels, k);
        line_of_parcel[parcel] = heap[0].line;
        heap[0].words += words[parcel];
        sink(heap, *count);
    }
done:
    smc_sorter_release(&parcels);
    free(heap);
    return status;
}

sumac_status smc_lines_pack(smc_packing packing, uint64_t length, uint32_t alignment,
                            uint64_t *parcels, uint32_t parcel_count, smc_lines *lines,
                            smc_error *error)
{
    sumac_status status = SUMAC_OK;
    uint32_t *line_of_parcel = NULL;
    *lines = (smc_lines){0};
    SMC_TRY(SMC_NEW(error, line_of_parcel, parcel_count));
    if (packing == SMC_PACK_BY_LPT)
        SMC_TRY(pack_by_lpt(length, parcels, parcel_count, line_of_parcel, &lines->count, error));
    else
        lines->count = pack_by_cutoff(length, parcels, parcel_count, line_of_parcel);

    /* A line's end first counts its words, and then moves from its beginning as parcels are placed.
     */
    SMC_TRY(SMC_NEW(error, lines->lines, lines->count));
    if (lines->count == 0)
        goto done;
    for (uint32_t parcel = 0; parcel < parcel_count; parcel++)
        lines->lines[line_of_parcel[parcel]].end += parcels[parcel];
    for (size_t k = 0; k < lines->count; k++) {
        const uint64_t words = lines->lines[k].end;
        lines->lines[k] = (smc_line){lines->word_count, lines->word_count};
        lines->word_count += smc_round_up(words, alignment);
    }
    for (uint32_t parcel = 0; parcel < parcel_count; parcel++) {
        smc_line *const line = &lines->lines[line_of_parcel[parcel]];
        const uint64_t offset = line->end;
        line->end += parcels[parcel];
        parcels[parcel] = offset;
    }
done:
    free(line_of_parcel);
    return status;
}
