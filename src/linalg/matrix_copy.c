/* Copies of a matrix on the host, in the caller's numbering. */
#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/host_values.h"
#include "linalg/node_rows.h"

#include <inttypes.h>

enum { NODES_A_RANGE = 2048 };

/* An array that is not wanted may have any count. */
static sumac_status check_count(const sumac_matrix *matrix, const char *function, const char *name,
                                bool is_wanted, int64_t count, int64_t needed)
{
    if (!is_wanted || count == needed)
        return SUMAC_OK;
    return SMC_FAIL(&matrix->pattern->context->error, SUMAC_ERROR_ARGUMENT,
                    "%s: %s is %" PRId64 ", but must be %" PRId64, function, name, count, needed);
}

static void fill_row_starts(const smc_pattern *pattern, int64_t *row_starts)
{
    const smc_numbering *const numbering = pattern->numbering;
    size_t row = 0;
    row_starts[0] = 0;
    for (uint32_t node = 0; node < numbering->node_count; node++) {
        const uint64_t *const start = &pattern->row_starts[numbering->to_device[node]];
        const int64_t length = (int64_t)(start[1] - start[0]) * numbering->components;
        for (uint32_t i = 0; i < numbering->components; i++, row++)
            row_starts[row + 1] = row_starts[row] + length;
    }
}

typedef struct csr_copy {
    const smc_pattern *pattern;
    smc_host_values source;
    const int64_t *row_starts;
    int64_t *columns;
    double *values;
} csr_copy;

static void copy_node(const csr_copy *copy, size_t file_node, const smc_node_rows *rows)
{
    const uint32_t components = copy->pattern->numbering->components;
    int64_t entry = copy->row_starts[file_node * components];
    for (uint32_t i = 0; i < components; i++)
        for (size_t k = 0; k < rows->length; k++) {
            const uint64_t place = smc_node_rows_place(rows, k, i);
            for (uint32_t j = 0; j < components; j++, entry++) {
                if (copy->columns)
                    copy->columns[entry] = (int64_t)(smc_node_rows_column(rows, k) + j);
                if (copy->values)
                    copy->values[entry] = smc_host_value(&copy->source, place + j);
            }
        }
}

static sumac_status copy_nodes(void *data, const smc_range *range)
{
    const csr_copy *const copy = data;
    for (size_t node = range->begin; node < range->end; node++) {
        const smc_node_rows rows =
            smc_node_rows_of(copy->pattern, copy->pattern->numbering->to_device[node]);
        copy_node(copy, node, &rows);
    }
    return SUMAC_OK;
}

sumac_status sumac_matrix_copy_csr(const sumac_matrix *matrix, int64_t *row_starts,
                                   int64_t start_count, int64_t *columns, double *values,
                                   int64_t entry_count)
{
    if (!matrix)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK(check_count(matrix, __func__, "start_count", row_starts, start_count,
                          sumac_matrix_row_count(matrix) + 1));
    SMC_CHECK(check_count(matrix, __func__, "entry_count", columns || values, entry_count,
                          sumac_matrix_entry_count(matrix)));
    sumac_status status = SUMAC_OK;
    const smc_pattern *const pattern = matrix->pattern;
    smc_error *const error = &pattern->context->error;
    int64_t *own_starts = NULL;
    csr_copy copy = {.pattern = pattern};
    if (!row_starts) {
        SMC_TRY(SMC_NEW(error, own_starts, smc_numbering_unknown_count(pattern->numbering) + 1));
        row_starts = own_starts;
    }
    fill_row_starts(pattern, row_starts);
    copy.row_starts = row_starts;
    copy.columns = columns;
    copy.values = values;
    if (values)
        SMC_TRY(smc_matrix_map(matrix, &copy.source));
    if (columns || values)
        SMC_TRY(smc_parallel_for(pattern->numbering->node_count, NODES_A_RANGE, copy_nodes, &copy,
                                 error));
done:
    smc_host_values_unmap(&copy.source);
    free(own_starts);
    return status;
}

static void copy_numbering(const smc_numbering *numbering, int64_t *unknowns, int64_t count)
{
    for (int64_t d = 0; unknowns && d < count; d++)
        unknowns[d] = (int64_t)smc_numbering_file_unknown(numbering, (uint64_t)d);
}

sumac_status sumac_matrix_copy_numbering(const sumac_matrix *matrix, int64_t *rows,
                                         int64_t row_count, int64_t *columns, int64_t column_count)
{
    if (!matrix)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK(check_count(matrix, __func__, "row_count", rows, row_count,
                          sumac_matrix_row_count(matrix)));
    SMC_CHECK(check_count(matrix, __func__, "column_count", columns, column_count,
                          sumac_matrix_column_count(matrix)));
    copy_numbering(matrix->pattern->numbering, rows, row_count);
    copy_numbering(matrix->pattern->column_numbering, columns, column_count);
    return SUMAC_OK;
}
