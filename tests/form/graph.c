/* The graph's sharing and simplification, and the passes over it. */
#include "fixture.h"

#include "form/arithmetic.h"
#include "form/evaluate.h"

#include <math.h>

enum { FIRST_OPERATION = SMC_OP_NEGATE, LAST_OPERATION = SMC_OP_ATAN2 };

static smc_expr variable(const fixture *f, uint32_t index)
{
    return smc_leaf_of(f->graph, SMC_LEAF_VARIABLE, index);
}

static smc_expr apply_to(smc_graph *g, smc_operation operation, const smc_expr operands[3])
{
    const uint32_t count = smc_operand_count(operation);
    return smc_apply(g, operation, operands[0], count > 1 ? operands[1] : SMC_ZERO,
                     count > 2 ? operands[2] : SMC_ZERO);
}

static void test_rules(const fixture *f)
{
    smc_graph *const g = f->graph;
    const smc_expr a = variable(f, 0), b = variable(f, 1), c = variable(f, 2);
    const smc_expr two = smc_constant(g, 2), three = smc_constant(g, 3);
    const smc_expr minus_one = smc_constant(g, -1), ab = smc_multiply(g, a, b);
    const struct {
        const char *rule;
        smc_expr left, right;
    } cases[] = {
        {"the constant 1 is SMC_ONE", smc_constant(g, 1), SMC_ONE},
        {"-0 is SMC_ZERO", smc_constant(g, -0.0), SMC_ZERO},
        {"all NaNs are one node", smc_constant(g, NAN), smc_constant(g, -NAN)},
        {"a + b is b + a", smc_add(g, a, b), smc_add(g, b, a)},
        {"fma(a, b, c) is fma(b, a, c)", smc_fma(g, a, b, c), smc_fma(g, b, a, c)},
        {"2 * 3 is 6", smc_multiply(g, two, three), smc_constant(g, 6)},
        {"0 a is 0", smc_multiply(g, SMC_ZERO, a), SMC_ZERO},
        {"0 inf is 0", smc_multiply(g, SMC_ZERO, smc_constant(g, INFINITY)), SMC_ZERO},
        {"0 / a is 0", smc_divide(g, SMC_ZERO, a), SMC_ZERO},
        {"0 / 0 is NaN", smc_divide(g, SMC_ZERO, SMC_ZERO), smc_constant(g, NAN)},
        {"0 + a is a", smc_add(g, SMC_ZERO, a), a},
        {"1 a is a", smc_multiply(g, SMC_ONE, a), a},
        {"a / 1 is a", smc_divide(g, a, SMC_ONE), a},
        {"a - a is 0", smc_subtract(g, a, a), SMC_ZERO},
        {"--a is a", smc_negate(g, smc_negate(g, a)), a},
        {"-a + b is b - a", smc_add(g, smc_negate(g, a), b), smc_subtract(g, b, a)},
        {"(-a) (-b) is a b", smc_multiply(g, smc_negate(g, a), smc_negate(g, b)), ab},
        {"fma(-1, a, b) is b - a", smc_fma(g, minus_one, a, b), smc_subtract(g, b, a)},
        {"fma(a, 0, c) is c", smc_fma(g, a, SMC_ZERO, c), c},
        {"fma(a, b, 0) is a b", smc_fma(g, a, b, SMC_ZERO), ab},
        {"2 (a / 2) is a", smc_multiply(g, two, smc_divide(g, a, two)), a},
        {"(a + a) (b / 2) is a b", smc_multiply(g, smc_add(g, a, a), smc_divide(g, b, two)), ab},
        {"a^2 is a a", smc_apply(g, SMC_OP_POW, a, two, SMC_ZERO), smc_multiply(g, a, a)},
        {"a^-1 is 1 / a", smc_apply(g, SMC_OP_POW, a, minus_one, SMC_ZERO),
         smc_divide(g, SMC_ONE, a)},
        {"a selection on 0 is its last operand", smc_apply(g, SMC_OP_SELECT, SMC_ZERO, a, b), b},
        {"a selection on 2 is its second operand", smc_apply(g, SMC_OP_SELECT, two, a, b), a},
    };
    for (size_t i = 0; i < SMC_LENGTH(cases); i++)
        tap_ok(cases[i].left == cases[i].right, "%s", cases[i].rule);
    tap_ok(smc_add(g, smc_add(g, a, b), c) != smc_add(g, a, smc_add(g, b, c)),
           "sums are not reordered");
    tap_ok(smc_add(g, ab, c) != smc_fma(g, a, b, c), "products are not fused");
}

/* Builds random expressions over few operands, so that the rules meet often, beside their values.
 */
