#include "form/kernel_terms.h"

#include "base/memory.h"
#include "form/transform.h"

uint32_t smc_leaves_of(const smc_graph *graph, const smc_expr *roots, size_t count)
{
    uint32_t leaves = 0;
    for (size_t k = 0; k < count; k++)
        leaves |= graph->nodes[roots[k]].leaves;
    return leaves;
}

bool smc_all_zero(const smc_expr *roots, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (roots[k] != SMC_ZERO)
            return false;
    return true;
}

static bool is_value(size_t slot)
{
    return slot % SMC_SLOTS == 0;
}

static void differentiate(smc_graph *graph, const smc_integrand *integrand, smc_expr *jacobian)
{
    for (uint32_t trial = 0; trial < SMC_FIELD_SLOTS; trial++) {
        smc_expr column[SMC_FIELD_SLOTS];
        smc_graph_differentiate(graph, integrand->factors, SMC_FIELD_SLOTS,
                                smc_leaf_of(graph, SMC_LEAF_FIELD, trial), column);
        /* An energy's second derivatives agree in value; taking one for both makes them one node.
         */
        for (uint32_t test = 0; test < SMC_FIELD_SLOTS; test++)
            jacobian[test * SMC_FIELD_SLOTS + trial] =
                integrand->is_potential && test < trial ? jacobian[trial * SMC_FIELD_SLOTS + test]
                                                        : column[test];
    }
}

/* Whether what multiplies the test function's gradient is free of the field's value. */
static bool has_gradients_alone(const smc_expr *jacobian)
{
    for (size_t k = 0; k < SMC_JACOBIAN_SIZE; k++)
        if (!is_value(k / SMC_FIELD_SLOTS) && is_value(k % SMC_FIELD_SLOTS) &&
            jacobian[k] != SMC_ZERO)
            return false;
    return true;
}

static uint32_t degree_of(const smc_term_choices *choices, const smc_integrand *integrand,
                          bool is_in_gradients)
{
    if (choices->degree >= 0)
        return (uint32_t)choices->degree;
    if (integrand->degree >= 0)
        return (uint32_t)integrand->degree;
    return 2 * choices->cell->order - (is_in_gradients && choices->cell->is_simplex ? 2 : 0);
}

static smc_term *term_of_degree(smc_terms *terms, uint32_t degree)
{
    for (size_t k = 0; k < terms->count; k++)
        if (terms->terms[k].degree == degree)
            return &terms->terms[k];
    terms->terms[terms->count].degree = degree;
    return &terms->terms[terms->count++];
}

static void add_integrand(smc_graph *graph, const smc_term_choices *choices,
                          const smc_integrand *integrand, smc_terms *terms)
{
    smc_expr jacobian[SMC_JACOBIAN_SIZE];
    differentiate(graph, integrand, jacobian);
    const bool gradients_alone = has_gradients_alone(jacobian);
    for (size_t test = 0; test < SMC_FIELD_SLOTS; test++) {
        if (integrand->factors[test] == SMC_ZERO)
            continue;
        smc_term *const term = term_of_degree(
            terms, degree_of(choices, integrand, gradients_alone && !is_value(test)));
        term->load[test] = smc_subtract(graph, term->load[test], integrand->factors[test]);
        for (size_t k = test * SMC_FIELD_SLOTS; k < (test + 1) * SMC_FIELD_SLOTS; k++)
            term->jacobian[k] = smc_add(graph, term->jacobian[k], jacobian[k]);
    }
}

static smc_expr zero_field(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)data;
    (void)index;
    return leaf == SMC_LEAF_FIELD ? SMC_ZERO : self;
}

sumac_status smc_terms_create(smc_graph *graph, const smc_lowered_form *form,
                              const smc_term_choices *choices, smc_terms *terms, smc_error *error)
{
    *terms = (smc_terms){0};
    SMC_CHECK(SMC_NEW(error, terms->terms, 2 * form->integrand_count));
    for (size_t k = 0; k < form->integrand_count; k++)
        if (form->integrands[k].domain == choices->domain)
            add_integrand(graph, choices, &form->integrands[k], terms);
    for (size_t k = 0; !choices->has_state && k < terms->count; k++) {
        smc_term *const term = &terms->terms[k];
        smc_graph_substitute(graph, term->load, SMC_FIELD_SLOTS, zero_field, NULL, term->load);
        smc_graph_substitute(graph, term->jacobian, SMC_JACOBIAN_SIZE, zero_field, NULL,
                             term->jacobian);
    }
    return smc_graph_status(graph, error);
}
