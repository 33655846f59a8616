/* Arithmetic on vectors and matrices, with the checks of their shapes. */
#include "form/builtins.h"

static const smc_tensor *argument(const smc_call *call, uint32_t index)
{
    return &call->arguments[index].tensor;
}

/* A sign is a sum with one operand. */
sumac_status smc_lower_sum(const smc_call *call, smc_tensor *result)
{
    const smc_tensor *const b = argument(call, call->count - 1), zero = {.shape = b->shape};
    const smc_tensor *const a = call->count == 2 ? argument(call, 0) : &zero;
    if (!smc_same_shape(a->shape, b->shape))
        return SMC_REFUSE_SHAPES(call, "operands of one shape");
    *result = smc_tensor_apply(call->graph, call->builtin->operation, a, b);
    return SUMAC_OK;
}

static sumac_status contract(const smc_call *call, smc_tensor *result)
{
    const smc_tensor *const a = argument(call, 0), *const b = argument(call, 1);
    if ((a->shape.rank == 2 ? a->shape.columns : a->shape.rows) != b->shape.rows)
        return SMC_REFUSE_SHAPES(call, "sizes that agree");
    *result = smc_tensor_contract(call->graph, a, b);
    return SUMAC_OK;
}

sumac_status smc_lower_product(const smc_call *call, smc_tensor *result)
{
    const smc_tensor *const a = argument(call, 0), *const b = argument(call, 1);
    if (a->shape.rank == 1 && b->shape.rank == 1)
        return SMC_REFUSE(call->place, "'*' cannot multiply two vectors; use dot, outer or cross");
    if (a->shape.rank > 0 && b->shape.rank > 0)
        return contract(call, result);
    *result = smc_tensor_apply(call->graph, SMC_OP_MULTIPLY, a, b);
    return SUMAC_OK;
}

sumac_status smc_lower_quotient(const smc_call *call, smc_tensor *result)
{
    if (argument(call, 1)->shape.rank > 0)
        return SMC_REFUSE(call->place, "cannot divide by %s",
                          smc_name_shape(argument(call, 1)->shape).text);
    *result = smc_tensor_apply(call->graph, SMC_OP_DIVIDE, argument(call, 0), argument(call, 1));
    return SUMAC_OK;
}

sumac_status smc_lower_dot(const smc_call *call, smc_tensor *result)
{
    const bool is_scalar = argument(call, 0)->shape.rank == 0;
    if (is_scalar != (argument(call, 1)->shape.rank == 0))
        return SMC_REFUSE_SHAPES(call, "vectors or matrices");
    return is_scalar ? smc_lower_inner(call, result) : contract(call, result);
}

sumac_status smc_lower_inner(const smc_call *call, smc_tensor *result)
{
    if (!smc_same_shape(argument(call, 0)->shape, argument(call, 1)->shape))
        return SMC_REFUSE_SHAPES(call, "arguments of one shape");
    *result = smc_scalar(smc_tensor_inner(call->graph, argument(call, 0), argument(call, 1)));
    return SUMAC_OK;
}

sumac_status smc_lower_outer(const smc_call *call, smc_tensor *result)
{
    smc_tensor column = *argument(call, 0), row = *argument(call, 1);
    if (column.shape.rank != 1 || row.shape.rank != 1)
        return SMC_REFUSE_SHAPES(call, "two vectors");
    column.shape = smc_matrix_shape(column.shape.rows, 1);
    row.shape = smc_matrix_shape(1, row.shape.rows);
    *result = smc_tensor_contract(call->graph, &column, &row);
    return SUMAC_OK;
}

static smc_expr wedge(const smc_call *call, uint32_t i, uint32_t j)
{
    const smc_expr *const a = argument(call, 0)->entries, *const b = argument(call, 1)->entries;
    const smc_expr forward = smc_multiply(call->graph, a[i], b[j]);
    return smc_subtract(call->graph, forward, smc_multiply(call->graph, a[j], b[i]));
}

