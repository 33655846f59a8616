/* Builds operations in their simplest form. But for integer powers, a rule changes a result only in
 * the sign of a zero, at overflow or underflow, or where it drops an infinity or a NaN. */
#include "form/arithmetic.h"

#include <math.h>

enum { MAX_EXPANDED_POWER = 64 };

static double value_of(const smc_graph *graph, smc_expr expr)
{
    return graph->nodes[expr].value;
}

static bool is_negation(const smc_graph *graph, smc_expr expr)
{
    return graph->nodes[expr].operation == SMC_OP_NEGATE;
}

static smc_expr negated_in(const smc_graph *graph, smc_expr negation)
{
    return graph->nodes[negation].operands[0];
}

/* Of either sign, and far enough from the ends of the range for scaling by it to be exact. */
static bool is_power_of_two(double value)
{
    int exponent = 0;
    return fabs(frexp(value, &exponent)) == 0.5 && exponent > -64 && exponent < 64;
}

/* An expression as a constant times the rest. */
typedef struct scaled {
    double factor;
    smc_expr rest;
} scaled;

static scaled split(const smc_graph *graph, smc_expr expr)
{
    const smc_node *const node = &graph->nodes[expr];
    if (node->operation == SMC_OP_CONSTANT)
        return (scaled){node->value, SMC_ONE};
    if (node->operation == SMC_OP_NEGATE)
        return (scaled){-1, node->operands[0]};
    if (node->operation == SMC_OP_MULTIPLY)
        for (uint32_t i = 0; i < 2; i++)
            if (smc_is_constant(graph, node->operands[i]))
                return (scaled){value_of(graph, node->operands[i]), node->operands[1 - i]};
    return (scaled){1, expr};
}

static smc_expr scale(smc_graph *graph, double factor, smc_expr expr)
{
    const scaled inner = split(graph, expr);
    if (inner.rest == SMC_ONE || is_power_of_two(factor) || is_power_of_two(inner.factor)) {
        factor *= inner.factor;
        expr = inner.rest;
    }
    if (expr == SMC_ONE || factor == 0)
        return smc_constant(graph, factor);
    if (factor == 1)
        return expr;
    if (factor == -1)
        return smc_graph_intern(graph, SMC_OP_NEGATE, expr, SMC_ZERO, SMC_ZERO);
    return smc_graph_intern(graph, SMC_OP_MULTIPLY, smc_constant(graph, factor), expr, SMC_ZERO);
}

static smc_expr product(smc_graph *graph, smc_expr a, smc_expr b)
{
    if (smc_is_constant(graph, a))
        return scale(graph, value_of(graph, a), b);
    if (smc_is_constant(graph, b))
        return scale(graph, value_of(graph, b), a);
    /* Signs move outward, and so do powers of two that meet, as in (2 mu) (strain / 2). A lone one
     * stays, since 2 mu may be computed less often than the product. */
    const scaled left = split(graph, a), right = split(graph, b);
    const bool meet = is_power_of_two(left.factor) && fabs(left.factor) != 1 &&
                      is_power_of_two(right.factor) && fabs(right.factor) != 1;
    double factor = 1;
    if (meet || left.factor == -1) {
        factor *= left.factor;
        a = left.rest;
    }
    if (meet || right.factor == -1) {
        factor *= right.factor;
        b = right.rest;
    }
    return scale(graph, factor, smc_graph_intern(graph, SMC_OP_MULTIPLY, a, b, SMC_ZERO));
}

/* a + b, or a - b. */
static smc_expr sum(smc_graph *graph, smc_expr a, smc_expr b, bool subtracts)
{
    if (b == SMC_ZERO)
        return a;
    if (a == SMC_ZERO)
        return subtracts ? scale(graph, -1, b) : b;
    if (is_negation(graph, b)) {
        b = negated_in(graph, b);
        subtracts = !subtracts;
    }
    if (is_negation(graph, a) && !subtracts) {
        const smc_expr subtrahend = negated_in(graph, a);
        a = b;
        b = subtrahend;
        subtracts = true;
    }
    if (a == b)
        return subtracts ? SMC_ZERO : scale(graph, 2, a);
    return smc_graph_intern(graph, subtracts ? SMC_OP_SUBTRACT : SMC_OP_ADD, a, b, SMC_ZERO);
}

