/* The strategy `rank` (Hanzlikova and Rodrigues, 2013).
 *
 * The summation array is made of words as wide as a real. Each entry of the target, which is a
 * block, is one summation: its length, a slot for each rank, and its place in the target. A slot
 * holds the block's free values, row by row, and a block with none has no summation. The length
 * and the place take 64 bits each, and lines are aligned to 64 bytes.
 *
 * A contribution's place is its slot's first word, or 0 if it has none. Above that, and above a
 * length, are masks of the block's prescribed rows and columns. */
#include "base/memory.h"
#include "device/host_memory.h"
#include "sum/lines.h"
#include "sum/ranks.h"
#include "sum/strategies.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LINE_ALIGNMENT_BYTES = 64,
    ROWS_SHIFT = 48,
    COLUMNS_SHIFT = 56,
    GPU_LINE_LENGTH = 128,
    CPU_LINE_LENGTH = 8192,
};

static const char array_label[] = "the summation array";

typedef struct laying_out {
    const smc_pass_request *request;
    size_t word_size, number_words;
    /* The words of each row, or without grouping of each entry as stored; later their offsets. */
    uint64_t *parcels;
    char *array;
    uint64_t *places;
    atomic_bool misses_entries;
} laying_out;

typedef struct slot_shape {
    uint64_t masks;
    uint32_t words;
} slot_shape;

static uint32_t count_free(uint32_t count, uint64_t prescribed)
{
    for (; prescribed; prescribed &= prescribed - 1)
        count--;
    return count;
}

static slot_shape slot_shape_of(const smc_target *target, uint32_t row, uint32_t entry)
{
    if (!target->prescribed)
        return (slot_shape){.words = smc_target_block_size(target)};
    const uint64_t rows = smc_target_prescribed_rows(target, row);
    const uint64_t columns =
        smc_target_prescribed_columns(target, smc_target_column(target, row, entry));
    return (slot_shape){rows << ROWS_SHIFT | columns << COLUMNS_SHIFT,
                        count_free(target->block_rows, rows) *
                            count_free(smc_target_block_columns(target), columns)};
}

static uint64_t *parcel_of(const laying_out *job, uint32_t row, const smc_summation *sum)
{
    if (!job->request->schedule->is_ungrouped)
        return &job->parcels[row];
    return &job->parcels[smc_target_row_start(job->request->target, row) + sum->entry];
}

static void measure_row(void *data, const smc_row_ranks *ranks)
{
    laying_out *const job = data;
    const smc_target *const target = job->request->target;
    if (ranks->count < smc_target_row_length(target, ranks->row) &&
        !atomic_load(&job->misses_entries))
        atomic_store(&job->misses_entries, true);
    for (uint32_t k = 0; k < ranks->count; k++) {
        const smc_summation *const sum = &ranks->summations[k];
        const uint64_t words = slot_shape_of(target, ranks->row, sum->entry).words;
        if (words > 0)
            *parcel_of(job, ranks->row, sum) += sum->length * words + 2 * job->number_words;
    }
}

/* Gives the next word. A number's halves are in order of weight, whatever the host's byte order. */
static uint64_t put_number(const laying_out *job, uint64_t at, uint64_t number)
{
    const uint32_t halves[2] = {(uint32_t)number, (uint32_t)(number >> 32)};
    memcpy(job->array + at * job->word_size,
           job->number_words == 1 ? (const void *)&number : halves, sizeof number);
    return at + job->number_words;
}

static void lay_out_row(void *data, const smc_row_ranks *ranks)
{
    const laying_out *const job = data;
    const smc_target *const target = job->request->target;
    for (uint32_t k = 0; k < ranks->count; k++) {
        const smc_summation *const sum = &ranks->summations[k];
        const slot_shape slot = slot_shape_of(target, ranks->row, sum->entry);
        if (slot.words == 0)
            continue;
        uint64_t *const next = parcel_of(job, ranks->row, sum);
        uint64_t at = put_number(job, *next, slot.masks | sum->length);
        for (uint32_t rank = 0; rank < sum->length; rank++, at += slot.words)
            job->places[smc_contribution_index(target, job->request->incidence,
                                               sum->contributions[rank])] = slot.masks | at;
        *next = put_number(job, at, smc_target_place(target, ranks->row, sum->entry));
    }
}

