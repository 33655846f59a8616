#include "form/tensor.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

smc_shape_name smc_name_shape(smc_tensor_shape shape)
{
    smc_shape_name name = {"a scalar"};
    if (shape.rank == 1)
        (void)snprintf(name.text, sizeof name.text, "a vector of %" PRIu32, shape.rows);
    if (shape.rank == 2)
        (void)snprintf(name.text, sizeof name.text, "a%s %" PRIu32 "-by-%" PRIu32 " matrix",
                       shape.rows == 8 ? "n" : "", shape.rows, shape.columns);
    return name;
}

smc_tensor smc_tensor_identity(uint32_t size)
{
    smc_tensor result = {.shape = smc_matrix_shape(size, size)};
    for (uint32_t i = 0; i < size; i++)
        result.entries[i * size + i] = SMC_ONE;
    return result;
}

smc_tensor smc_tensor_transpose(const smc_tensor *a)
{
    const uint32_t rows = a->shape.rows, columns = a->shape.columns;
    smc_tensor result = {.shape = {2, columns, rows}};
    for (uint32_t i = 0; i < rows; i++)
        for (uint32_t j = 0; j < columns; j++)
            result.entries[j * rows + i] = a->entries[i * columns + j];
    return result;
}

smc_tensor smc_tensor_resize(const smc_tensor *a, smc_tensor_shape shape)
{
    smc_tensor result = {.shape = shape};
    for (uint32_t i = 0; i < shape.rows && i < a->shape.rows; i++)
        for (uint32_t j = 0; j < shape.columns && j < a->shape.columns; j++)
            result.entries[i * shape.columns + j] = a->entries[i * a->shape.columns + j];
    return result;
}

smc_tensor smc_tensor_apply(smc_graph *graph, smc_operation operation, const smc_tensor *a,
                            const smc_tensor *b)
{
    smc_tensor result = {.shape = a->shape.rank > 0 ? a->shape : b->shape};
    for (uint32_t i = 0; i < smc_shape_size(result.shape); i++)
        result.entries[i] = smc_apply(graph, operation, a->entries[a->shape.rank > 0 ? i : 0],
                                      b->entries[b->shape.rank > 0 ? i : 0], SMC_ZERO);
    return result;
}

static smc_expr sum_of_products(smc_graph *graph, uint32_t count, const smc_expr *a,
                                const smc_expr *b, size_t b_stride)
{
    smc_expr sum = SMC_ZERO;
    for (size_t i = 0; i < count; i++)
        sum = smc_add(graph, sum, smc_multiply(graph, a[i], b[i * b_stride]));
    return sum;
}

smc_tensor smc_tensor_contract(smc_graph *graph, const smc_tensor *a, const smc_tensor *b)
{
    const uint32_t rows = a->shape.rank == 2 ? a->shape.rows : 1;
    const uint32_t shared = b->shape.rows, columns = b->shape.columns;
    const uint32_t rank = a->shape.rank + b->shape.rank - 2;
    smc_tensor result = {.shape = rank == 2 ? smc_matrix_shape(rows, columns)
                                            : (smc_tensor_shape){rank, rows * columns, 1}};
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            result.entries[i * columns + j] =
                sum_of_products(graph, shared, &a->entries[i * shared], &b->entries[j], columns);
    return result;
}

smc_expr smc_tensor_inner(smc_graph *graph, const smc_tensor *a, const smc_tensor *b)
{
    return sum_of_products(graph, smc_shape_size(a->shape), a->entries, b->entries, 1);
}

smc_expr smc_tensor_trace(smc_graph *graph, const smc_tensor *a)
{
    smc_expr sum = SMC_ZERO;
    for (uint32_t i = 0; i < a->shape.rows; i++)
        sum = smc_add(graph, sum, a->entries[i * a->shape.columns + i]);
    return sum;
}

static uint32_t count_bits(uint32_t set)
{
    uint32_t count = 0;
    for (; set; set &= set - 1)
        count++;
    return count;
}

/* Laplace's expansion, which needs no pivot and keeps structural zeros. For each set of k columns,
 * finds the minor of the first k rows other than `skipped`, which may be past the last. */
static void find_minors(smc_graph *graph, const smc_tensor *a, uint32_t skipped, smc_expr *minors)
{
    const uint32_t size = a->shape.rows;
    minors[0] = SMC_ONE;
    for (uint32_t set = 1; set < 1U << size; set++) {
        const uint32_t last = count_bits(set) - 1, row = last < skipped ? last : last + 1;
        bool subtracts = last % 2 == 1;
        minors[set] = SMC_ZERO;
        for (uint32_t column = 0; row < size && column < size; column++) {
            if (!(set >> column & 1U))
                continue;
            const smc_expr term =
                smc_multiply(graph, a->entries[row * size + column], minors[set ^ 1U << column]);
            minors[set] = subtracts ? smc_subtract(graph, minors[set], term)
                                    : smc_add(graph, minors[set], term);
            subtracts = !subtracts;
        }
    }
}

smc_expr smc_tensor_determinant(smc_graph *graph, const smc_tensor *a)
{
    smc_expr minors[1U << SMC_MAX_EXTENT] = {0};
    find_minors(graph, a, a->shape.rows, minors);
    return minors[(1U << a->shape.rows) - 1];
}

/* The transpose of the cofactors, times `factor`. */
static smc_tensor scaled_adjugate(smc_graph *graph, const smc_tensor *a, smc_expr factor)
{
    const uint32_t size = a->shape.rows, all = (1U << size) - 1;
    const smc_tensor transpose = smc_tensor_transpose(a);
    const bool is_symmetric =
        memcmp(a->entries, transpose.entries, smc_shape_size(a->shape) * sizeof *a->entries) == 0;
    smc_tensor result = {.shape = a->shape};
    smc_expr minors[1U << SMC_MAX_EXTENT] = {0};
    for (uint32_t row = 0; row < size; row++) {
        find_minors(graph, a, row, minors);
        for (uint32_t column = 0; column < size; column++) {
            smc_expr entry = smc_multiply(graph, minors[all ^ 1U << column], factor);
            if (is_symmetric && column < row)
                entry = result.entries[row * size + column];
            else if ((row + column) % 2 == 1)
                entry = smc_negate(graph, entry);
            result.entries[column * size + row] = entry;
        }
    }
    return result;
}

smc_tensor smc_tensor_cofactors(smc_graph *graph, const smc_tensor *a)
{
    const smc_tensor adjugate = scaled_adjugate(graph, a, SMC_ONE);
    return smc_tensor_transpose(&adjugate);
}

smc_tensor smc_tensor_inverse(smc_graph *graph, const smc_tensor *a)
{
    return scaled_adjugate(graph, a, smc_divide(graph, SMC_ONE, smc_tensor_determinant(graph, a)));
}
