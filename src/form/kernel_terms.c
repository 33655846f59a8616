#include "form/kernel_terms.h"

#include "base/memory.h"

#include <string.h>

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

sumac_status smc_terms_create(const smc_rule_terms *sparse, smc_terms *terms, smc_error *error)
{
    *terms = (smc_terms){0};
    SMC_CHECK(SMC_NEW(error, terms->terms, sparse->count));
    for (; terms->count < sparse->count; terms->count++) {
        const smc_rule_term *const from = &sparse->terms[terms->count];
        smc_term *const term = &terms->terms[terms->count];
        term->degree = from->degree;
        term->is_lumped = from->is_lumped;
        memcpy(term->load, from->load, sizeof term->load);
        for (size_t k = 0; k < from->coupling_count; k++) {
            const smc_coupling *const own = &from->couplings[k];
            term->jacobian[own->test * SMC_FIELD_SLOTS + own->trial] = own->value;
        }
    }
    return SUMAC_OK;
}
