#include "solve/multigrid_blocks.h"

#include "base/parallel.h"
#include "device/host_memory.h"
#include "linalg/node_rows.h"

enum { VALUES_A_RANGE = 1 << 16, MOST_PARTS = 16, LEAST_PART_ROWS = 8192 };

const double *smc_blocks_diagonal(const smc_blocks *matrix, uint32_t row)
{
    for (uint64_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++)
        if (matrix->columns[k] == row)
            return smc_blocks_at(matrix, k);
    return NULL;
}

size_t smc_blocks_grain(const smc_blocks *matrix)
{
    const uint64_t values = smc_blocks_count(matrix) * matrix->height * matrix->width;
    return VALUES_A_RANGE / (values / SMC_MAX(matrix->row_count, 1) + 1) + 1;
}

void smc_blocks_sum_lengths(smc_blocks *matrix)
{
    for (size_t row = 0; row < matrix->row_count; row++)
        matrix->starts[row + 1] += matrix->starts[row];
}

sumac_status smc_blocks_allocate(smc_blocks *matrix, smc_error *error)
{
    const size_t count = smc_blocks_count(matrix);
    if (!matrix->columns)
        SMC_CHECK(SMC_NEW_PAGES(error, matrix->columns, count));
    if (!matrix->values)
        SMC_CHECK(SMC_NEW_PAGES(error, matrix->values, count * matrix->height * matrix->width));
    return SUMAC_OK;
}

void smc_blocks_empty(smc_blocks *matrix)
{
    free(matrix->columns);
    free(matrix->values);
    matrix->columns = NULL;
    matrix->values = NULL;
}

void smc_blocks_release(smc_blocks *matrix)
{
    smc_blocks_empty(matrix);
    free(matrix->starts);
    *matrix = (smc_blocks){0};
}

/* Each part takes a run of the file order, and has its own place in every row of the transpose. */
typedef struct transposition {
    const smc_blocks *matrix;
    const uint32_t *order;
    smc_transpose *transpose;
    size_t part_rows;
    uint32_t *places; /* by part and column, from the row's start */
} transposition;

static uint32_t *places_of(const transposition *job, const smc_range *range)
{
    return job->places + range->begin / job->part_rows * job->matrix->column_count;
}

static sumac_status count_part(void *data, const smc_range *range)
{
    const transposition *const job = data;
    const smc_blocks *const matrix = job->matrix;
    uint32_t *const counts = places_of(job, range);
    for (size_t n = range->begin; n < range->end; n++)
        for (uint64_t k = matrix->starts[job->order[n]]; k < matrix->starts[job->order[n] + 1]; k++)
            counts[matrix->columns[k]]++;
    return SUMAC_OK;
}

static sumac_status scatter_part(void *data, const smc_range *range)
{
    const transposition *const job = data;
    const smc_blocks *const matrix = job->matrix, *const transpose = &job->transpose->pattern;
    uint32_t *const places = places_of(job, range);
    for (size_t n = range->begin; n < range->end; n++) {
        const uint32_t row = job->order[n];
        for (uint64_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++) {
            const uint32_t column = matrix->columns[k];
            const uint64_t place = transpose->starts[column] + places[column]++;
            transpose->columns[place] = row;
            job->transpose->sources[place] = k;
        }
    }
    return SUMAC_OK;
}

