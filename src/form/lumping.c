#include "form/lumping.h"

#include "base/memory.h"
#include "form/transform.h"

enum { USES_VALUE = 1, USES_GRADIENT = 2 };

/* A node as the sum of two. Sums are taken apart, never subtracted, so that no digits cancel and a
 * load is not evaluated at the nodes. */
typedef struct parts {
    smc_expr lumped, rest;
    uint8_t uses;
} parts;

static uint8_t uses_of_leaf(const smc_lowered_form *form, uint32_t field, const smc_node *node)
{
    if (node->leaf != SMC_LEAF_FIELD || (form->highest_rate > 0 && smc_rate_of(node->index) == 0))
        return 0;
    const uint32_t slot = smc_unmarked(node->index), component = slot / SMC_SLOTS;
    if (slot % SMC_SLOTS > 0)
        return USES_GRADIENT;
    const bool is_own =
        component >= form->first_components[field] && component < form->first_components[field + 1];
    return is_own ? USES_VALUE : 0;
}

/* The operands, as bits, in which a node is linear while the others stay; 0 if those others are
 * not plain coefficients. */
static uint32_t linear_operands(const smc_node *node, const parts *all)
{
    const uint8_t first = all[node->operands[0]].uses, second = all[node->operands[1]].uses;
    const uint32_t factor = !first || !((first | second) & USES_VALUE) ? 2 : !second ? 1 : 0;
    switch (node->operation) {
    case SMC_OP_NEGATE:
        return 1;
    case SMC_OP_ADD:
    case SMC_OP_SUBTRACT:
        return 1 | 2;
    case SMC_OP_MULTIPLY:
        return factor;
    case SMC_OP_FMA:
        return factor ? factor | 4 : 0;
    case SMC_OP_DIVIDE:
        return second ? 0 : 1;
    case SMC_OP_SELECT:
        return first ? 0 : 2 | 4;
    default:
        return 0;
    }
}

static void split(smc_graph *graph, smc_expr expr, parts *all)
{
    const smc_node node = graph->nodes[expr];
    const uint32_t linear = linear_operands(&node, all);
    parts *const own = &all[expr];
    smc_expr lumped[3], rest[3];
    for (uint32_t k = 0; k < 3; k++) {
        lumped[k] = linear >> k & 1 ? all[node.operands[k]].lumped : node.operands[k];
        rest[k] = linear >> k & 1 ? all[node.operands[k]].rest : node.operands[k];
        own->uses |= all[node.operands[k]].uses;
    }
    if (own->uses == USES_VALUE && !linear) {
        own->lumped = expr;
    } else if (own->uses & USES_VALUE && linear) {
        own->lumped = smc_apply(graph, node.operation, lumped[0], lumped[1], lumped[2]);
        own->rest = smc_apply(graph, node.operation, rest[0], rest[1], rest[2]);
    } else {
        own->rest = expr;
    }
}

bool smc_take_lumped_terms(smc_graph *graph, const smc_lowered_form *form, uint32_t field,
                           smc_expr factors[SMC_TEST_SLOTS], smc_expr lumped[SMC_TEST_SLOTS])
{
    const uint32_t count = graph->count;
    uint8_t *const marks = calloc(count, sizeof *marks);
    parts *const all = calloc(count, sizeof *all);
    bool has_any = false;
    if (!marks || !all) {
        graph->status = SUMAC_ERROR_MEMORY;
        goto done;
    }
    smc_graph_mark(graph, factors, SMC_TEST_SLOTS, marks);
    for (smc_expr expr = 0; expr < count; expr++) {
        if (!marks[expr])
            continue;
        if (graph->nodes[expr].operation == SMC_OP_LEAF)
            all[expr].uses = uses_of_leaf(form, field, &graph->nodes[expr]);
        split(graph, expr, all);
    }
    for (size_t k = form->first_components[field]; k < form->first_components[field + 1]; k++) {
        const parts own = all[factors[k * SMC_SLOTS]];
        if (own.lumped == SMC_ZERO)
            continue;
        lumped[k * SMC_SLOTS] = own.lumped;
        factors[k * SMC_SLOTS] = own.rest;
        has_any = true;
    }
done:
    free(marks);
    free(all);
    return has_any;
}
