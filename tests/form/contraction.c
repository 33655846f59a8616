/* Which products the fused compiler fuses, and which divisions it shares. */
#include "fixture.h"
#include "form/kernel_contraction.h"

#include <math.h>

typedef struct census {
    uint32_t fused, divisions;
} census;

static smc_expr lower(fixture *f, const char *text)
{
    smc_value value;
    tap_require(smc_lower_value(text, smc_scalar(SMC_ZERO).shape, 3, SMC_OF_POSITION_AND_TIME,
                                f->graph, &value, &f->context->error),
                f->context);
    return value.components[0];
}

static smc_expr contracted(fixture *f, smc_expr root)
{
    tap_require(smc_contract(f->graph, &root, 1, &root, &f->context->error), f->context);
    return root;
}

static census census_of(fixture *f, smc_expr root)
{
    census found = {0};
    uint8_t *marks = NULL;
    tap_require(SMC_NEW(&f->context->error, marks, f->graph->count), f->context);
    smc_graph_mark(f->graph, &root, 1, marks);
    for (smc_expr expr = 0; expr < f->graph->count; expr++) {
        found.fused += marks[expr] && f->graph->nodes[expr].operation == SMC_OP_FMA;
        found.divisions += marks[expr] && f->graph->nodes[expr].operation == SMC_OP_DIVIDE;
    }
    free(marks);
    return found;
}

static void check_counts(fixture *f)
{
    static const struct {
        const char *text;
        census expected;
    } cases[] = {
        {"x * y + z", {1, 0}},
        {"x * y - z", {1, 0}},
        {"z - x * y", {1, 0}},
        {"x * y - y * z + z * x", {2, 0}},
        {"(x * y + z) * (x * y + 1)", {0, 0}}, /* the product is shared */
        {"t * t + x", {0, 0}},                 /* the host has it */
        {"sqrt(x * x + y * y) + log(x * y + z)", {0, 0}},
        {"if(x * y + z > 1, x, y * z + x)", {1, 0}},
        {"(x * y + z) / (y * z + x)", {1, 1}},
        {"(x / z) * (y / z)", {0, 2}},
        {"(x / z) * (y / z) * (t / z)", {0, 1}},
        {"exp((x / z) * (y / z) * (t / z))", {0, 3}},
    };
    for (size_t k = 0; k < SMC_LENGTH(cases); k++) {
        const smc_expr written = lower(f, cases[k].text), result = contracted(f, written);
        const census found = census_of(f, result);
        tap_ok(found.fused == cases[k].expected.fused &&
                   found.divisions == cases[k].expected.divisions &&
                   fabs(fixture_value(f, result) - fixture_value(f, written)) < 1e-15,
               "%s: %u fused, %u divisions", cases[k].text, cases[k].expected.fused,
               cases[k].expected.divisions);
    }
}

/* The difference is the rounding error of whichever product is not fused. */
static double difference_after(const char *earlier)
{
    static fixture f;
    fixture_open(&f);
    (void)lower(&f, earlier);
    *fixture_leaf(&f, SMC_LEAF_POSITION, 0) = *fixture_leaf(&f, SMC_LEAF_POSITION, 1) = 0.1;
    *fixture_leaf(&f, SMC_LEAF_POSITION, 2) = -0.1;
    const double value = fixture_value(&f, contracted(&f, lower(&f, "x * y + y * z")));
    fixture_close(&f);
    return value;
}

int main(void)
{
    static fixture f;
    fixture_open(&f);
    check_counts(&f);
    fixture_close(&f);
    const double difference = difference_after("x * y");
    tap_ok(difference != 0 && difference == difference_after("y * z"),
           "the order in which nodes were made changes no bit");
    return tap_done();
}
