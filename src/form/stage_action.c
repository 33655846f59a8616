#include "form/stage_action.h"

#include "form/kernel_contraction.h"
#include "form/stage_source.h"
#include "form/transform.h"

static smc_expr along_direction(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    const smc_action_request *const request = data;
    smc_graph *const graph = request->graph;
    (void)self;
    if (leaf != SMC_LEAF_FIELD)
        return SMC_ZERO;
    const uint32_t place = (index & SMC_MINUS_SIDE) | smc_unmarked(index);
    const smc_expr direction = smc_leaf_of(graph, leaf, place | SMC_DIRECTION << SMC_RATE_SHIFT);
    if (request->form->highest_rate == 0)
        return direction;
    return smc_multiply(
        graph, direction,
        smc_leaf_of(graph, SMC_LEAF_SETTING, SMC_SETTING_WEIGHTS + smc_rate_of(index)));
}

static smc_expr at_zero_state(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)data;
    return leaf == SMC_LEAF_FIELD && smc_rate_of(index) != SMC_DIRECTION ? SMC_ZERO : self;
}

/* One derivative along the direction costs far less than all the couplings would. */
static sumac_status rewrite_loads(smc_action_request request, smc_action_part part,
                                  smc_rule_term *term, smc_error *error)
{
    smc_graph *const graph = request.graph;
    smc_expr changes[SMC_TEST_SLOTS] = {SMC_ZERO};
    if (part == SMC_ACTION_PRODUCT || request.has_constraints)
        smc_graph_chain(graph, term->load, SMC_TEST_SLOTS, along_direction, &request, changes);
    for (size_t k = 0; k < SMC_TEST_SLOTS; k++)
        term->load[k] = part == SMC_ACTION_PRODUCT ? smc_negate(graph, changes[k])
                                                   : smc_add(graph, term->load[k], changes[k]);
    term->coupling_count = 0;
    if (!request.has_state)
        smc_graph_substitute(graph, term->load, SMC_TEST_SLOTS, at_zero_state, NULL, term->load);
    return smc_contract(graph, term->load, SMC_TEST_SLOTS, term->load, error);
}

static void keep_own_couplings(const smc_action_request *request, smc_rule_term *term)
{
    size_t kept = 0;
    for (size_t k = 0; k < SMC_TEST_SLOTS; k++)
        term->load[k] = SMC_ZERO;
    for (size_t k = 0; k < term->coupling_count; k++) {
        smc_coupling own = term->couplings[k];
        if (own.test / SMC_SLOTS != own.trial / SMC_SLOTS)
            continue;
        if (!request->has_state)
            smc_assume_zero_state(request->graph, &own.value, 1);
        if (own.value != SMC_ZERO)
            term->couplings[kept++] = own;
    }
    term->coupling_count = kept;
}

sumac_status smc_action_rewrite_terms(const smc_action_request *request, smc_action_part part,
                                      smc_rule_terms *terms, smc_error *error)
{
    for (size_t k = 0; k < terms->count; k++)
        if (part == SMC_ACTION_DIAGONAL)
            keep_own_couplings(request, &terms->terms[k]);
        else
            SMC_CHECK(rewrite_loads(*request, part, &terms->terms[k], error));
    return smc_graph_status(request->graph, error);
}

static void mark(const smc_lowered_form *form, uint32_t slot, uint8_t slots[SMC_MAX_FIELDS])
{
    slots[smc_field_of_slot(form, slot)] |= (uint8_t)(1U << slot % SMC_SLOTS);
}

bool smc_action_mark_slots(const smc_lowered_form *form, const smc_rule_terms *terms,
                           uint8_t slots[SMC_MAX_FIELDS])
{
    bool uses_any = false;
    for (size_t t = 0; t < terms->count; t++) {
        const smc_rule_term *const term = &terms->terms[t];
        for (uint32_t slot = 0; slot < SMC_TEST_SLOTS; slot++)
            if (term->load[slot] != SMC_ZERO) {
                mark(form, slot, slots);
                uses_any = true;
            }
        for (size_t k = 0; k < term->coupling_count; k++) {
            mark(form, term->couplings[k].test, slots);
            mark(form, term->couplings[k].trial, slots);
            uses_any = true;
        }
    }
    return uses_any;
}
