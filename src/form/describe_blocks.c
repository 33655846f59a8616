/* Which blocks of the Jacobian exist, and which are linear and symmetric.
 *
 * Mirrored entries of a symmetric form are often spelled differently. So the graph is evaluated at
 * an arbitrary point, modulo a prime, which needs no tolerance and no admissible state. What is not
 * a rational operation counts as an unknown function of its operands, so both branches are seen. */
#include "base/memory.h"
#include "form/describe.h"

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

/* A finite number is a whole one times a power of two. */
static uint64_t residue_of(double value)
{
    enum { DIGITS = 53 };
    int exponent = 0;
    if (!isfinite(value))
        return scramble(value<0, value> 0);
    const uint64_t digits = (uint64_t)ldexp(frexp(fabs(value), &exponent), DIGITS) % prime;
    const uint64_t size = digits * power(2, (uint64_t)((int64_t)prime - 1 + exponent - DIGITS));
    return (value < 0 ? prime - size % prime : size) % prime;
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
    case SMC_OP_SELECT:
        return scramble(a, node->operation) * ((b + prime - c) % prime) + c;
    default:
        return scramble(scramble(a, b), node->operation);
    }
}

/* `jacobian` starts as zeros. */
static void study_term(smc_description *description, const smc_rule_term *term, smc_domain domain,
                       const uint32_t *values, uint32_t *jacobian)
{
    const smc_expansion *const plain = &description->plain;
    const smc_coupling *const all = term->couplings;
    const uint8_t bit = (uint8_t)(1 << domain);
    for (size_t k = 0; k < term->coupling_count; k++)
        jacobian[all[k].test * SMC_TEST_SLOTS + all[k].trial] = values[all[k].value];
    for (size_t k = 0; k < term->coupling_count; k++) {
        const uint32_t row = smc_field_of_slot(&plain->form, all[k].test);
        const uint32_t column = smc_field_of_slot(&plain->form, all[k].trial);
        description->blocks[row][column].present |= bit;
        if (smc_depends_on(plain->graph, all[k].value, SMC_LEAF_FIELD))
            description->blocks[row][column].nonlinear |= bit;
        if (jacobian[all[k].trial * SMC_TEST_SLOTS + all[k].test] != values[all[k].value]) {
            description->blocks[row][column].unsymmetric |= bit;
            description->blocks[column][row].unsymmetric |= bit;
        }
    }
}

sumac_status smc_describe_blocks(smc_description *description)
{
    enum { ENTRIES = SMC_TEST_SLOTS * SMC_TEST_SLOTS };
    sumac_status status = SUMAC_OK;
    const smc_expansion *const plain = &description->plain;
    uint32_t *values = NULL, *jacobians = NULL;
    SMC_TRY(SMC_NEW(description->error, values, plain->graph->count));
    SMC_TRY(SMC_NEW(description->error, jacobians, (size_t)SMC_DOMAINS * ENTRIES));
    for (smc_expr expr = 0; expr < plain->graph->count; expr++)
        values[expr] = (uint32_t)(evaluate(&plain->graph->nodes[expr], values) % prime);
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++)
        if (plain->jacobians[domain].count > 0)
            study_term(description, plain->jacobians[domain].terms, domain, values,
                       jacobians + (size_t)domain * ENTRIES);
done:
    free(values);
    free(jacobians);
    return status;
}
