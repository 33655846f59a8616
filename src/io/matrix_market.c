/* Matrix Market files. Seventeen digits give back every double exactly. */
#include "io/results.h"

#include "base/memory.h"
#include "io/chunked.h"
#include "linalg/host_values.h"
#include "linalg/node_rows.h"

#include <inttypes.h>

enum { LINES_A_CHUNK = 16384 };

typedef struct host_matrix {
    const smc_pattern *pattern;
    smc_host_values values;
} host_matrix;

static void format_node(const host_matrix *matrix, uint64_t file_node, const smc_node_rows *rows,
                        smc_chunk *chunk)
{
    const uint32_t components = matrix->pattern->numbering->components;
    for (uint32_t i = 0; i < components; i++)
        for (size_t k = 0; k < rows->length; k++) {
            const uint64_t place = smc_node_rows_place(rows, k, i);
            const uint64_t column = smc_node_rows_column(rows, k);
            for (uint32_t j = 0; j < components; j++)
                smc_chunk_add(chunk, "%" PRIu64 " %" PRIu64 " %.17g\n",
                              file_node * components + i + 1, column + j + 1,
                              smc_host_value(&matrix->values, place + j));
        }
}

static sumac_status format_nodes(const void *data, const smc_range *range, smc_chunk *chunk)
{
    const host_matrix *const matrix = data;
    for (size_t node = range->begin; node < range->end; node++) {
        const smc_node_rows rows =
            smc_node_rows_of(matrix->pattern, matrix->pattern->numbering->to_device[node]);
        format_node(matrix, node, &rows, chunk);
    }
    return SUMAC_OK;
}

sumac_status smc_write_market_matrix(smc_pending_file *file, const sumac_matrix *matrix,
                                     smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const uint64_t nodes = matrix->pattern->numbering->node_count;
    const uint64_t rows = smc_numbering_unknown_count(matrix->pattern->numbering);
    const uint64_t columns = smc_numbering_unknown_count(matrix->pattern->column_numbering);
    const uint64_t entries = smc_pattern_value_count(matrix->pattern);
    const size_t nodes_a_chunk = 1 + LINES_A_CHUNK * nodes / (entries + 1);
    host_matrix host = {.pattern = matrix->pattern};
    (void)fprintf(file->stream, "%%%%MatrixMarket matrix coordinate real general\n");
    (void)fprintf(file->stream, "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", rows, columns, entries);
    SMC_TRY(smc_matrix_map(matrix, &host.values));
    SMC_TRY(smc_write_chunked(file, nodes, nodes_a_chunk, format_nodes, &host, error));
done:
    smc_host_values_unmap(&host.values);
    return status;
}

static sumac_status format_values(const void *data, const smc_range *range, smc_chunk *chunk)
{
    const double *const values = data;
    for (size_t row = range->begin; row < range->end; row++)
        smc_chunk_add(chunk, "%.17g\n", values[row]);
    return SUMAC_OK;
}

sumac_status smc_write_market_vector(smc_pending_file *file, const sumac_vector *vector,
                                     smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const size_t rows = (size_t)sumac_vector_size(vector);
    const size_t columns = (size_t)sumac_vector_column_count(vector), count = rows * columns;
    double *values = NULL;
    (void)fprintf(file->stream, "%%%%MatrixMarket matrix array real general\n%zu %zu\n", rows,
                  columns);
    SMC_TRY(SMC_NEW(error, values, count));
    SMC_TRY(sumac_vector_read(vector, values, (int64_t)count));
    SMC_TRY(smc_write_chunked(file, count, LINES_A_CHUNK, format_values, values, error));
done:
    free(values);
    return status;
}
