#include "linalg/matrix_host.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "linalg/host_values.h"
#include "linalg/node_rows.h"
#include "linalg/vector.h"

enum { NODES_A_RANGE = 1024, VALUES_A_RANGE = 1 << 16 };

typedef struct operation {
    const smc_pattern *pattern;
    uint32_t size; /* of a block */
    smc_host_values values, other;
    smc_host_values by_row, by_column; /* copies of vectors; with no memory, all ones */
    double alpha, beta;
} operation;

static double rounded(const operation *job, double value)
{
    return smc_rounded(job->values.precision, value);
}

static double times(const operation *job, double a, double b)
{
    return rounded(job, a * b);
}

static double entry_or_one(const smc_host_values *vector, uint64_t place)
{
    return vector->memory ? smc_host_value(vector, place) : 1;
}

/* Stores alpha a + beta `to`, of which a zero beta reads nothing. */
static void update(const operation *job, const smc_host_values *to, uint64_t place, double a)
{
    const double term = times(job, job->alpha, a);
    smc_host_value_set(
        to, place, job->beta == 0 ? term : term + times(job, job->beta, smc_host_value(to, place)));
}

static sumac_status begin(const sumac_matrix *matrix, double alpha, double beta, operation *job)
{
    *job = (operation){.pattern = matrix->pattern, .size = matrix->pattern->numbering->components};
    SMC_CHECK(smc_matrix_map(matrix, &job->values));
    job->alpha = rounded(job, alpha);
    job->beta = rounded(job, beta);
    return SUMAC_OK;
}

static void end(operation *job)
{
    smc_host_values_unmap(&job->other);
    free(job->by_row.memory);
    free(job->by_column.memory);
}

/* Does nothing for NULL. */
static sumac_status read_column(const sumac_vector *vector, uint32_t column, smc_host_values *copy)
{
    if (!vector)
        return SUMAC_OK;
    const smc_span span = smc_vector_column(vector, column);
    copy->precision = vector->space.precision;
    if (!copy->memory)
        copy->memory = smc_allocate(&vector->space.context->error, span.bytes, 1);
    if (!copy->memory)
        return SUMAC_ERROR_MEMORY;
    return smc_buffer_read(span.buffer, span.offset, span.bytes, copy->memory);
}

static sumac_status write_column(const sumac_vector *vector, uint32_t column,
                                 const smc_host_values *copy)
{
    const smc_span span = smc_vector_column(vector, column);
    return smc_buffer_write(span.buffer, span.offset, span.bytes, copy->memory);
}

static sumac_status for_each_node(operation *job, smc_loop_body *body)
{
    return smc_parallel_for(job->pattern->numbering->node_count, NODES_A_RANGE, body, job,
                            &job->pattern->context->error);
}

/* The first column of a row's k-th block, in the device's numbering. */
static uint64_t column_of(const operation *job, const smc_node_rows *rows, size_t k)
{
    return (uint64_t)job->pattern->columns[rows->first_block + k] * job->size;
}

static sumac_status multiply_rows(void *data, const smc_range *range)
{
    const operation job = *(const operation *)data;
    for (size_t node = range->begin; node < range->end; node++) {
        const smc_node_rows rows = smc_node_rows_of(job.pattern, node);
        for (uint32_t i = 0; i < job.size; i++) {
            double sum = 0;
            for (size_t k = 0; k < rows.length; k++) {
                const uint64_t place = smc_node_rows_place(&rows, k, i);
                const uint64_t column = column_of(&job, &rows, k);
                for (uint32_t j = 0; j < job.size; j++)
                    sum = rounded(&job, sum + times(&job, smc_host_value(&job.values, place + j),
                                                    smc_host_value(&job.by_column, column + j)));
            }
            update(&job, &job.by_row, node * job.size + i, sum);
        }
    }
    return SUMAC_OK;
}

/* One thread takes the rows in the caller's order, which is that of each column's additions. */
static sumac_status multiply_columns(const operation *job)
{
    const smc_numbering *const numbering = job->pattern->numbering;
    const uint64_t count = smc_numbering_unknown_count(job->pattern->column_numbering);
    double *sums = NULL;
    SMC_CHECK(SMC_NEW(&job->pattern->context->error, sums, count));
    for (uint32_t file_node = 0; file_node < numbering->node_count; file_node++) {
        const uint64_t node = numbering->to_device[file_node];
        const smc_node_rows rows = smc_node_rows_of(job->pattern, node);
        for (uint32_t i = 0; i < job->size; i++) {
            const double x = smc_host_value(&job->by_row, node * job->size + i);
            for (size_t k = 0; k < rows.length; k++) {
                const uint64_t place = smc_node_rows_place(&rows, k, i);
                double *const own = sums + column_of(job, &rows, k);
                for (uint32_t j = 0; j < job->size; j++)
                    own[j] = rounded(
                        job, own[j] + times(job, smc_host_value(&job->values, place + j), x));
            }
        }
    }
    for (uint64_t column = 0; column < count; column++)
        update(job, &job->by_column, column, sums[column]);
    free(sums);
    return SUMAC_OK;
}

