/* Products of a matrix, or its transpose, with vectors. */
#include "base/memory.h"
#include "linalg/matrix_host.h"
#include "linalg/matrix_kernels.h"

enum {
    /* The values in a work-group's rows, on average: few enough to stay in a CPU's cache for the
     * next vector, and enough to hide the cost of starting a group. */
    PLAIN_VALUES = 16384,
    LEAST_PLAIN_VALUES = 2048,
    CACHE_BYTES_A_VALUE = 32,
    PLAIN_GPU_GROUP_SIZE = 64,
};

typedef struct product {
    bool is_transposed;
    double alpha, beta;
    const sumac_vector *x, *y; /* NULL for a launch with no work */
} product;

/* The rows of blocks that one work-group takes. */
static uint64_t choose_share(const smc_pattern *pattern, smc_product_shape shape, uint64_t rows)
{
    const uint64_t row_values = smc_pattern_value_count(pattern) / SMC_MAX(rows, 1) + 1;
    const smc_device_traits *const traits = &pattern->context->device->traits;
    if (!traits->is_gpu) {
        const uint64_t most = SMC_MIN(PLAIN_VALUES, traits->unit_cache_bytes / CACHE_BYTES_A_VALUE);
        return smc_cpu_share(traits, rows * row_values, LEAST_PLAIN_VALUES, most) / row_values + 1;
    }
    if (shape.depth == 0)
        return PLAIN_VALUES / row_values + 1;
    /* A little under two tiles, so that few groups need another for a handful of blocks. */
    const uint64_t values = (uint64_t)shape.group_size * shape.depth * 15 / 8;
    return SMC_MAX(
        1, SMC_MIN(values / row_values, shape.group_size / smc_pattern_block_size(pattern)));
}

static void add_vector(smc_matrix_call *call, const sumac_vector *vector)
{
    smc_matrix_call_span(call, vector ? smc_vector_span(vector) : (smc_span){0});
    smc_matrix_call_count(call, vector ? smc_vector_stride(vector) : 0);
}

static sumac_status run(const sumac_matrix *matrix, const product *asked)
{
    smc_pattern *const pattern = matrix->pattern;
    const bool is_transposed = asked->is_transposed;
    SMC_CHECK(smc_pattern_upload(pattern));
    if (is_transposed)
        SMC_CHECK(smc_pattern_index_transpose(pattern));
    const smc_product_shape shape = smc_product_shape_of(pattern);
    const uint64_t rows = asked->y ? asked->y->space.size / smc_pattern_block_size(pattern) : 0;
    const uint64_t vectors = asked->y ? asked->y->columns : 1;
    const uint64_t share = choose_share(pattern, shape, rows);
    const uint64_t groups = smc_divide_up(rows, share) * vectors;
    if (groups > INT32_MAX)
        return SMC_FAIL(&pattern->context->error, SUMAC_ERROR_UNSUPPORTED,
                        "the product has too many rows and vectors for one launch");
    smc_matrix_call call =
        smc_matrix_call_begin(matrix, is_transposed ? SMC_MULTIPLY_TRANSPOSED : SMC_MULTIPLY);
    smc_matrix_call_buffer(&call, is_transposed ? &pattern->transposed_starts
                                                : &pattern->device_row_starts);
    smc_matrix_call_buffer(&call,
                           is_transposed ? &pattern->transposed_places : &pattern->device_columns);
    smc_matrix_call_buffer(&call, &pattern->device_row_starts);
    smc_matrix_call_span(&call, smc_matrix_span(matrix));
    add_vector(&call, asked->x);
    add_vector(&call, asked->y);
    smc_matrix_call_real(&call, asked->alpha);
    smc_matrix_call_real(&call, asked->beta);
    smc_matrix_call_count(&call, rows);
    smc_matrix_call_count(&call, vectors);
    smc_matrix_call_count(&call, share);
    const size_t plain_size = pattern->context->device->traits.is_gpu
                                  ? SMC_MIN(PLAIN_GPU_GROUP_SIZE, call.kernel->max_group_size)
                                  : 1;
    return smc_matrix_call_launch(&call, groups, shape.depth > 0 ? shape.group_size : plain_size);
}

sumac_status smc_product_prepare(const sumac_matrix *matrix, bool is_transposed)
{
    if (smc_matrix_is_on_host(matrix))
        return SUMAC_OK;
    return run(matrix, &(product){.is_transposed = is_transposed});
}

static sumac_status multiply(const sumac_matrix *matrix, const product *asked, const char *function)
{
    if (!matrix)
        return SUMAC_ERROR_ARGUMENT;
    const smc_vector_space range = smc_matrix_range(matrix), domain = smc_matrix_domain(matrix);
    SMC_CHECK(
        smc_vector_check_fit(asked->x, asked->is_transposed ? range : domain, 0, function, "x"));
    SMC_CHECK(smc_matrix_check_result(matrix, asked->y, asked->is_transposed ? domain : range,
                                      asked->x->columns, function, "y"));
    if (smc_vectors_overlap(asked->x, asked->y))
        return SMC_FAIL(&range.context->error, SUMAC_ERROR_ARGUMENT, "%s: x and y overlap",
                        function);
    if (smc_matrix_is_on_host(matrix))
        return smc_host_matrix_multiply(matrix, asked->is_transposed, asked->alpha, asked->x,
                                        asked->beta, asked->y);
    return run(matrix, asked);
}

sumac_status sumac_matrix_multiply(const sumac_matrix *matrix, double alpha, const sumac_vector *x,
                                   double beta, sumac_vector *y)
{
    return multiply(matrix, &(product){false, alpha, beta, x, y}, __func__);
}

sumac_status sumac_matrix_multiply_transposed(const sumac_matrix *matrix, double alpha,
                                              const sumac_vector *x, double beta, sumac_vector *y)
{
    return multiply(matrix, &(product){true, alpha, beta, x, y}, __func__);
}

sumac_status sumac_matrix_prepare_transposed(const sumac_matrix *matrix)
{
    if (!matrix)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK(smc_product_prepare(matrix, true));
    return smc_device_finish(matrix->pattern->context);
}
