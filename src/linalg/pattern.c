#include "linalg/matrix.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <inttypes.h>

enum { NODES_A_RANGE = 4096 };

static const char starts_label[] = "the matrix's row starts";
static const char columns_label[] = "the matrix's columns";

static sumac_status upload(smc_pattern *pattern, size_t rows, const uint64_t *row_starts,
                           const uint32_t *columns)
{
    SMC_CHECK(smc_buffer_create(pattern->context, starts_label, (rows + 1) * sizeof *row_starts,
                                row_starts, &pattern->device_row_starts));
    return smc_buffer_create(pattern->context, columns_label, row_starts[rows] * sizeof *columns,
                             columns, &pattern->device_columns);
}

typedef struct scalar_pattern {
    const smc_pattern *blocks;
    uint64_t *row_starts;
    uint32_t *columns;
} scalar_pattern;

static sumac_status expand_rows(void *data, const smc_range *range)
{
    const scalar_pattern *const scalar = data;
    const smc_pattern *const pattern = scalar->blocks;
    const uint32_t components = pattern->numbering->components;
    uint64_t entry = smc_pattern_values_before(pattern, range->begin);
    for (size_t node = range->begin; node < range->end; node++)
        for (uint32_t i = 0; i < components; i++) {
            for (uint64_t k = pattern->row_starts[node]; k < pattern->row_starts[node + 1]; k++)
                for (uint32_t j = 0; j < components; j++)
                    scalar->columns[entry++] = pattern->columns[k] * components + j;
            scalar->row_starts[node * components + i + 1] = entry;
        }
    return SUMAC_OK;
}

static sumac_status upload_by_unknown(smc_pattern *pattern)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &pattern->context->error;
    const uint64_t rows = smc_numbering_unknown_count(pattern->numbering);
    const uint64_t unknowns = SMC_MAX(rows, smc_numbering_unknown_count(pattern->column_numbering));
    const uint64_t entries = smc_pattern_value_count(pattern);
    scalar_pattern scalar = {.blocks = pattern};
    if (unknowns > UINT32_MAX)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "%" PRIu64 " unknowns are too many for the 32-bit columns of the csr "
                        "layout; the block layout numbers nodes instead",
                        unknowns);
    SMC_TRY(smc_buffer_check_room(pattern->context, columns_label, entries * sizeof(uint32_t)));
    SMC_TRY(SMC_NEW(error, scalar.row_starts, rows + 1));
    SMC_TRY(SMC_NEW(error, scalar.columns, entries));
    SMC_TRY(smc_parallel_for(pattern->numbering->node_count, NODES_A_RANGE, expand_rows, &scalar,
                             error));
    SMC_TRY(upload(pattern, rows, scalar.row_starts, scalar.columns));
done:
    free(scalar.row_starts);
    free(scalar.columns);
    return status;
}

sumac_status smc_pattern_create(sumac_context *context, smc_numbering *numbering,
                                smc_numbering *column_numbering, smc_layout layout,
                                uint64_t *row_starts, uint32_t *columns, smc_pattern **pattern)
{
    smc_pattern *made = NULL;
    *pattern = NULL;
    if (SMC_NEW(&context->error, made, 1) != SUMAC_OK) {
        free(row_starts);
        free(columns);
        return SUMAC_ERROR_MEMORY;
    }
    *made = (smc_pattern){.context = smc_context_retain(context),
                          .references = 1,
                          .numbering = smc_numbering_retain(numbering),
                          .column_numbering = smc_numbering_retain(column_numbering),
                          .layout = layout,
                          .row_starts = row_starts,
                          .columns = columns};
    const sumac_status status = layout == SMC_CSR && numbering->components > 1
                                    ? upload_by_unknown(made)
                                    : upload(made, numbering->node_count, row_starts, columns);
    if (status == SUMAC_OK)
        *pattern = made;
    else
        smc_pattern_release(made);
    return status;
}

smc_pattern *smc_pattern_retain(smc_pattern *pattern)
{
    pattern->references++;
    return pattern;
}

void smc_pattern_release(smc_pattern *pattern)
{
    if (!pattern || --pattern->references > 0)
        return;
    smc_buffer_release(&pattern->device_row_starts);
    smc_buffer_release(&pattern->device_columns);
    free(pattern->row_starts);
    free(pattern->columns);
    smc_numbering_release(pattern->numbering);
    smc_numbering_release(pattern->column_numbering);
    sumac_context_destroy(pattern->context);
    free(pattern);
}