sumac_status smc_lower_cross(const smc_call *call, smc_tensor *result)
{
    const smc_tensor_shape shape = argument(call, 0)->shape;
    if (!smc_same_shape(shape, argument(call, 1)->shape) || shape.rank != 1 ||
        (shape.rows != 2 && shape.rows != 3))
        return SMC_REFUSE_SHAPES(call, "two vectors of 3, or two of 2");
    if (shape.rows == 2) {
        *result = smc_scalar(wedge(call, 0, 1));
        return SUMAC_OK;
    }
    result->shape = shape;
    for (uint32_t i = 0; i < 3; i++)
        result->entries[i] = wedge(call, (i + 1) % 3, (i + 2) % 3);
    return SUMAC_OK;
}

/* The selection gives the norm of zero the derivative 0, as abs has, in place of a NaN. */
sumac_status smc_lower_norm(const smc_call *call, smc_tensor *result)
{
    smc_graph *const graph = call->graph;
    const smc_tensor *const a = argument(call, 0);
    if (smc_shape_size(a->shape) == 1) {
        *result = smc_scalar(smc_apply(graph, SMC_OP_ABS, a->entries[0], SMC_ZERO, SMC_ZERO));
        return SUMAC_OK;
    }
    const smc_expr square = smc_tensor_inner(graph, a, a);
    const smc_expr root = smc_apply(graph, SMC_OP_SQRT, square, SMC_ZERO, SMC_ZERO);
    *result = smc_scalar(
        smc_apply(graph, SMC_OP_SELECT, smc_not(graph, square, SMC_ZERO), SMC_ZERO, root));
    return SUMAC_OK;
}

sumac_status smc_lower_transpose(const smc_call *call, smc_tensor *result)
{
    if (argument(call, 0)->shape.rank != 2)
        return SMC_REFUSE_SHAPES(call, "a matrix");
    *result = smc_tensor_transpose(argument(call, 0));
    return SUMAC_OK;
}

static sumac_status require_square(const smc_call *call)
{
    const smc_tensor_shape shape = argument(call, 0)->shape;
    if (shape.rank != 2 || shape.rows != shape.columns)
        return SMC_REFUSE_SHAPES(call, "a square matrix");
    return SUMAC_OK;
}

/* Half the sum, or the difference, of a matrix and its transpose. */
sumac_status smc_lower_symmetry(const smc_call *call, smc_tensor *result)
{
    SMC_CHECK(require_square(call));
    const smc_tensor transpose = smc_tensor_transpose(argument(call, 0));
    const smc_tensor twice =
        smc_tensor_apply(call->graph, call->builtin->operation, argument(call, 0), &transpose);
    const smc_tensor half = smc_scalar(smc_constant(call->graph, 0.5));
    *result = smc_tensor_apply(call->graph, SMC_OP_MULTIPLY, &half, &twice);
    return SUMAC_OK;
}

sumac_status smc_lower_dev(const smc_call *call, smc_tensor *result)
{
    SMC_CHECK(require_square(call));
    *result = *argument(call, 0);
    const uint32_t size = result->shape.rows;
    const smc_expr trace = smc_tensor_trace(call->graph, result);
    const smc_expr mean = smc_divide(call->graph, trace, smc_constant(call->graph, size));
    for (uint32_t i = 0; i < size * size; i += size + 1)
        result->entries[i] = smc_subtract(call->graph, result->entries[i], mean);
    return SUMAC_OK;
}

sumac_status smc_lower_tr(const smc_call *call, smc_tensor *result)
{
    SMC_CHECK(require_square(call));
    *result = smc_scalar(smc_tensor_trace(call->graph, argument(call, 0)));
    return SUMAC_OK;
}

sumac_status smc_lower_det(const smc_call *call, smc_tensor *result)
{
    SMC_CHECK(require_square(call));
    *result = smc_scalar(smc_tensor_determinant(call->graph, argument(call, 0)));
    return SUMAC_OK;
}

sumac_status smc_lower_inv(const smc_call *call, smc_tensor *result)
{
    SMC_CHECK(require_square(call));
    *result = smc_tensor_inverse(call->graph, argument(call, 0));
    return SUMAC_OK;
}

sumac_status smc_lower_cof(const smc_call *call, smc_tensor *result)
{
    SMC_CHECK(require_square(call));
    *result = smc_tensor_cofactors(call->graph, argument(call, 0));
    return SUMAC_OK;
}
