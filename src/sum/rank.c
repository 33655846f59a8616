/* The strategy `rank` (Hanzlikova and Rodrigues, 2013).
 *
 * The summation array is made of words as wide as a real. Each free value of the target is one
 * summation, stored as its length, a slot for each rank, and its index in the target; prescribed
 * values have none. A block's summations follow each other, and lines are aligned to 64 bytes.
 *
 * A contribution's place is the slot of its block's first free value, or 0 if there is none. For
 * blocks of several values it also holds the length, which steps to the next summation, and masks
 * of the free rows and columns. Blocks too large for the masks count all their values as free, and
 * leave the prescribed ones to the last pass. */
#include "base/memory.h"
#include "sum/lines.h"
#include "sum/ranks.h"
#include "sum/strategies.h"

#include <stdatomic.h>

enum {
    LINE_ALIGNMENT_BYTES = 64,
    HEADER_WORDS = 2,
    LENGTH_SHIFT = 36,
    ROWS_SHIFT = 56,
    COLUMNS_SHIFT = 60,
    MASK_BITS = COLUMNS_SHIFT - ROWS_SHIFT,
    GPU_LINE_LENGTH = 128,
    CPU_LINE_LENGTH = 8192,
};

static const char array_label[] = "the summation array";

typedef struct laying_out {
    const smc_pass_request *request;
    uint64_t *rows; /* each row's words, and later its offset */
    void *array;
    uint64_t *places;
    atomic_bool is_too_long, misses_entries;
} laying_out;

static bool has_masks(const smc_target *target)
{
    return target->block_rows <= MASK_BITS;
}

static uint64_t free_mask(const smc_target *target, uint32_t count, uint64_t prescribed)
{
    return has_masks(target) ? ((UINT64_C(1) << count) - 1) & ~prescribed : 0;
}

static void set_word(const laying_out *job, uint64_t at, uint64_t word)
{
    if (job->request->schedule->precision == SMC_SINGLE)
        ((uint32_t *)job->array)[at] = (uint32_t)word;
    else
        ((uint64_t *)job->array)[at] = word;
}

/* Lays out a block's summations from `at`, if the array is there yet, and gives their words. */
static uint64_t lay_out_block(const laying_out *job, uint32_t row, const smc_summation *sum,
                              uint64_t at)
{
    const smc_target *const target = job->request->target;
    const uint32_t column = smc_target_column(target, row, sum->entry);
    const uint32_t column_count = smc_target_block_columns(target);
    const uint64_t rows =
        free_mask(target, target->block_rows, smc_target_prescribed_rows(target, row));
    const uint64_t columns =
        free_mask(target, column_count, smc_target_prescribed_columns(target, column));
    uint64_t end = at;
    for (uint32_t i = 0; i < target->block_rows; i++)
        for (uint32_t j = 0; j < column_count; j++) {
            if (has_masks(target) && !(rows >> i & columns >> j & 1))
                continue;
            if (job->array) {
                set_word(job, end, sum->length);
                set_word(job, end + sum->length + 1,
                         smc_target_index(target, row, sum->entry, i, j));
            }
            end += sum->length + HEADER_WORDS;
        }
    if (!job->array || end == at)
        return end - at;

    uint64_t place = at + 1;
    if (smc_target_block_size(target) > 1)
        place |=
            (uint64_t)sum->length << LENGTH_SHIFT | rows << ROWS_SHIFT | columns << COLUMNS_SHIFT;
    for (uint32_t rank = 0; rank < sum->length; rank++)
        job->places[smc_contribution_index(target, job->request->incidence,
                                           sum->contributions[rank])] = place + rank;
    return end - at;
}

static void measure_row(void *data, const smc_row_ranks *ranks)
{
    laying_out *const job = data;
    const smc_target *const target = job->request->target;
    if (ranks->count < smc_target_row_length(target, ranks->row) &&
        !atomic_load(&job->misses_entries))
        atomic_store(&job->misses_entries, true);
    for (uint32_t k = 0; k < ranks->count; k++) {
        job->rows[ranks->row] += lay_out_block(job, ranks->row, &ranks->summations[k], 0);
        if (target->block_rows > 1 && ranks->summations[k].length >> (ROWS_SHIFT - LENGTH_SHIFT))
            atomic_store(&job->is_too_long, true);
    }
}

