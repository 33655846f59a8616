#include "fixture.h"

#include "form/evaluate.h"

#include <string.h>

void fixture_open(fixture *f)
{
    *f = (fixture){0};
    tap_require(sumac_context_create(&f->context), NULL);
    tap_require(smc_graph_create(&f->graph, &f->context->error), f->context);
    uint32_t state = 1;
    for (size_t kind = 0; kind < SMC_LEAF_KINDS; kind++) {
        for (size_t i = 0; i < SMC_LENGTH(f->leaves[kind]); i++) {
            state = state * 1664525U + 1013904223U;
            f->leaves[kind][i] = 0.1 + 0.3 * state * 0x1p-32;
        }
    }
}

void fixture_close(fixture *f)
{
    smc_lowered_form_release(&f->lowered);
    sumac_form_destroy(f->form);
    smc_graph_destroy(f->graph);
    sumac_context_destroy(f->context);
}

void fixture_load(fixture *f, const char *name_or_text)
{
    sumac_form_destroy(f->form);
    tap_require(strchr(name_or_text, '\n')
                    ? sumac_form_parse(f->context, name_or_text, "test.form", &f->form)
                    : sumac_form_load(f->context, name_or_text, &f->form),
                f->context);
    for (uint32_t i = 0; i < MAX_PARAMETERS; i++)
        for (uint32_t j = 0; j < SMC_MAX_COMPONENTS; j++)
            f->parameters[i].components[j] =
                smc_leaf_of(f->graph, SMC_LEAF_SETTING,
                            SMC_FIRST_PARAMETER_SETTING + SMC_MAX_COMPONENTS * i + j);
}

void fixture_lower(fixture *f, uint32_t dimension)
{
    smc_lowered_form_release(&f->lowered);
    tap_require(smc_form_lower(f->form, (smc_frame){.dimension = dimension, .order = 1},
                               f->parameters, f->graph, &f->lowered),
                f->context);
}

smc_expr *fixture_parameter(fixture *f, const char *name)
{
    for (uint32_t i = 0; i < f->form->parameter_count; i++)
        if (strcmp(f->form->parameters[i].name, name) == 0)
            return f->parameters[i].components;
    tap_require(SMC_FAIL(&f->context->error, SUMAC_ERROR_INPUT, "no parameter %s", name),
                f->context);
    return f->parameters[0].components;
}

static uint32_t place_of_leaf(uint32_t index)
{
    return (index >> SMC_RATE_SHIFT) * LEAVES_OF_A_KIND + smc_unmarked(index);
}

double *fixture_leaf(fixture *f, smc_leaf leaf, uint32_t index)
{
    return &f->leaves[leaf][place_of_leaf(index)];
}

/* The evaluator takes an index for a place, so it is given a copy of the graph with those. */
void fixture_values(const fixture *f, const smc_expr *exprs, size_t count, double *values)
{
    smc_error *const error = &f->context->error;
    smc_graph placed = *f->graph;
    tap_require(SMC_NEW(error, placed.nodes, placed.count), f->context);
    for (smc_expr expr = 0; expr < placed.count; expr++) {
        placed.nodes[expr] = f->graph->nodes[expr];
        placed.nodes[expr].index = place_of_leaf(placed.nodes[expr].index);
    }
    const double *leaves[SMC_LEAF_KINDS];
    for (size_t kind = 0; kind < SMC_LEAF_KINDS; kind++)
        leaves[kind] = f->leaves[kind];
    smc_evaluator *evaluator = NULL;
    tap_require(smc_evaluator_create(&placed, exprs, count, &evaluator, error), f->context);
    smc_evaluate(evaluator, leaves, values);
    smc_evaluator_destroy(evaluator);
    free(placed.nodes);
}

double fixture_value(const fixture *f, smc_expr expr)
{
    double value = 0;
    fixture_values(f, &expr, 1, &value);
    return value;
}

double fixture_slope(fixture *f, smc_expr expr, smc_leaf leaf, uint32_t index)
{
    const double step = 1e-6, centre = f->leaves[leaf][index];
    f->leaves[leaf][index] = centre + step;
    const double above = fixture_value(f, expr);
    f->leaves[leaf][index] = centre - step;
    const double below = fixture_value(f, expr);
    f->leaves[leaf][index] = centre;
    return (above - below) / (2 * step);
}

smc_expr fixture_jacobian(fixture *f, size_t integrand, uint32_t factor, uint32_t slot)
{
    smc_expr entry = SMC_ZERO;
    smc_graph_differentiate(f->graph, &f->lowered.integrands[integrand].factors[factor], 1,
                            smc_leaf_of(f->graph, SMC_LEAF_FIELD, slot), &entry);
    return entry;
}
