/* Host copies of matrices and vectors, and the buffers that sumac_cl.h lends. */
#include <sumac_cl.h>

#include "base/memory.h"
#include "linalg/sample.h"
#include "support/tap.h"

enum { NODES = 150, MAX_ROWS = 3 * NODES, MAX_ENTRIES = 18 * MAX_ROWS };

static sumac_context *context;

static bool csr_is_right(const sample *shape, const sumac_matrix *matrix)
{
    static int64_t starts[MAX_ROWS + 1], columns[MAX_ENTRIES];
    static double values[MAX_ENTRIES];
    const int64_t start_count = sumac_matrix_row_count(matrix) + 1,
                  count = sumac_matrix_entry_count(matrix);
    /* Separate calls, since any of the arrays may be left out. */
    tap_require(sumac_matrix_copy_csr(matrix, starts, start_count, columns, NULL, count), context);
    tap_require(sumac_matrix_copy_csr(matrix, NULL, 0, NULL, values, count), context);
    const uint64_t rows = (uint64_t)NODES * shape->components;
    int64_t entry = 0;
    bool is_right = starts[0] == 0 && sumac_matrix_row_count(matrix) == (int64_t)rows;
    for (uint64_t row = 0; row < rows; row++) {
        for (uint64_t column = 0; column < rows; column++)
            if (sample_has_entry(shape, row, column)) {
                is_right &= columns[entry] == (int64_t)column &&
                            values[entry] == sample_value(shape, row, column);
                entry++;
            }
        is_right &= starts[row + 1] == entry;
    }
    return is_right && sumac_matrix_entry_count(matrix) == entry;
}

static void read_lent(cl_mem memory, size_t bytes, void *host)
{
    cl_command_queue queue = NULL;
    tap_require(sumac_context_opencl(context, NULL, NULL, &queue), context);
    const cl_int code = clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, host, 0, NULL, NULL);
    tap_require(code == CL_SUCCESS ? SUMAC_OK : SUMAC_ERROR_DEVICE, context);
}

static void read_lent_reals(cl_mem memory, sumac_precision precision, size_t count, double *values)
{
    static cl_float singles[MAX_ENTRIES];
    if (precision == SUMAC_PRECISION_DOUBLE) {
        read_lent(memory, count * sizeof *values, values);
        return;
    }
    read_lent(memory, count * sizeof *singles, singles);
    for (size_t v = 0; v < count; v++)
        values[v] = singles[v];
}

/* Follows the description in sumac_cl.h, and nothing else. */
static bool lent_matrix_is_right(const sample *shape, const sumac_matrix *matrix)
{
    static cl_ulong starts[MAX_ROWS + 1];
    static cl_uint columns[MAX_ENTRIES];
    static double values[MAX_ENTRIES];
    static int64_t to_file[MAX_ROWS];
    cl_mem lent[3] = {0};
    sumac_layout layout = SUMAC_LAYOUT_CSR;
    sumac_precision precision = SUMAC_PRECISION_DOUBLE;
    int32_t block_size = 1;
    tap_require(sumac_matrix_format(matrix, &layout, &block_size, &precision), context);
    tap_require(sumac_matrix_buffers(matrix, &lent[0], &lent[1], &lent[2], NULL), context);
    tap_require(
        sumac_matrix_copy_numbering(matrix, to_file, sumac_matrix_row_count(matrix), NULL, 0),
        context);
    const size_t b = (size_t)block_size, n = (size_t)sumac_matrix_row_count(matrix) / b;
    const size_t entries = (size_t)sumac_matrix_entry_count(matrix);
    read_lent(lent[0], (n + 1) * sizeof *starts, starts);
    read_lent(lent[1], entries / (b * b) * sizeof *columns, columns);
    read_lent_reals(lent[2], precision, entries, values);

    bool is_right =
        starts[0] == 0 && starts[n] * b * b == entries &&
        (shape->layout == SMC_CSR ? layout == SUMAC_LAYOUT_CSR && b == 1
                                  : layout == SUMAC_LAYOUT_BLOCK_CSR && b == shape->components);
    for (size_t r = 0; r < n; r++)
        for (size_t k = starts[r]; k < starts[r + 1]; k++)
            for (size_t place = 0; place < b * b; place++) {
                const uint64_t row = (uint64_t)to_file[r * b + place / b];
                const uint64_t column = (uint64_t)to_file[columns[k] * b + place % b];
                is_right &=
                    (k == starts[r] || to_file[columns[k - 1] * b] < to_file[columns[k] * b]) &&
                    sample_has_entry(shape, row, column) &&
                    values[k * b * b + place] == sample_value(shape, row, column);
            }
    return is_right;
}

static bool vector_is_right(const sample *shape, const sumac_vector *vector)
{
    static double copied[MAX_ROWS], on_device[MAX_ROWS];
    static int64_t to_file[MAX_ROWS];
    const size_t size = (size_t)NODES * shape->components;
    cl_mem lent = NULL;
    const sumac_precision precision = sumac_vector_precision(vector);
    tap_require(sumac_vector_read(vector, copied, (int64_t)size), context);
    tap_require(sumac_vector_buffer(vector, &lent, NULL, NULL), context);
    tap_require(sumac_vector_copy_numbering(vector, to_file, (int64_t)size), context);
    read_lent_reals(lent, precision, size, on_device);
    bool is_right = sumac_vector_size(vector) == (int64_t)size;
    for (size_t row = 0; row < size; row++)
        is_right &= copied[row] == sample_value(shape, row, 0) &&
                    on_device[row] == sample_value(shape, (uint64_t)to_file[row], 0);
    return is_right;
}

