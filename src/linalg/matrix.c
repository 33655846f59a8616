#include "linalg/matrix.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/host_values.h"
#include "linalg/node_rows.h"

enum { NODES_A_RANGE = 2048 };

sumac_status smc_matrix_create(smc_pattern *pattern, smc_precision precision, sumac_matrix **matrix)
{
    sumac_status status = SUMAC_OK;
    sumac_matrix *made = NULL;
    *matrix = NULL;
    SMC_TRY(SMC_NEW(&pattern->context->error, made, 1));
    *made = (sumac_matrix){.pattern = smc_pattern_retain(pattern), .precision = precision};
    SMC_TRY(smc_buffer_create_reals(pattern->context, "the matrix's values", precision,
                                    smc_pattern_value_count(pattern), NULL, &made->values));
    *matrix = made;
    made = NULL;
done:
    sumac_matrix_destroy(made);
    return status;
}

void sumac_matrix_destroy(sumac_matrix *matrix)
{
    if (!matrix)
        return;
    smc_buffer_release(&matrix->values);
    smc_pattern_release(matrix->pattern);
    free(matrix);
}

int64_t sumac_matrix_row_count(const sumac_matrix *matrix)
{
    return matrix ? (int64_t)smc_numbering_unknown_count(matrix->pattern->numbering) : 0;
}

int64_t sumac_matrix_entry_count(const sumac_matrix *matrix)
{
    return matrix ? (int64_t)smc_pattern_value_count(matrix->pattern) : 0;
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
                    copy->columns[entry] = (int64_t)rows->blocks[k].file_node * components + j;
                if (copy->values)
                    copy->values[entry] = smc_host_value(&copy->source, place + j);
            }
        }
}

static sumac_status copy_nodes(void *data, const smc_range *range)
{
    sumac_status status = SUMAC_OK;
    const csr_copy *const copy = data;
    smc_node_rows rows = {0};
    for (size_t node = range->begin; node < range->end; node++) {
        SMC_TRY(smc_node_rows_select(&rows, copy->pattern,
                                     copy->pattern->numbering->to_device[node], range->error));
        copy_node(copy, node, &rows);
    }
done:
    smc_node_rows_release(&rows);
    return status;
}

sumac_status sumac_matrix_copy_csr(const sumac_matrix *matrix, int64_t *row_starts,
                                   int64_t *columns, double *values)
{
    if (!matrix)
        return SUMAC_ERROR_ARGUMENT;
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
        SMC_TRY(smc_host_values_map(&matrix->values, matrix->precision, &copy.source));
    if (columns || values)
        SMC_TRY(smc_parallel_for(pattern->numbering->node_count, NODES_A_RANGE, copy_nodes, &copy,
                                 error));
done:
    smc_host_values_unmap(&copy.source);
    free(own_starts);
    return status;
}
