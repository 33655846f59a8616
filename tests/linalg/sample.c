#include "linalg/sample.h"

#include "base/memory.h"
#include "support/tap.h"

#include <math.h>

enum { REACH = 2 };

bool sample_has_entry(const sample *shape, uint64_t row, uint64_t column)
{
    const uint64_t a = row / shape->components, b = column / shape->components;
    return b < shape->nodes && (a == 0 || SMC_MAX(a, b) - SMC_MIN(a, b) <= REACH);
}

double sample_value(const sample *shape, uint64_t row, uint64_t column)
{
    const double value = shape->entry(row, column);
    return shape->precision == SMC_SINGLE ? (double)(float)value : value;
}

double sample_irregular(uint64_t row, uint64_t column)
{
    const uint64_t key = row * 7919 + column * 104729;
    return ldexp(((double)(key % 101) - 50) / 3, (int)(key % 41) - 20);
}

static void *allocate(sumac_context *context, size_t count, size_t size)
{
    void *const memory = smc_allocate(&context->error, count, size);
    if (!memory) {
        tap_require(SUMAC_ERROR_MEMORY, context);
        abort();
    }
    return memory;
}

static smc_numbering *create_numbering(sumac_context *context, const sample *shape)
{
    uint32_t *const to_file = allocate(context, shape->nodes, sizeof *to_file);
    for (uint64_t node = 0; node < shape->nodes; node++)
        to_file[node] = (uint32_t)(node * shape->stride % shape->nodes);
    smc_numbering *numbering = NULL;
    tap_require(
        smc_numbering_create(shape->nodes, shape->components, to_file, &numbering, &context->error),
        context);
    free(to_file);
    return numbering;
}

static smc_pattern *create_pattern(sumac_context *context, const sample *shape)
{
    smc_numbering *const numbering = create_numbering(context, shape);
    const size_t nodes = shape->nodes;
    uint64_t *const starts = allocate(context, nodes + 1, sizeof *starts);
    uint32_t *const columns = allocate(context, nodes * (2 * REACH + 2), sizeof *columns);
    for (size_t node = 0; node < nodes; node++) {
        const size_t a = numbering->to_file[node];
        const size_t end = a == 0 ? nodes : SMC_MIN(a + REACH + 1, nodes);
        starts[node + 1] = starts[node];
        for (size_t b = a > REACH ? a - REACH : 0; b < end; b++)
            columns[starts[node + 1]++] = numbering->to_device[b];
    }
    smc_pattern *pattern = NULL;
    tap_require(
        smc_pattern_create(context, numbering, numbering, shape->layout, starts, columns, &pattern),
        context);
    smc_numbering_release(numbering);
    return pattern;
}

static void store(void *values, size_t place, const sample *shape, uint64_t row, uint64_t column)
{
    if (shape->precision == SMC_SINGLE)
        ((float *)values)[place] = (float)shape->entry(row, column);
    else
        ((double *)values)[place] = shape->entry(row, column);
}

/* Takes over the reference to the pattern. */
static sumac_matrix *fill_pattern(smc_pattern *pattern, const sample *shape)
{
    sumac_context *const context = pattern->context;
    sumac_matrix *matrix = NULL;
    tap_require(smc_matrix_create(pattern, shape->precision, &matrix), context);
    void *const values = allocate(context, smc_matrix_span(matrix).bytes, 1);
    const uint32_t *const to_file = pattern->numbering->to_file;
    const size_t c = shape->components;
    for (size_t node = 0; node < shape->nodes; node++) {
        const size_t start = pattern->row_starts[node];
        const size_t length = pattern->row_starts[node + 1] - start;
        for (size_t k = 0; k < length; k++)
            for (size_t i = 0; i < c; i++)
                for (size_t j = 0; j < c; j++)
                    store(values,
                          shape->layout == SMC_CSR ? start * c * c + i * length * c + k * c + j
                                                   : (start + k) * c * c + i * c + j,
                          shape, to_file[node] * c + i,
                          pattern->column_numbering->to_file[pattern->columns[start + k]] * c + j);
    }
    tap_require(
        sumac_array_write(sumac_matrix_array(matrix), values, sumac_matrix_entry_count(matrix)),
        context);
    free(values);
    smc_pattern_release(pattern);
    return matrix;
}

sumac_matrix *sample_matrix(sumac_context *context, const sample *shape)
{
    return fill_pattern(create_pattern(context, shape), shape);
}

static bool has_block(const sample *shape, uint64_t row_node, uint64_t column_node)
{
    const uint64_t c = shape->components;
    for (uint64_t place = 0; place < c * c; place++)
        if (shape->entry(row_node * c + place / c, column_node * c + place % c) != 0)
            return true;
    return false;
}

sumac_matrix *sample_rectangle(sumac_context *context, const sample *shape, uint32_t column_nodes)
{
    sample across = *shape;
    across.nodes = column_nodes;
    smc_numbering *const rows = create_numbering(context, shape);
    smc_numbering *const columns = create_numbering(context, &across);
    uint64_t *const starts = allocate(context, (size_t)shape->nodes + 1, sizeof *starts);
    uint32_t *const blocks = allocate(context, (size_t)shape->nodes * column_nodes, sizeof *blocks);
    for (size_t node = 0; node < shape->nodes; node++) {
        starts[node + 1] = starts[node];
        for (size_t b = 0; b < column_nodes; b++)
            if (has_block(shape, rows->to_file[node], b))
                blocks[starts[node + 1]++] = columns->to_device[b];
    }
    smc_pattern *pattern = NULL;
    tap_require(smc_pattern_create(context, rows, columns, shape->layout, starts, blocks, &pattern),
                context);
    smc_numbering_release(rows);
    smc_numbering_release(columns);
    return fill_pattern(pattern, shape);
}

double sample_scattered(uint64_t row, uint64_t column)
{
    const bool is_left_out = row / 96 == 1 || column / 96 == 2;
    const bool is_listed = row == 0 || column == 1 || (row * 31 + column * 17) % 127 < 2;
    return is_listed && !is_left_out ? sample_irregular(row, column) : 0;
}

sumac_vector *sample_vector(sumac_context *context, const sample *shape)
{
    smc_numbering *const numbering = create_numbering(context, shape);
    sumac_vector *vector = NULL;
    tap_require(smc_vector_create(context, numbering, shape->precision, &vector), context);
    const smc_span span = smc_vector_span(vector);
    void *const values = allocate(context, span.bytes, 1);
    const size_t c = shape->components;
    for (size_t node = 0; node < shape->nodes; node++)
        for (size_t i = 0; i < c; i++)
            store(values, node * c + i, shape, numbering->to_file[node] * c + i, 0);
    tap_require(smc_buffer_write(span.buffer, span.offset, span.bytes, values), context);
    free(values);
    smc_numbering_release(numbering);
    return vector;
}