static void test_storage(uint32_t components, smc_layout layout, smc_precision precision)
{
    const sample shape = {NODES, components, 37, layout, precision, sample_irregular};
    sumac_matrix *const matrix = sample_matrix(context, &shape);
    sumac_vector *const vector = sample_vector(context, &shape);
    const char *const layout_name = layout == SMC_CSR ? "csr" : "block";
    const char *const precision_name = precision == SMC_SINGLE ? "single" : "double";
    tap_ok(csr_is_right(&shape, matrix), "%u components, %s, %s: the host copy", components,
           layout_name, precision_name);
    tap_ok(lent_matrix_is_right(&shape, matrix), "%u components, %s, %s: the lent buffers",
           components, layout_name, precision_name);
    tap_ok(vector_is_right(&shape, vector), "%u components, %s, %s: the vector", components,
           layout_name, precision_name);
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
}

static void test_lent_context(void)
{
    cl_context lent = NULL, of_queue = NULL;
    cl_device_id device = NULL, device_of_queue = NULL;
    cl_command_queue queue = NULL;
    tap_require(sumac_context_opencl(context, &lent, &device, &queue), context);
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &of_queue, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device_of_queue, NULL);
    tap_ok(lent && lent == of_queue && device == device_of_queue,
           "asking for the OpenCL objects opens a device, and they belong together");
}

static void test_too_many_columns(void)
{
    const uint32_t to_file[] = {0, 1};
    smc_numbering *numbering = NULL;
    smc_pattern *pattern = NULL;
    tap_require(smc_numbering_create(2, UINT32_C(1) << 31, to_file, &numbering, &context->error),
                context);
    const sumac_status status =
        smc_pattern_create(context, numbering, numbering, SMC_CSR, calloc(3, sizeof(uint64_t)),
                           calloc(1, sizeof(uint32_t)), &pattern);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, sumac_context_message(context),
              "4294967296 unknowns", "columns past 32 bits are refused");
    smc_numbering_release(numbering);
}

static void test_failures(void)
{
    const sample shape = {NODES, 3, 1, SMC_CSR, SMC_DOUBLE, sample_irregular};
    sumac_matrix *const matrix = sample_matrix(context, &shape), *second = matrix;
    sumac_vector *const vector = sample_vector(context, &shape);
    tap_require(sumac_context_set_memory_limit(context, (int64_t)context->held_bytes + 1), context);
    const sumac_status status = smc_matrix_create(matrix->pattern, SMC_DOUBLE, &second);
    tap_fails(status, SUMAC_ERROR_MEMORY, sumac_context_message(context), "the matrix's values",
              "a matrix past the memory limit is refused");
    tap_ok(!second && csr_is_right(&shape, matrix), "and the pattern that it shared lives on");

    const sumac_status misuses[] = {
        sumac_matrix_copy_csr(NULL, NULL, 0, NULL, NULL, 0),
        sumac_matrix_invariants(NULL, NULL, NULL, NULL),
        sumac_matrix_format(NULL, NULL, NULL, NULL),
        sumac_matrix_buffers(NULL, NULL, NULL, NULL, NULL),
        sumac_matrix_copy_numbering(NULL, NULL, 0, NULL, 0),
        sumac_vector_read(NULL, NULL, 0),
        sumac_vector_read(vector, NULL, sumac_vector_size(vector)),
        sumac_vector_checksum(NULL, NULL),
        sumac_vector_checksum(vector, NULL),
        sumac_vector_buffer(NULL, NULL, NULL, NULL),
        sumac_vector_copy_numbering(NULL, NULL, 0),
        sumac_context_opencl(NULL, NULL, NULL, NULL),
    };
    size_t refused = 0;
    for (size_t m = 0; m < SMC_LENGTH(misuses); m++)
        refused += misuses[m] == SUMAC_ERROR_ARGUMENT;
    tap_ok(refused == SMC_LENGTH(misuses), "null arguments are refused");
    sumac_matrix_destroy(matrix);
    sumac_vector_destroy(vector);
    tap_ok(context->held_bytes == 0 && context->references == 1, "everything was released");
}

int main(void)
{
    tap_require(sumac_context_create(&context), NULL);
    test_lent_context();
    for (uint32_t components = 1; components <= 3; components += 2) {
        test_storage(components, SMC_BLOCK_CSR, SMC_DOUBLE);
        test_storage(components, SMC_CSR, SMC_DOUBLE);
    }
    test_storage(2, SMC_BLOCK_CSR, SMC_SINGLE);
    test_storage(2, SMC_CSR, SMC_SINGLE);
    test_too_many_columns();
    test_failures();
    sumac_context_destroy(context);
    return tap_done();
}
