#include "form/residues.h"

#include "base/memory.h"

#include <math.h>

static const uint64_t prime = UINT64_C(4294967291);

static uint64_t power(uint64_t base, uint64_t exponent)
{
    uint64_t result = 1;
    for (; exponent > 0; exponent /= 2, base = base * base % prime)
        if (exponent % 2)
            result = result * base % prime;
    return result;
}

static uint64_t scramble(uint64_t a, uint64_t b)
{
    uint64_t word = a << 32 ^ b;
    for (int round = 0; round < 3; round++)
        word = ((word ^ word >> 31) + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return word % prime;
}

/* For x from 1/2 to 1. A fraction of small terms that is within a few roundings stands for x, so
 * that 0.1 * 3 is 0.3; the same constant is folded in different orders in different derivatives. */
static uint64_t residue_of_fraction(double x)
{
    enum { DIGITS = 53, MAX_DENOMINATOR = 1 << 21 };
    const uint64_t digits = (uint64_t)ldexp(x, DIGITS), unit = UINT64_C(1) << DIGITS;
    uint64_t numerators[2] = {1, 0}, denominators[2] = {0, 1};
    for (uint64_t a = unit, b = digits; b > 0 && a / b <= MAX_DENOMINATOR;) {
        const uint64_t whole = a / b, rest = a % b;
        const uint64_t p = whole * numerators[1] + numerators[0];
        const uint64_t q = whole * denominators[1] + denominators[0];
        if (q > MAX_DENOMINATOR)
            break;
        if (fabs((double)p / (double)q - x) <= 0x1p-50)
            return p * power(q, prime - 2) % prime;
        numerators[0] = numerators[1];
        numerators[1] = p;
        denominators[0] = denominators[1];
        denominators[1] = q;
        a = b;
        b = rest;
    }
    return digits % prime * power(unit % prime, prime - 2) % prime;
}

static uint64_t residue_of(double value)
{
    int exponent = 0;
    if (!isfinite(value))
        return scramble(value<0, value> 0);
    const uint64_t fraction = residue_of_fraction(frexp(fabs(value), &exponent));
    const uint64_t size = fraction * power(2, (uint64_t)((int64_t)prime - 1 + exponent)) % prime;
    return value < 0 ? prime - size : size;
}

static uint64_t evaluate(const smc_node *node, const uint32_t *values)
{
    const uint64_t a = values[node->operands[0]], b = values[node->operands[1]];
    const uint64_t c = values[node->operands[2]];
    switch (node->operation) {
    case SMC_OP_CONSTANT:
        return residue_of(node->value);
    case SMC_OP_LEAF:
        return scramble(node->leaf, node->index);
    case SMC_OP_NEGATE:
        return prime - a;
    case SMC_OP_ADD:
        return a + b;
    case SMC_OP_SUBTRACT:
        return a + prime - b;
    case SMC_OP_MULTIPLY:
    case SMC_OP_FMA:
        return a * b + c;
    case SMC_OP_DIVIDE:
        return a * power(b, prime - 2);
    case SMC_OP_SQRT:
        return a <= 1 ? a : scramble(a, node->operation);
    case SMC_OP_POW:
        return a == 1 ? 1 : scramble(scramble(a, b), node->operation);
    case SMC_OP_SELECT:
        return scramble(a, node->operation) * ((b + prime - c) % prime) + c;
    default:
        return scramble(scramble(a, b), node->operation);
    }
}

static uint32_t residue_at(const smc_residues *residues, const smc_graph *graph, smc_expr expr)
{
    const smc_node *const node = &graph->nodes[expr], *const first =
                                                          &graph->nodes[node->operands[0]];
    const uint32_t arrays = 1U << SMC_LEAF_NODAL | 1U << SMC_LEAF_CELL | 1U << SMC_LEAF_POINT;
    const bool is_array = node->operation == SMC_OP_LEAF && node->leaves & arrays;
    const bool is_choice = node->operation == SMC_OP_SELECT && first->operation == SMC_OP_LEAF &&
                           first->leaf == SMC_LEAF_SETTING;
    if (residues->blurs_supplies && (is_array || is_choice))
        return (uint32_t)scramble(is_array ? node->leaf : SMC_LEAF_KINDS, node->index % SMC_SLOTS);
    return (uint32_t)(evaluate(node, residues->values) % prime);
}

sumac_status smc_residues_extend(smc_residues *residues, const smc_graph *graph, smc_error *error)
{
    SMC_CHECK(SMC_RESERVE(error, residues->values, residues->capacity, graph->count));
    residues->values[SMC_ZERO] = 0;
    for (; residues->count < graph->count; residues->count++)
        residues->values[residues->count] = residue_at(residues, graph, residues->count);
    return SUMAC_OK;
}

void smc_residues_refresh(smc_residues *residues, const smc_graph *graph)
{
    for (smc_expr expr = 0; expr < residues->count; expr++)
        if (graph->nodes[expr].operation != SMC_OP_LEAF)
            residues->values[expr] = residue_at(residues, graph, expr);
}
