/* Which blocks of the Jacobian exist, and which are linear and symmetric. Mirrored entries of a
 * symmetric form are often spelled differently, so their residues are compared. */
#include "base/memory.h"
#include "form/describe.h"
#include "form/residues.h"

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
    smc_residues residues = {0};
    uint32_t *jacobians = NULL;
    SMC_TRY(smc_residues_extend(&residues, plain->graph, description->error));
    SMC_TRY(SMC_NEW(description->error, jacobians, (size_t)SMC_DOMAINS * ENTRIES));
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++)
        if (plain->jacobians[domain].count > 0)
            study_term(description, plain->jacobians[domain].terms, domain, residues.values,
                       jacobians + (size_t)domain * ENTRIES);
done:
    free(residues.values);
    free(jacobians);
    return status;
}