static void lay_out_row(void *data, const smc_row_ranks *ranks)
{
    const laying_out *const job = data;
    uint64_t at = job->rows[ranks->row];
    for (uint32_t k = 0; k < ranks->count; k++)
        at += lay_out_block(job, ranks->row, &ranks->summations[k], at);
}

static sumac_status check_sizes(const smc_draft *draft, laying_out *job, uint64_t word_count)
{
    const smc_target *const target = draft->request->target;
    const uint64_t value_count = smc_target_entry_count(target) * smc_target_block_size(target);
    SMC_CHECK(
        smc_buffer_check_room(draft->request->context, array_label, word_count * draft->real_size));
    if (word_count >> LENGTH_SHIFT || atomic_load(&job->is_too_long) ||
        (draft->real_size == sizeof(uint32_t) && value_count > UINT32_MAX))
        return SMC_FAIL(draft->error, SUMAC_ERROR_UNSUPPORTED,
                        "the problem is too large for the indices of the strategy 'rank'");
    return SUMAC_OK;
}

static sumac_status upload_array(smc_draft *draft, size_t *line_count)
{
    sumac_status status = SUMAC_OK;
    const smc_schedule *const schedule = draft->request->schedule;
    const smc_target *const target = draft->request->target;
    const smc_incidence *const incidence = draft->request->incidence;
    const size_t count = smc_contribution_count(target, incidence);
    const uint32_t usual_length = draft->is_for_gpu ? GPU_LINE_LENGTH : CPU_LINE_LENGTH;
    laying_out job = {.request = draft->request};
    smc_lines lines = {0};

    SMC_TRY(SMC_NEW(draft->error, job.rows, target->row_count));
    SMC_TRY(smc_for_each_row(target, incidence, measure_row, &job, draft->error));
    SMC_TRY(smc_lines_pack(schedule->packing,
                           schedule->line_length ? schedule->line_length : usual_length,
                           (uint32_t)(LINE_ALIGNMENT_BYTES / draft->real_size), job.rows,
                           target->row_count, &lines, draft->error));
    SMC_TRY(check_sizes(draft, &job, lines.word_count));
    SMC_TRY(SMC_NEW(draft->error, job.places, count));
    job.array = smc_allocate(draft->error, lines.word_count, draft->real_size);
    SMC_TRY(job.array ? SUMAC_OK : SUMAC_ERROR_MEMORY);
    SMC_TRY(smc_for_each_row(target, incidence, lay_out_row, &job, draft->error));

    SMC_TRY(smc_draft_upload(draft, SMC_PASS_SLOTS, array_label,
                             lines.word_count * draft->real_size, job.array));
    SMC_TRY(smc_draft_upload(draft, SMC_PASS_DIRECTORY, "the lines",
                             lines.count * sizeof *lines.lines, lines.lines));
    SMC_TRY(smc_draft_upload_indices(draft, SMC_PASS_PLACES, "the contributions' slots", "PLACE",
                                     job.places, count));
    *line_count = lines.count;
    draft->pass->needs_zeros = draft->request->overwrites && atomic_load(&job.misses_entries);
done:
    free(job.rows);
    free(job.array);
    free(job.places);
    free(lines.lines);
    return status;
}

sumac_status smc_plan_rank(smc_draft *draft)
{
    size_t line_count = 0;
    SMC_CHECK(upload_array(draft, &line_count));
    smc_draft_define(draft, "RANK_MASKS", has_masks(draft->request->target));
    smc_draft_define(draft, "RANK_LENGTH_SHIFT", LENGTH_SHIFT);
    smc_draft_define(draft, "RANK_ROWS_SHIFT", ROWS_SHIFT);
    smc_draft_define(draft, "RANK_COLUMNS_SHIFT", COLUMNS_SHIFT);
    SMC_CHECK(smc_plan_sweep(draft, "kernels/rank.cl"));

    static const smc_pass_buffer buffers[] = {SMC_PASS_SLOTS, SMC_PASS_DIRECTORY};
    return smc_draft_launch_plain(draft, "sum_lines", line_count, line_count, buffers,
                                  SMC_LENGTH(buffers));
}
