#include "sum/connectivity.h"

#include "base/memory.h"

#include <inttypes.h>

enum { MAX_BLOCK_SIZE = 8 };

static sumac_status check_extent(smc_error *error, const char *name, int64_t count,
                                 int32_t block_size)
{
    if (count < 0)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "sumac_connectivity_create: %s is negative (%" PRId64 ")", name, count);
    if (count > SMC_MAX_INDEXED / block_size)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "sumac_connectivity_create: %s is %" PRId64 " blocks of %" PRId32
                        ", but one device numbers at most %" PRId64 " unknowns",
                        name, count, block_size, SMC_MAX_INDEXED);
    return SUMAC_OK;
}

sumac_status sumac_connectivity_create(sumac_context *context, int64_t row_count,
                                       int64_t column_count, int32_t block_size,
                                       sumac_connectivity **connectivity)
{
    if (connectivity)
        *connectivity = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &context->error;
    SMC_CHECK_GIVEN(error, connectivity);
    if (block_size < 1 || block_size > MAX_BLOCK_SIZE)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: block_size must be from 1 to %d, not %" PRId32, __func__,
                        MAX_BLOCK_SIZE, block_size);
    SMC_CHECK(check_extent(error, "row_count", row_count, block_size));
    SMC_CHECK(check_extent(error, "column_count", column_count, block_size));
    SMC_CHECK(SMC_NEW(error, *connectivity, 1));
    **connectivity = (sumac_connectivity){.context = smc_context_retain(context),
                                          .row_count = (uint32_t)row_count,
                                          .column_count = (uint32_t)column_count,
                                          .block_size = (uint32_t)block_size};
    return SUMAC_OK;
}

void sumac_connectivity_destroy(sumac_connectivity *connectivity)
{
    if (!connectivity)
        return;
    for (size_t k = 0; k < connectivity->batch_count; k++) {
        free(connectivity->batches[k].rows);
        free(connectivity->batches[k].columns);
    }
    free(connectivity->batches);
    sumac_context_destroy(connectivity->context);
    free(connectivity);
}

static sumac_status check_convention(const sumac_connectivity *connectivity, const char *function,
                                     int64_t choice, const char *choices)
{
    if (!connectivity)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &connectivity->context->error;
    if (choice != 0 && choice != 1)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s takes %s, not %" PRId64, function, choices,
                        choice);
    if (connectivity->batch_count > 0)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s must come before the first batch",
                        function);
    return SUMAC_OK;
}

sumac_status sumac_connectivity_set_index_base(sumac_connectivity *connectivity, int32_t base)
{
    SMC_CHECK(check_convention(connectivity, __func__, base, "0 or 1"));
    connectivity->index_base = (uint32_t)base;
    return SUMAC_OK;
}

sumac_status sumac_connectivity_set_value_order(sumac_connectivity *connectivity, sumac_order order)
{
    SMC_CHECK(check_convention(connectivity, __func__, (int32_t)order,
                               "SUMAC_ROW_MAJOR or SUMAC_COLUMN_MAJOR"));
    connectivity->is_column_major = order == SUMAC_COLUMN_MAJOR;
    return SUMAC_OK;
}
