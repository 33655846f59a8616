/* What the tests of forms share: a graph, values for its leaves, and a form lowered into it. */
#ifndef SUMAC_TESTS_FORM_FIXTURE_H
#define SUMAC_TESTS_FORM_FIXTURE_H

#include "base/memory.h"
#include "form/form.h"
#include "form/transform.h"
#include "support/tap.h"

enum {
    MAX_PARAMETERS = 8,
    LEAVES_OF_A_KIND = SMC_FIRST_PARAMETER_SETTING + MAX_PARAMETERS * SMC_MAX_COMPONENTS
};
enum { FACTORS = 3 * SMC_SLOTS, MARKS = 8 };

typedef struct fixture {
    sumac_context *context;
    smc_graph *graph;
    /* All different, between 0.1 and 0.4. Those with the marks of a rate or a side come later. */
    double leaves[SMC_LEAF_KINDS][MARKS * LEAVES_OF_A_KIND];
    sumac_form *form;
    smc_value parameters[MAX_PARAMETERS];
    smc_lowered_form lowered;
} fixture;

void fixture_open(fixture *f);
void fixture_close(fixture *f);

/* Loads a stock form, or parses a text of several lines, and makes each parameter a setting. */
void fixture_load(fixture *f, const char *name_or_text);
void fixture_lower(fixture *f, uint32_t dimension);
smc_expr *fixture_parameter(fixture *f, const char *name);

double *fixture_leaf(fixture *f, smc_leaf leaf, uint32_t index);
void fixture_values(const fixture *f, const smc_expr *exprs, size_t count, double *values);
double fixture_value(const fixture *f, smc_expr expr);

/* The central difference of `expr` by one leaf. */
double fixture_slope(fixture *f, smc_expr expr, smc_leaf leaf, uint32_t index);

/* The derivative of an integrand's factor by a slot of the field. */
smc_expr fixture_jacobian(fixture *f, size_t integrand, uint32_t factor, uint32_t slot);

#endif