sumac_status smc_blocks_transpose(const smc_blocks *matrix, const smc_numbering *rows,
                                  smc_transpose *transpose, smc_error *error)
{
    sumac_status status = SUMAC_OK;
    const size_t columns = matrix->column_count, parts = SMC_MIN(smc_worker_count(), MOST_PARTS);
    transposition job = {matrix, rows->to_device, transpose,
                         SMC_MAX(smc_divide_up(matrix->row_count, parts), LEAST_PART_ROWS), NULL};
    smc_blocks *const pattern = &transpose->pattern;
    *pattern = (smc_blocks){.row_count = matrix->column_count,
                            .column_count = matrix->row_count,
                            .height = matrix->width,
                            .width = matrix->height};
    SMC_TRY(SMC_NEW(error, job.places, parts * columns));
    SMC_TRY(SMC_NEW(error, pattern->starts, columns + 1));
    SMC_TRY(smc_parallel_for(matrix->row_count, job.part_rows, count_part, &job, error));
    for (size_t column = 0; column < columns; column++)
        for (size_t part = 0; part < parts; part++) {
            const uint32_t count = job.places[part * columns + column];
            job.places[part * columns + column] = (uint32_t)pattern->starts[column + 1];
            pattern->starts[column + 1] += count;
        }
    smc_blocks_sum_lengths(pattern);
    SMC_TRY(SMC_NEW_PAGES(error, pattern->columns, smc_blocks_count(pattern)));
    SMC_TRY(SMC_NEW_PAGES(error, transpose->sources, smc_blocks_count(pattern)));
    SMC_TRY(smc_parallel_for(matrix->row_count, job.part_rows, scatter_part, &job, error));
done:
    free(job.places);
    return status;
}

void smc_transpose_release(smc_transpose *transpose)
{
    smc_blocks_release(&transpose->pattern);
    free(transpose->sources);
    transpose->sources = NULL;
}

typedef struct conversion {
    const smc_pattern *pattern;
    smc_matrix_view *view;
} conversion;

static sumac_status convert_rows(void *data, const smc_range *range)
{
    const conversion *const job = data;
    const uint32_t side = job->view->blocks.height;
    double *to = job->view->copy + smc_pattern_values_before(job->pattern, range->begin);
    for (size_t node = range->begin; node < range->end; node++) {
        const smc_node_rows rows = smc_node_rows_of(job->pattern, node);
        for (size_t k = 0; k < rows.length; k++)
            for (uint32_t i = 0; i < side; i++)
                for (uint32_t j = 0; j < side; j++)
                    *to++ =
                        smc_host_value(&job->view->mapping, smc_node_rows_place(&rows, k, i) + j);
    }
    return SUMAC_OK;
}

sumac_status smc_matrix_view_open(const sumac_matrix *matrix, smc_matrix_view *view)
{
    const smc_pattern *const pattern = matrix->pattern;
    smc_error *const error = &pattern->context->error;
    const uint32_t nodes = pattern->numbering->node_count, side = pattern->numbering->components;
    *view = (smc_matrix_view){
        .blocks = {nodes, nodes, side, side, pattern->row_starts, pattern->columns, NULL}};
    const bool suits = matrix->precision == SMC_DOUBLE && smc_pattern_block_size(pattern) == side;
    if (suits && !smc_matrix_is_on_host(matrix) &&
        !pattern->context->device->traits.shares_host_memory) {
        /* A mapping would be new memory too, which the driver touches on one thread. */
        const smc_span span = smc_matrix_span(matrix);
        SMC_CHECK(SMC_NEW_PAGES(error, view->copy, smc_pattern_value_count(pattern)));
        view->blocks.values = view->copy;
        return smc_buffer_read(span.buffer, span.offset, span.bytes, view->copy);
    }
    SMC_CHECK(smc_matrix_map(matrix, &view->mapping));
    if (suits) {
        view->blocks.values = view->mapping.memory;
        return SUMAC_OK;
    }
    SMC_CHECK(SMC_NEW_PAGES(error, view->copy, smc_pattern_value_count(pattern)));
    view->blocks.values = view->copy;
    return smc_parallel_for(nodes, smc_blocks_grain(&view->blocks), convert_rows,
                            &(conversion){pattern, view}, error);
}

void smc_matrix_view_close(smc_matrix_view *view)
{
    smc_host_values_unmap(&view->mapping);
    free(view->copy);
    *view = (smc_matrix_view){0};
}