sumac_status smc_host_matrix_multiply(const sumac_matrix *matrix, bool is_transposed, double alpha,
                                      const sumac_vector *x, double beta, const sumac_vector *y)
{
    sumac_status status = SUMAC_OK;
    operation job;
    smc_host_values *const input = is_transposed ? &job.by_row : &job.by_column;
    smc_host_values *const result = is_transposed ? &job.by_column : &job.by_row;
    SMC_TRY(begin(matrix, alpha, beta, &job));
    for (uint32_t column = 0; column < y->columns; column++) {
        SMC_TRY(read_column(x, column, input));
        SMC_TRY(read_column(y, column, result));
        SMC_TRY(is_transposed ? multiply_columns(&job) : for_each_node(&job, multiply_rows));
        SMC_TRY(write_column(y, column, result));
    }
done:
    end(&job);
    return status;
}

static sumac_status combine_values(void *data, const smc_range *range)
{
    const operation job = *(const operation *)data;
    for (size_t place = range->begin; place < range->end; place++)
        if (job.other.memory)
            update(&job, &job.values, place, smc_host_value(&job.other, place));
        else
            smc_host_value_set(&job.values, place, job.beta * smc_host_value(&job.values, place));
    return SUMAC_OK;
}

sumac_status smc_host_matrix_combine(const sumac_matrix *a, double beta, double alpha,
                                     const sumac_matrix *b)
{
    sumac_status status = SUMAC_OK;
    operation job;
    SMC_TRY(begin(a, alpha, beta, &job));
    if (b)
        SMC_TRY(smc_matrix_map(b, &job.other));
    status = smc_parallel_for(smc_pattern_value_count(a->pattern), VALUES_A_RANGE, combine_values,
                              &job, &a->pattern->context->error);
done:
    end(&job);
    return status;
}

/* The row's length if it has no diagonal block. */
static size_t diagonal_block(const operation *job, const smc_node_rows *rows, size_t node)
{
    size_t k = 0;
    while (k < rows->length && job->pattern->columns[rows->first_block + k] != node)
        k++;
    return k;
}

static sumac_status get_diagonals(void *data, const smc_range *range)
{
    const operation *const job = data;
    for (size_t node = range->begin; node < range->end; node++) {
        const smc_node_rows rows = smc_node_rows_of(job->pattern, node);
        const size_t k = diagonal_block(job, &rows, node);
        for (uint32_t i = 0; i < job->size; i++)
            smc_host_value_set(
                &job->by_row, node * job->size + i,
                k < rows.length ? smc_host_value(&job->values, smc_node_rows_place(&rows, k, i) + i)
                                : 0);
    }
    return SUMAC_OK;
}

static sumac_status add_diagonals(void *data, const smc_range *range)
{
    const operation *const job = data;
    for (size_t node = range->begin; node < range->end; node++) {
        const smc_node_rows rows = smc_node_rows_of(job->pattern, node);
        const size_t k = diagonal_block(job, &rows, node);
        for (uint32_t i = 0; i < job->size; i++)
            update(job, &job->values, smc_node_rows_place(&rows, k, i) + i,
                   entry_or_one(&job->by_row, node * job->size + i));
    }
    return SUMAC_OK;
}

static sumac_status scale_rows(void *data, const smc_range *range)
{
    const operation job = *(const operation *)data;
    for (size_t node = range->begin; node < range->end; node++) {
        const smc_node_rows rows = smc_node_rows_of(job.pattern, node);
        for (uint32_t i = 0; i < job.size; i++) {
            const double left = entry_or_one(&job.by_row, node * job.size + i);
            for (size_t k = 0; k < rows.length; k++)
                for (uint32_t j = 0; j < job.size; j++) {
                    const uint64_t place = smc_node_rows_place(&rows, k, i) + j;
                    const double right =
                        entry_or_one(&job.by_column, column_of(&job, &rows, k) + j);
                    smc_host_value_set(&job.values, place,
                                       smc_host_value(&job.values, place) *
                                           times(&job, left, right));
                }
        }
    }
    return SUMAC_OK;
}

/* Only the diagonal is written back. */
static sumac_status run_by_row(const sumac_matrix *matrix, smc_loop_body *body, double alpha,
                               const sumac_vector *by_row, const sumac_vector *by_column)
{
    sumac_status status = SUMAC_OK;
    operation job;
    SMC_TRY(begin(matrix, alpha, 1, &job));
    SMC_TRY(read_column(by_row, 0, &job.by_row));
    SMC_TRY(read_column(by_column, 0, &job.by_column));
    SMC_TRY(for_each_node(&job, body));
    if (body == get_diagonals)
        status = write_column(by_row, 0, &job.by_row);
done:
    end(&job);
    return status;
}

sumac_status smc_host_matrix_get_diagonal(const sumac_matrix *matrix, const sumac_vector *diagonal)
{
    return run_by_row(matrix, get_diagonals, 0, diagonal, NULL);
}

sumac_status smc_host_matrix_add_diagonal(const sumac_matrix *matrix, double alpha,
                                          const sumac_vector *diagonal)
{
    return run_by_row(matrix, add_diagonals, alpha, diagonal, NULL);
}

sumac_status smc_host_matrix_scale_sides(const sumac_matrix *matrix, const sumac_vector *left,
                                         const sumac_vector *right)
{
    return run_by_row(matrix, scale_rows, 0, left, right);
}
