/* The pass that finishes prescribed rows and columns. It touches only their blocks, so that the
 * summing kernels need know nothing of constraints. */
#include "base/memory.h"
#include "sum/draft.h"

enum { INCREMENTS_ARGUMENT = SMC_TARGET_ARGUMENTS + 1 };

/* As kernels/prescribe.cl reads it. */
typedef struct prescribed_block {
    uint64_t place;
    uint32_t mask, row;
} prescribed_block;

static sumac_status list_blocks(const smc_target *target, prescribed_block **blocks, size_t *count,
                                smc_error *error)
{
    size_t capacity = 0;
    for (uint32_t row = 0; row < target->row_count; row++) {
        const uint32_t length = smc_target_row_length(target, row);
        for (uint32_t k = 0; k < length; k++) {
            const uint32_t column = smc_target_column(target, row, k);
            const uint32_t mask = smc_target_prescribed_rows(target, row) |
                                  smc_target_prescribed_columns(target, column) << 8;
            if (mask == 0)
                continue;
            SMC_CHECK(SMC_RESERVE(error, *blocks, capacity, *count + 1));
            (*blocks)[(*count)++] = (prescribed_block){smc_target_place(target, row, k),
                                                       mask | (uint32_t)(row == column) << 16, row};
        }
    }
    return SUMAC_OK;
}

sumac_status smc_pass_create_prescribing(sumac_context *context, const smc_schedule *schedule,
                                         const smc_target *target, const smc_buffer *increments,
                                         smc_pass *pass)
{
    sumac_status status = SUMAC_OK;
    const smc_pass_request request = {.context = context, .schedule = schedule, .target = target};
    const smc_pass_buffer listed = SMC_PASS_PLACES;
    prescribed_block *blocks = NULL;
    size_t count = 0;
    smc_draft draft;
    smc_draft_begin(&request, pass, &draft);
    SMC_TRY(list_blocks(target, &blocks, &count, draft.error));
    SMC_TRY(smc_draft_upload(&draft, SMC_PASS_PLACES, "the constraints", count * sizeof *blocks,
                             blocks));
    smc_draft_define(&draft, "LANES", 1);
    smc_draft_include_common(&draft);
    smc_source_include(&draft.source, "kernels/prescribe.cl");
    SMC_TRY(smc_draft_launch_plain(&draft, "prescribe", count, count, &listed, 1));
    SMC_TRY(smc_kernel_set_buffer(&pass->launches[0].kernel, INCREMENTS_ARGUMENT, increments));
done:
    free(blocks);
    return smc_draft_end(&draft, status);
}