static sumac_status pack_lines(const smc_draft *draft, laying_out *job, smc_lines *lines)
{
    const smc_schedule *const schedule = draft->request->schedule;
    const smc_target *const target = draft->request->target;
    const uint32_t usual_length = draft->is_for_gpu ? GPU_LINE_LENGTH : CPU_LINE_LENGTH;
    const uint64_t count =
        schedule->is_ungrouped ? smc_target_entry_count(target) : target->row_count;
    if (count > UINT32_MAX)
        return SMC_FAIL(draft->error, SUMAC_ERROR_UNSUPPORTED,
                        "the matrix has too many entries for the strategy 'rank' without grouping");
    SMC_CHECK(SMC_NEW(draft->error, job->parcels, count));
    SMC_CHECK(smc_for_each_row(target, draft->request->incidence, measure_row, job, draft->error));
    return smc_lines_pack(schedule->packing,
                          schedule->line_length ? schedule->line_length : usual_length,
                          (uint32_t)(LINE_ALIGNMENT_BYTES / job->word_size), job->parcels,
                          (uint32_t)count, lines, draft->error);
}

static sumac_status upload_array(smc_draft *draft, size_t *line_count)
{
    sumac_status status = SUMAC_OK;
    const smc_pass_request *const request = draft->request;
    const size_t count = smc_contribution_count(request->target, request->incidence);
    laying_out job = {.request = request,
                      .word_size = draft->real_size,
                      .number_words = sizeof(uint64_t) / draft->real_size};
    smc_lines lines = {0};

    SMC_TRY(pack_lines(draft, &job, &lines));
    SMC_TRY(smc_buffer_check_room(request->context, array_label, lines.word_count * job.word_size));
    SMC_TRY(SMC_NEW(draft->error, job.places, count));
    job.array = smc_host_memory_commit(draft->error, lines.word_count, job.word_size);
    SMC_TRY(job.array ? SUMAC_OK : SUMAC_ERROR_MEMORY);
    SMC_TRY(smc_for_each_row(request->target, request->incidence, lay_out_row, &job, draft->error));

    void *const pages = job.array;
    job.array = NULL;
    SMC_TRY(smc_buffer_create_from_pages(request->context, array_label,
                                         lines.word_count * job.word_size, pages,
                                         &draft->pass->buffers[SMC_PASS_SLOTS]));
    SMC_TRY(smc_draft_upload(draft, SMC_PASS_DIRECTORY, "the lines",
                             lines.count * sizeof *lines.lines, lines.lines));
    SMC_TRY(smc_draft_upload_indices(draft, SMC_PASS_PLACES, "the contributions' slots", "PLACE",
                                     job.places, count));
    *line_count = lines.count;
    draft->pass->needs_zeros = request->overwrites && atomic_load(&job.misses_entries);
done:
    free(job.parcels);
    free(job.array);
    free(job.places);
    free(lines.lines);
    return status;
}

sumac_status smc_plan_rank(smc_draft *draft)
{
    const size_t block_size = smc_target_block_size(draft->request->target);
    size_t line_count = 0;
    SMC_CHECK(upload_array(draft, &line_count));
    smc_draft_define(draft, "RANK_MASKS", block_size > 1 && draft->request->target->prescribed);
    smc_draft_define(draft, "RANK_ROWS_SHIFT", ROWS_SHIFT);
    smc_draft_define(draft, "RANK_COLUMNS_SHIFT", COLUMNS_SHIFT);
    SMC_CHECK(smc_plan_sweep(draft, "kernels/rank.cl"));

    static const smc_pass_buffer buffers[] = {SMC_PASS_SLOTS, SMC_PASS_DIRECTORY};
    return smc_draft_launch_plain(draft, "sum_lines", line_count,
                                  line_count * smc_sweep_block_shares(draft), buffers,
                                  SMC_LENGTH(buffers));
}
