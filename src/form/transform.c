#include "form/transform.h"

#include "base/memory.h"

static void mark_operands(const smc_graph *graph, uint32_t end, uint8_t *marks)
{
    for (smc_expr expr = end; expr-- > 0;) {
        if (!marks[expr])
            continue;
        const smc_node *const node = &graph->nodes[expr];
        for (uint32_t i = smc_operand_count(node->operation); i-- > 0;)
            marks[node->operands[i]] = 1;
    }
}

void smc_graph_mark(const smc_graph *graph, const smc_expr *roots, size_t count, uint8_t *marks)
{
    for (size_t i = 0; i < count; i++)
        marks[roots[i]] = 1;
    mark_operands(graph, graph->count, marks);
}

/* Finds the image of every node that the roots use, operands first. */
static void sweep(smc_graph *graph, const smc_expr *roots, size_t count, smc_node_rule *rule,
                  void *rule_data, smc_leaf_map *map, void *data, smc_expr *results)
{
    const uint32_t origin = graph->origin;
    uint32_t end = 1;
    for (size_t i = 0; i < count; i++)
        end = SMC_MAX(end, roots[i] + 1);
    graph->work += end;
    uint8_t *const marks = calloc(end, sizeof *marks);
    smc_expr *const images = calloc(end, sizeof *images);
    if (marks && images) {
        for (size_t i = 0; i < count; i++)
            marks[roots[i]] = 1;
        mark_operands(graph, end, marks);
        for (smc_expr expr = 0; expr < end; expr++) {
            if (!marks[expr])
                continue;
            const smc_node node = graph->nodes[expr];
            const smc_expr operands[3] = {images[node.operands[0]], images[node.operands[1]],
                                          images[node.operands[2]]};
            graph->origin = node.origin;
            images[expr] = node.operation == SMC_OP_LEAF ? map(data, expr, node.leaf, node.index)
                                                         : rule(rule_data, expr, operands);
        }
    } else {
        graph->status = SUMAC_ERROR_MEMORY;
    }
    graph->origin = origin;
    for (size_t i = 0; i < count; i++)
        results[i] = images ? images[roots[i]] : SMC_ZERO;
    free(marks);
    free(images);
}

smc_expr smc_graph_rebuild(smc_graph *graph, smc_expr self, const smc_expr images[3])
{
    const smc_node *const node = &graph->nodes[self];
    if (images[0] == node->operands[0] && images[1] == node->operands[1] &&
        images[2] == node->operands[2])
        return self;
    return smc_apply(graph, node->operation, images[0], images[1], images[2]);
}

static smc_expr rebuild(void *graph, smc_expr self, const smc_expr images[3])
{
    return smc_graph_rebuild(graph, self, images);
}

static smc_expr keep_leaf(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)data;
    (void)leaf;
    (void)index;
    return self;
}

void smc_graph_rewrite(smc_graph *graph, const smc_expr *roots, size_t count, smc_node_rule *rule,
                       void *data, smc_expr *results)
{
    sweep(graph, roots, count, rule, data, keep_leaf, NULL, results);
}

void smc_graph_substitute(smc_graph *graph, const smc_expr *roots, size_t count, smc_leaf_map *map,
                          void *data, smc_expr *results)
{
    sweep(graph, roots, count, rebuild, graph, map, data, results);
}

/* The rules below build one node a statement, since C leaves the order of arguments open, and the
 * numbers of the nodes must not depend on the compiler. */

static smc_expr derive_product(smc_graph *graph, smc_expr a, smc_expr b, smc_expr da, smc_expr db)
{
    const smc_expr by_a = smc_multiply(graph, da, b);
    return smc_add(graph, by_a, smc_multiply(graph, a, db));
}

/* Zero at the kink. */
static smc_expr derive_abs(smc_graph *graph, smc_expr a, smc_expr da)
{
    const smc_expr is_positive = smc_apply(graph, SMC_OP_LESS, SMC_ZERO, a, SMC_ZERO);
    const smc_expr is_negative = smc_apply(graph, SMC_OP_LESS, a, SMC_ZERO, SMC_ZERO);
    return smc_multiply(graph, smc_subtract(graph, is_positive, is_negative), da);
}

