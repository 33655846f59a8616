/* Functions of scalars, and conditions. */
#include "form/builtins.h"

static smc_expr unary(smc_graph *graph, smc_operation operation, smc_expr a)
{
    return smc_apply(graph, operation, a, SMC_ZERO, SMC_ZERO);
}

static smc_expr binary(smc_graph *graph, smc_operation operation, smc_expr a, smc_expr b)
{
    return smc_apply(graph, operation, a, b, SMC_ZERO);
}

sumac_status smc_lower_scalar(const smc_call *call, smc_tensor *result)
{
    smc_expr values[2] = {SMC_ZERO, SMC_ZERO};
    for (uint32_t i = 0; i < call->count; i++) {
        if (call->arguments[i].tensor.shape.rank > 0)
            return SMC_REFUSE_SHAPES(call, call->count == 1 ? "a scalar" : "two scalars");
        values[i] = call->arguments[i].tensor.entries[0];
    }
    const smc_builtin *const builtin = call->builtin;
    *result =
        smc_scalar(builtin->scalar ? builtin->scalar(call->graph, values[0], values[1])
                                   : binary(call->graph, builtin->operation, values[0], values[1]));
    return SUMAC_OK;
}

static sumac_status require_condition(const smc_call *call, const smc_operand *argument)
{
    if (argument->traits & SMC_IS_CONDITION)
        return SUMAC_OK;
    return SMC_REFUSE(argument->start, "'%s' needs a condition such as x < 1 here, not %s",
                      call->builtin->name, smc_name_shape(argument->tensor.shape).text);
}

sumac_status smc_lower_logic(const smc_call *call, smc_tensor *result)
{
    for (uint32_t i = 0; i < call->count; i++)
        SMC_CHECK(require_condition(call, &call->arguments[i]));
    return smc_lower_scalar(call, result);
}

sumac_status smc_lower_if(const smc_call *call, smc_tensor *result)
{
    SMC_CHECK(require_condition(call, &call->arguments[0]));
    const smc_tensor *const a = &call->arguments[1].tensor, *const b = &call->arguments[2].tensor;
    if (!smc_same_shape(a->shape, b->shape)) {
        smc_call branches = *call;
        branches.arguments++;
        return SMC_REFUSE_SHAPES(&branches, "branches of one shape");
    }
    result->shape = a->shape;
    for (uint32_t i = 0; i < smc_shape_size(a->shape); i++)
        result->entries[i] =
            smc_apply(call->graph, SMC_OP_SELECT, call->arguments[0].tensor.entries[0],
                      a->entries[i], b->entries[i]);
    return SUMAC_OK;
}

smc_expr smc_greater(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_apply(graph, SMC_OP_LESS, b, a, SMC_ZERO);
}

smc_expr smc_greater_equal(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_apply(graph, SMC_OP_LESS_EQUAL, b, a, SMC_ZERO);
}

smc_expr smc_not_equal(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_not(graph, binary(graph, SMC_OP_EQUAL, a, b), SMC_ZERO);
}

smc_expr smc_and(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_apply(graph, SMC_OP_SELECT, a, b, SMC_ZERO);
}

smc_expr smc_or(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_apply(graph, SMC_OP_SELECT, a, SMC_ONE, b);
}

smc_expr smc_not(smc_graph *graph, smc_expr a, smc_expr b)
{
    (void)b;
    return binary(graph, SMC_OP_EQUAL, a, SMC_ZERO);
}

smc_expr smc_sign(smc_graph *graph, smc_expr a, smc_expr b)
{
    (void)b;
    const smc_expr is_positive = smc_greater(graph, a, SMC_ZERO);
    return smc_subtract(graph, is_positive, binary(graph, SMC_OP_LESS, a, SMC_ZERO));
}

smc_expr smc_min(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_apply(graph, SMC_OP_SELECT, smc_greater(graph, a, b), b, a);
}

smc_expr smc_max(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_apply(graph, SMC_OP_SELECT, binary(graph, SMC_OP_LESS, a, b), b, a);
}

smc_expr smc_tan(smc_graph *graph, smc_expr a, smc_expr b)
{
    (void)b;
    const smc_expr sine = unary(graph, SMC_OP_SIN, a);
    return smc_divide(graph, sine, unary(graph, SMC_OP_COS, a));
}

/* sqrt(1 - a^2), with one rounding under the root, so that it stays accurate near a = 1. */
static smc_expr other_leg(smc_graph *graph, smc_expr a)
{
    return unary(graph, SMC_OP_SQRT, smc_fma(graph, smc_negate(graph, a), a, SMC_ONE));
}

smc_expr smc_asin(smc_graph *graph, smc_expr a, smc_expr b)
{
    (void)b;
    return binary(graph, SMC_OP_ATAN2, a, other_leg(graph, a));
}

smc_expr smc_acos(smc_graph *graph, smc_expr a, smc_expr b)
{
    (void)b;
    return binary(graph, SMC_OP_ATAN2, other_leg(graph, a), a);
}

smc_expr smc_atan(smc_graph *graph, smc_expr a, smc_expr b)
{
    (void)b;
    return binary(graph, SMC_OP_ATAN2, a, SMC_ONE);
}

/* The difference of two exponentials would cancel near 0. */
smc_expr smc_sinh(smc_graph *graph, smc_expr a, smc_expr b)
{
    const smc_expr tangent = unary(graph, SMC_OP_TANH, a);
    return smc_multiply(graph, tangent, smc_cosh(graph, a, b));
}

smc_expr smc_cosh(smc_graph *graph, smc_expr a, smc_expr b)
{
    (void)b;
    const smc_expr rising = unary(graph, SMC_OP_EXP, a);
    const smc_expr sum = smc_add(graph, rising, unary(graph, SMC_OP_EXP, smc_negate(graph, a)));
    return smc_multiply(graph, sum, smc_constant(graph, 0.5));
}