static smc_expr quotient(smc_graph *graph, smc_expr a, smc_expr b)
{
    if (a == SMC_ZERO)
        return SMC_ZERO;
    if (smc_is_constant(graph, b) && is_power_of_two(value_of(graph, b)))
        return scale(graph, 1 / value_of(graph, b), a);
    return smc_graph_intern(graph, SMC_OP_DIVIDE, a, b, SMC_ZERO);
}

static bool is_unit(const smc_graph *graph, smc_expr expr)
{
    return smc_is_constant(graph, expr) && fabs(value_of(graph, expr)) == 1;
}

static smc_expr fused(smc_graph *graph, smc_expr a, smc_expr b, smc_expr c)
{
    if (c == SMC_ZERO)
        return product(graph, a, b);
    if (is_unit(graph, a))
        return sum(graph, c, b, a != SMC_ONE);
    if (is_unit(graph, b))
        return sum(graph, c, a, b != SMC_ONE);
    return smc_graph_intern(graph, SMC_OP_FMA, a, b, c);
}

static smc_expr power(smc_graph *graph, smc_expr base, smc_expr exponent)
{
    const double n = smc_is_constant(graph, exponent) ? value_of(graph, exponent) : NAN;
    if (n == 0.5)
        return smc_graph_intern(graph, SMC_OP_SQRT, base, SMC_ZERO, SMC_ZERO);
    if (n != floor(n) || fabs(n) > MAX_EXPANDED_POWER)
        return smc_graph_intern(graph, SMC_OP_POW, base, exponent, SMC_ZERO);
    smc_expr result = SMC_ONE;
    for (uint32_t bit = MAX_EXPANDED_POWER; bit > 0; bit /= 2) {
        result = product(graph, result, result);
        if ((uint32_t)fabs(n) & bit)
            result = product(graph, result, base);
    }
    return n < 0 ? quotient(graph, SMC_ONE, result) : result;
}

smc_expr smc_apply(smc_graph *graph, smc_operation operation, smc_expr a, smc_expr b, smc_expr c)
{
    graph->work++;
    const bool multiplies = operation == SMC_OP_MULTIPLY || operation == SMC_OP_FMA;
    if (multiplies && (a == SMC_ZERO || b == SMC_ZERO))
        return c;
    if (smc_is_constant(graph, a) && smc_is_constant(graph, b) && smc_is_constant(graph, c))
        return smc_constant(graph, smc_compute(operation, value_of(graph, a), value_of(graph, b),
                                               value_of(graph, c)));
    switch (operation) {
    case SMC_OP_NEGATE:
        return scale(graph, -1, a);
    case SMC_OP_ADD:
    case SMC_OP_SUBTRACT:
        return sum(graph, a, b, operation == SMC_OP_SUBTRACT);
    case SMC_OP_MULTIPLY:
        return product(graph, a, b);
    case SMC_OP_DIVIDE:
        return quotient(graph, a, b);
    case SMC_OP_FMA:
        return fused(graph, a, b, c);
    case SMC_OP_POW:
        return power(graph, a, b);
    case SMC_OP_SELECT:
        if (b == c || smc_is_constant(graph, a))
            return a == SMC_ZERO ? c : b;
        break;
    default:
        break;
    }
    return smc_graph_intern(graph, operation, a, b, c);
}

smc_expr smc_negate(smc_graph *graph, smc_expr a)
{
    return smc_apply(graph, SMC_OP_NEGATE, a, SMC_ZERO, SMC_ZERO);
}

smc_expr smc_add(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_apply(graph, SMC_OP_ADD, a, b, SMC_ZERO);
}

smc_expr smc_subtract(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_apply(graph, SMC_OP_SUBTRACT, a, b, SMC_ZERO);
}

smc_expr smc_multiply(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_apply(graph, SMC_OP_MULTIPLY, a, b, SMC_ZERO);
}

smc_expr smc_divide(smc_graph *graph, smc_expr a, smc_expr b)
{
    return smc_apply(graph, SMC_OP_DIVIDE, a, b, SMC_ZERO);
}

smc_expr smc_fma(smc_graph *graph, smc_expr a, smc_expr b, smc_expr c)
{
    return smc_apply(graph, SMC_OP_FMA, a, b, c);
}
