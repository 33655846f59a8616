/* Reactions are what is left of the residual where unknowns are prescribed. Constraints take that
 * out of a plan's F, so a second plan, of the problem without them, assembles it. */
#include "assemble/planner.h"
#include "base/memory.h"
#include "post/results.h"

#include <string.h>

static sumac_status plan_without_constraints(sumac_results *results)
{
    const smc_snapshot *const snapshot = &results->snapshot;
    sumac_options *options = NULL;
    sumac_problem free_body = *snapshot->problem;
    free_body.fixed = free_body.loaded = NULL;
    free_body.prescribed = free_body.loads = NULL;
    free_body.prescribed_in_time = free_body.loads_in_time = NULL;
    free_body.ties = (smc_equations){0};
    free_body.state = snapshot->arrays[SMC_STATE];
    free_body.time = snapshot->settings[SMC_SETTING_TIME];
    for (uint32_t rate = 1; rate < SMC_RATES; rate++)
        free_body.rates[rate - 1] = snapshot->arrays[smc_state_array(rate)];
    memset(free_body.requestables, 0, sizeof free_body.requestables);
    SMC_CHECK(
        smc_options_create_for_vector(results->context, &snapshot->plan->base.choices, &options));
    const sumac_status status = smc_form_plan_create(&free_body, options, &results->free_plan);
    sumac_options_destroy(options);
    return status;
}

/* A support that holds a master bears its slaves too. */
static void add_loads_and_slaves(const smc_snapshot *snapshot, double *forces)
{
    const smc_form_plan *const plan = snapshot->plan;
    const smc_equations *const slaves = &plan->ties.slaves;
    for (uint32_t f = 0; snapshot->loads && f < plan->supplies.form->field_count; f++) {
        const smc_problem_field *const field = &plan->fields[f];
        for (uint32_t node = 0, k = field->first_unknown; node < field->space->node_count; node++)
            for (uint32_t component = 0; component < field->components; component++, k++)
                if (plan->ties.loaded[field->first_node + node] >> component & 1)
                    forces[k] += snapshot->loads[k];
    }
    for (size_t s = 0; s < slaves->count; s++) {
        const smc_equation *const own = &slaves->list[s];
        const smc_master *const masters = smc_masters_of(slaves, own);
        for (uint32_t k = 0; k < own->master_count; k++)
            forces[masters[k].unknown] += masters[k].weight * forces[own->slave];
    }
}

static sumac_status find_forces(sumac_results *results)
{
    sumac_status status = SUMAC_OK;
    const uint32_t count = results->snapshot.problem->unknown_count;
    sumac_vector *vector = NULL;
    double *forces = NULL;
    smc_context_start_timer(results->context, "reactions");
    if (!results->free_plan)
        SMC_TRY(plan_without_constraints(results));
    SMC_TRY(smc_snapshot_give(&results->snapshot, (smc_form_plan *)results->free_plan));
    SMC_TRY(sumac_plan_create_vector(results->free_plan, &vector));
    SMC_TRY(sumac_plan_assemble(results->free_plan, NULL, vector));
    SMC_TRY(sumac_plan_wait(results->free_plan));
    SMC_TRY(SMC_NEW(&results->context->error, forces, count));
    SMC_TRY(sumac_vector_read(vector, forces, count));
    add_loads_and_slaves(&results->snapshot, forces);
    results->forces = forces;
    forces = NULL;
done:
    smc_context_stop_timer(results->context);
    sumac_vector_destroy(vector);
    free(forces);
    return status;
}

/* Leaves in `masks` the prescribed components of the group's nodes. */
static sumac_status find_supports(const sumac_results *results, const smc_problem_field *field,
                                  const char *name, const char *group, uint8_t *masks)
{
    const uint8_t *const fixed = results->snapshot.plan->data.fixed;
    bool has_any = false;
    SMC_CHECK(smc_mark_group_nodes(field->space, group, masks));
    for (uint32_t node = 0; node < field->space->node_count; node++) {
        masks[node] = fixed && masks[node] ? fixed[field->first_node + node] : 0;
        has_any |= masks[node] != 0;
    }
    if (has_any)
        return SUMAC_OK;
    return SMC_FAIL(&results->context->error, SUMAC_ERROR_INPUT,
                    "%s: '%s' is not fixed anywhere%s%s%s, so it has no reaction",
                    field->space->mesh->name, name, group ? " in '" : "", group ? group : "",
                    group ? "'" : "");
}

sumac_status sumac_results_reaction(sumac_results *results, const char *field, const char *group,
                                    double *values, int64_t count)
{
    sumac_status status = SUMAC_OK;
    uint32_t index = 0;
    uint8_t *masks = NULL;
    if (!results)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&results->context->error, field);
    SMC_CHECK(smc_find_field(results->snapshot.problem->form, field, strlen(field), &index));
    const smc_problem_field *const own = &results->snapshot.plan->fields[index];
    SMC_CHECK(smc_results_check_room(results, __func__, field, values, count, own->components));
    SMC_CHECK(smc_results_check_updated(results));
    SMC_TRY(SMC_NEW(&results->context->error, masks, own->space->node_count));
    SMC_TRY(find_supports(results, own, field, group, masks));
    if (!results->forces)
        SMC_TRY(find_forces(results));
    memset(values, 0, own->components * sizeof *values);
    for (size_t node = 0; node < own->space->node_count; node++)
        for (uint32_t k = 0; masks[node] >> k; k++)
            if (masks[node] >> k & 1)
                values[k] -= results->forces[own->first_unknown + node * own->components + k];
done:
    free(masks);
    return status;
}