static smc_expr derive_power(smc_graph *graph, smc_expr self, smc_expr a, smc_expr b, smc_expr da,
                             smc_expr db)
{
    /* b a^(b - 1), not b a^b / a, which fails at a = 0. */
    const smc_expr lower =
        smc_apply(graph, SMC_OP_POW, a, smc_subtract(graph, b, SMC_ONE), SMC_ZERO);
    const smc_expr by_a = smc_multiply(graph, smc_multiply(graph, b, lower), da);
    if (db == SMC_ZERO)
        return by_a;
    const smc_expr logarithm = smc_apply(graph, SMC_OP_LOG, a, SMC_ZERO, SMC_ZERO);
    return smc_add(graph, by_a, smc_multiply(graph, smc_multiply(graph, self, logarithm), db));
}

static smc_expr derive_atan2(smc_graph *graph, smc_expr y, smc_expr x, smc_expr dy, smc_expr dx)
{
    const smc_expr by_y = smc_multiply(graph, x, dy);
    const smc_expr turn = smc_subtract(graph, by_y, smc_multiply(graph, y, dx));
    const smc_expr x_squared = smc_multiply(graph, x, x);
    return smc_divide(graph, turn, smc_add(graph, x_squared, smc_multiply(graph, y, y)));
}

static smc_expr derive(void *data, smc_expr self, const smc_expr images[3])
{
    smc_graph *const graph = data;
    const smc_node node = graph->nodes[self];
    const smc_expr a = node.operands[0], b = node.operands[1];
    const smc_expr da = images[0], db = images[1], dc = images[2];
    if (da == SMC_ZERO && db == SMC_ZERO && dc == SMC_ZERO)
        return SMC_ZERO;
    switch (node.operation) {
    case SMC_OP_CONSTANT:
    case SMC_OP_LEAF:
    case SMC_OP_LESS:
    case SMC_OP_LESS_EQUAL:
    case SMC_OP_EQUAL:
        break;
    case SMC_OP_NEGATE:
    case SMC_OP_ADD:
    case SMC_OP_SUBTRACT:
        return smc_apply(graph, node.operation, da, db, SMC_ZERO);
    case SMC_OP_MULTIPLY:
    case SMC_OP_FMA:
        return smc_add(graph, derive_product(graph, a, b, da, db), dc);
    case SMC_OP_DIVIDE:
        return smc_divide(graph, smc_subtract(graph, da, smc_multiply(graph, self, db)), b);
    case SMC_OP_SQRT:
        return smc_divide(graph, da, smc_add(graph, self, self));
    case SMC_OP_ABS:
        return derive_abs(graph, a, da);
    case SMC_OP_SELECT:
        return smc_apply(graph, SMC_OP_SELECT, a, db, dc);
    case SMC_OP_EXP:
        return smc_multiply(graph, self, da);
    case SMC_OP_LOG:
        return smc_divide(graph, da, a);
    case SMC_OP_POW:
        return derive_power(graph, self, a, b, da, db);
    case SMC_OP_SIN:
        return smc_multiply(graph, smc_apply(graph, SMC_OP_COS, a, SMC_ZERO, SMC_ZERO), da);
    case SMC_OP_COS:
        return smc_negate(
            graph, smc_multiply(graph, smc_apply(graph, SMC_OP_SIN, a, SMC_ZERO, SMC_ZERO), da));
    case SMC_OP_TANH:
        return smc_multiply(graph, smc_subtract(graph, SMC_ONE, smc_multiply(graph, self, self)),
                            da);
    case SMC_OP_ATAN2:
        return derive_atan2(graph, a, b, da, db);
    }
    return SMC_ZERO;
}

void smc_graph_chain(smc_graph *graph, const smc_expr *roots, size_t count, smc_leaf_map *map,
                     void *data, smc_expr *results)
{
    sweep(graph, roots, count, derive, graph, map, data, results);
}

static smc_expr one_if_same(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)leaf;
    (void)index;
    return self == *(const smc_expr *)data ? SMC_ONE : SMC_ZERO;
}

void smc_graph_differentiate(smc_graph *graph, const smc_expr *roots, size_t count, smc_expr leaf,
                             smc_expr *results)
{
    smc_graph_chain(graph, roots, count, one_if_same, &leaf, results);
}
