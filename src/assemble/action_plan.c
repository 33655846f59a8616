/* Making the stages of a plan without a matrix. */
#include "assemble/action_parts.h"
#include "assemble/contributions.h"
#include "base/memory.h"

void smc_action_destroy(smc_action *action)
{
    if (!action)
        return;
    for (size_t k = 0; k < action->count; k++)
        for (size_t part = 0; part < SMC_ACTION_PARTS; part++)
            smc_stage_destroy(action->integrals[k].stages[part]);
    smc_buffer_release(&action->vectors);
    smc_buffer_release(&action->starts);
    smc_buffer_release(&action->places);
    smc_buffer_release(&action->direction);
    smc_kernel_release(&action->take_direction.kernel);
    smc_kernel_release(&action->sum_rows.kernel);
    smc_combination_release(&action->to_masters);
    smc_combination_release(&action->to_diagonal);
    smc_buffer_release(&action->probes.unknowns);
    smc_buffer_release(&action->probes.product);
    smc_kernel_release(&action->probes.copy_listed.kernel);
    free(action->probes.round_ends);
    free(action->integrals);
    free(action);
}

static sumac_status drop_idle_items(smc_planner *planner, smc_items *items, bool *has_constraints)
{
    smc_rule_terms terms = {0};
    smc_contributions found = {0};
    sumac_status status =
        smc_items_create_terms(planner, items, planner->problem->state != NULL, &terms);
    if (status == SUMAC_OK)
        status = smc_contributions_find(planner, &terms, items, &found);
    *has_constraints = found.constrained_count > 0;
    smc_contributions_release(&found);
    smc_rule_terms_release(&terms);
    return status;
}

static sumac_status add_integral(smc_planner *planner, smc_items *items, smc_action *action)
{
    sumac_status status = SUMAC_OK;
    smc_action_request request = {planner->binding.graph, &planner->binding.form,
                                  .has_state = planner->problem->state != NULL};
    smc_rule_terms terms[SMC_ACTION_PARTS] = {{0}};
    uint8_t slots[SMC_MAX_FIELDS] = {0};
    bool is_needed[SMC_ACTION_PARTS] = {false}, has_any = false;
    SMC_CHECK(drop_idle_items(planner, items, &request.has_constraints));
    for (smc_action_part part = SMC_ACTION_LOAD; items->count > 0 && part < SMC_ACTION_PARTS;
         part++) {
        SMC_TRY(smc_items_create_terms(planner, items, true, &terms[part]));
        SMC_TRY(smc_action_rewrite_terms(&request, part, &terms[part], planner->error));
        is_needed[part] = smc_action_mark_slots(request.form, &terms[part], slots);
        has_any |= is_needed[part];
    }
    if (!has_any)
        goto done;
    smc_action_integral *const own = &action->integrals[action->count++];
    own->items = items;
    for (size_t part = 0; part < SMC_ACTION_PARTS; part++) {
        const smc_integral_request wanted = {
            items,
            &terms[part],
            .stored_slots = slots,
            .makes_diagonal = part == SMC_ACTION_DIAGONAL,
            .blames_no_cell = part == SMC_ACTION_PRODUCT,
            .direction = part == SMC_ACTION_LOAD ? &planner->plan->data.arrays[SMC_INCREMENTS]
                                                 : &action->direction};
        if (!is_needed[part])
            continue;
        SMC_TRY(smc_stage_create_integral(planner, &wanted, NULL, &own->stages[part]));
        own->layout = smc_stage_layout_of(own->stages[part]);
    }
done:
    for (size_t part = 0; part < SMC_ACTION_PARTS; part++)
        smc_rule_terms_release(&terms[part]);
    return status;
}

static sumac_status create_vectors(const smc_planner *planner, smc_action *action)
{
    const sumac_plan *const plan = &planner->plan->base;
    const size_t size = smc_real_size(plan->choices.schedule.precision);
    size_t bytes = 0;
    for (size_t k = 0; k < action->count; k++) {
        smc_action_integral *const own = &action->integrals[k];
        own->vectors = (smc_span){&action->vectors, bytes, own->layout->vector_values * size};
        bytes += own->vectors.bytes;
    }
    return smc_buffer_create_scratch(plan->context, "the element vectors", bytes, &action->vectors);
}

static sumac_status plan_action(smc_planner *planner, smc_domain_items domains[SMC_DOMAINS])
{
    size_t list_count = 0;
    SMC_CHECK(SMC_NEW(planner->error, planner->plan->action, 1));
    smc_action *const action = planner->plan->action;
    const sumac_plan *const plan = &planner->plan->base;
    SMC_CHECK(smc_buffer_create(plan->context, "the operator's input",
                                planner->problem->unknown_count *
                                    smc_real_size(plan->choices.schedule.precision),
                                NULL, &action->direction));
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++) {
        if (smc_binding_has_integral(&planner->binding, domain))
            SMC_CHECK(smc_domain_items_create(planner, domain, &domains[domain]));
        list_count += domains[domain].count;
    }
    SMC_CHECK(SMC_NEW(planner->error, action->integrals, list_count));
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++)
        for (size_t k = 0; k < domains[domain].count; k++)
            SMC_CHECK(add_integral(planner, &domains[domain].lists[k], action));
    SMC_CHECK(create_vectors(planner, action));
    SMC_CHECK(smc_action_plan_rows(planner, action));
    SMC_CHECK(smc_action_plan_ties(planner, action));
    SMC_CHECK(smc_action_plan_probes(planner, action));
    return smc_action_build_kernels(planner->plan);
}

sumac_status smc_planner_add_action(smc_planner *planner)
{
    smc_domain_items domains[SMC_DOMAINS] = {0};
    const sumac_status status = plan_action(planner, domains);
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++)
        smc_domain_items_release(&domains[domain]);
    return status;
}