static void test_rules_keep_values(const fixture *f)
{
    enum { ROUNDS = 3000, POOL = 20 };
    static const double constants[] = {0, 1, -1, 2, 0.5, 3, -0.1};
    static const smc_operation operations[] = {
        SMC_OP_NEGATE, SMC_OP_ADD, SMC_OP_SUBTRACT, SMC_OP_MULTIPLY, SMC_OP_MULTIPLY,
        SMC_OP_DIVIDE, SMC_OP_FMA, SMC_OP_SELECT,   SMC_OP_LESS,
    };
    uint32_t state = 1, changed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        smc_expr pool[POOL];
        double values[POOL];
        size_t count = 0;
        for (; count < SMC_LENGTH(constants) + 3; count++) {
            pool[count] = count < 3 ? variable(f, (uint32_t)count)
                                    : smc_constant(f->graph, constants[count - 3]);
            values[count] = count < 3 ? f->leaves[SMC_LEAF_VARIABLE][count] : constants[count - 3];
        }
        while (count < POOL) {
            size_t picks[4];
            for (size_t i = 0; i < 4; i++) {
                state = state * 1664525U + 1013904223U;
                picks[i] = (state >> 16) % (i < 3 ? count : SMC_LENGTH(operations));
            }
            const smc_expr operands[3] = {pool[picks[0]], pool[picks[1]], pool[picks[2]]};
            values[count] = smc_compute(operations[picks[3]], values[picks[0]], values[picks[1]],
                                        values[picks[2]]);
            if (!isfinite(values[count]))
                continue;
            pool[count] = apply_to(f->graph, operations[picks[3]], operands);
            changed += fixture_value(f, pool[count]) != values[count];
            count++;
        }
    }
    tap_ok(changed == 0, "simplifying changes no bit of a finite result");
}

static void test_derivatives(fixture *f)
{
    smc_graph *const g = f->graph;
    const smc_expr t = variable(f, 0);
    smc_expr operands[3];
    for (uint32_t i = 0; i < 3; i++)
        operands[i] = smc_fma(g, t, variable(f, 1 + i), variable(f, 4 + i));
    for (int operation = FIRST_OPERATION; operation <= LAST_OPERATION; operation++) {
        const smc_expr value = apply_to(g, (smc_operation)operation, operands);
        smc_expr first = SMC_ZERO, second = SMC_ZERO;
        smc_graph_differentiate(g, &value, 1, t, &first);
        smc_graph_differentiate(g, &first, 1, t, &second);
        const double error =
            fabs(fixture_value(f, first) - fixture_slope(f, value, SMC_LEAF_VARIABLE, 0)) +
            fabs(fixture_value(f, second) - fixture_slope(f, first, SMC_LEAF_VARIABLE, 0));
        tap_ok(error < 1e-8, "operation %d: two derivatives match central differences", operation);
    }
}

static smc_expr swap_first_for_zero(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)data;
    return leaf == SMC_LEAF_VARIABLE && index == 0 ? SMC_ZERO : self;
}

static void test_passes(const fixture *f)
{
    smc_graph *const g = f->graph;
    const smc_expr a = variable(f, 0), b = variable(f, 1), x = smc_leaf_of(g, SMC_LEAF_POSITION, 0);
    smc_expr roots[2] = {smc_fma(g, a, x, b), smc_apply(g, SMC_OP_COS, a, SMC_ZERO, SMC_ZERO)};
    tap_ok(smc_depends_on(g, roots[0], SMC_LEAF_POSITION) &&
               !smc_depends_on(g, roots[1], SMC_LEAF_POSITION),
           "a node knows the kinds of leaf below it");

    uint8_t *marks = NULL;
    tap_require(SMC_NEW(&f->context->error, marks, g->count), f->context);
    marks[b] = 1;
    smc_graph_mark(g, &roots[1], 1, marks);
    size_t marked = 0;
    for (size_t i = 0; i < g->count; i++)
        marked += marks[i];
    tap_ok(marked == 3 && marks[a] && marks[b] && marks[roots[1]], "marking finds what is used");
    free(marks);

    smc_graph_substitute(g, roots, 2, swap_first_for_zero, NULL, roots);
    tap_ok(roots[0] == b && roots[1] == SMC_ONE, "substitution simplifies, and works in place");
}

static void test_long_chain(const fixture *f)
{
    enum { LENGTH = 300000 };
    const smc_expr a = variable(f, 0);
    smc_expr sum = variable(f, 1), slope = SMC_ZERO;
    for (int i = 0; i < LENGTH; i++)
        sum = smc_add(f->graph, sum, a);
    smc_graph_differentiate(f->graph, &sum, 1, a, &slope);
    tap_near(fixture_value(f, slope), LENGTH, 0, "a very long chain is differentiated");
}

static void test_failure(const fixture *f)
{
    const smc_expr a = variable(f, 0);
    f->graph->status = SUMAC_ERROR_MEMORY;
    tap_ok(smc_constant(f->graph, 0.123) == SMC_ZERO, "after a failure, new nodes are zero");
    smc_evaluator *evaluator = NULL;
    const sumac_status status =
        smc_evaluator_create(f->graph, &a, 1, &evaluator, &f->context->error);
    tap_fails(status, SUMAC_ERROR_MEMORY, sumac_context_message(f->context), "out of memory",
              "a failed graph is not evaluated");
}

int main(void)
{
    void (*const tests[])(const fixture *) = {test_rules, test_rules_keep_values, test_passes,
                                              test_long_chain, test_failure};
    fixture f;
    for (size_t i = 0; i < SMC_LENGTH(tests); i++) {
        fixture_open(&f);
        tests[i](&f);
        fixture_close(&f);
    }
    fixture_open(&f);
    test_derivatives(&f);
    fixture_close(&f);
    return tap_done();
}
