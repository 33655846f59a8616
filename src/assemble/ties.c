/* The slaves of a plan. Its loads are in loading.c. */
#include "assemble/ties.h"

#include "assemble/planner.h"
#include "base/memory.h"
#include "linalg/vector.h"
#include "space/resolution.h"

#include <inttypes.h>
#include <string.h>

static sumac_status resolve(const smc_planner *planner, const double *prescribed,
                            uint8_t *is_prescribed)
{
    const sumac_problem *const problem = planner->problem;
    smc_tied_field fields[SMC_MAX_FIELDS];
    for (uint32_t f = 0; f < problem->form->field_count; f++)
        fields[f] = (smc_tied_field){
            problem->form->fields[f].declared.name, problem->fields[f].first_unknown,
            problem->fields[f].components, problem->fields[f].space->node_numbers};
    for (uint32_t unknown = 0; problem->fixed && unknown < problem->unknown_count; unknown++)
        is_prescribed[unknown] = smc_problem_unknown(problem, unknown).is_fixed;
    const smc_tied_unknowns unknowns = {problem->unknown_count, problem->form->field_count, fields,
                                        is_prescribed, prescribed};
    const sumac_status status = smc_resolve_equations(&unknowns, &problem->ties,
                                                      &planner->plan->ties.slaves, planner->error);
    if (status == SUMAC_ERROR_INPUT)
        smc_error_prefix(planner->error, "%s: ", problem->mesh->name);
    return status;
}

static sumac_status resolve_at_start(const smc_planner *planner, uint8_t *is_prescribed)
{
    const sumac_problem *const problem = planner->problem;
    const smc_timed_values *const timed = &planner->plan->timed_prescribed;
    double *prescribed = NULL;
    if (timed->count == 0)
        return resolve(planner, problem->prescribed, is_prescribed);
    SMC_CHECK(SMC_NEW(planner->error, prescribed, problem->unknown_count));
    memcpy(prescribed, problem->prescribed, problem->unknown_count * sizeof *prescribed);
    for (size_t k = 0; k < timed->count; k++)
        prescribed[timed->list[k].unknown] = timed->values[k];
    const sumac_status status = resolve(planner, prescribed, is_prescribed);
    free(prescribed);
    return status;
}

sumac_status smc_planner_resolve_ties(smc_planner *planner)
{
    const sumac_problem *const problem = planner->problem;
    const smc_equations *const slaves = &planner->plan->ties.slaves;
    if (problem->ties.count > 0) {
        SMC_CHECK(SMC_NEW(planner->error, planner->is_held, problem->unknown_count));
        SMC_CHECK(resolve_at_start(planner, planner->is_held));
    }
    if (!problem->fixed && slaves->count == 0)
        return SUMAC_OK;
    SMC_CHECK(SMC_NEW(planner->error, planner->held, problem->node_count));
    if (problem->fixed)
        memcpy(planner->held, problem->fixed, problem->node_count);
    for (size_t k = 0; k < slaves->count; k++) {
        const smc_unknown slave = smc_problem_unknown(problem, slaves->list[k].slave);
        planner->held[problem->fields[slave.field].first_node + slave.node] |=
            (uint8_t)(1 << slave.component);
        planner->is_held[slaves->list[k].slave] = 1;
    }
    return SUMAC_OK;
}

/* Takes the gaps and the prescribed masters, or else the free masters. Every slave has a constant
 * term, so that it is set even if it has no master of the kind. */
static sumac_status combine_masters(const smc_planner *planner, bool are_prescribed,
                                    smc_combination *combination)
{
    const smc_equations *const slaves = &planner->plan->ties.slaves;
    smc_combined_term *terms = NULL;
    size_t count = 0;
    SMC_CHECK(SMC_NEW(planner->error, terms, slaves->master_count + slaves->count));
    for (const smc_equation *own = slaves->list; own < slaves->list + slaves->count; own++) {
        const smc_master *const masters = smc_masters_of(slaves, own);
        for (uint32_t k = 0; k < own->master_count; k++)
            if (planner->is_held[masters[k].unknown] == are_prescribed)
                terms[count++] =
                    (smc_combined_term){own->slave, masters[k].unknown, masters[k].weight};
        terms[count++] =
            (smc_combined_term){own->slave, SMC_NO_INDEX, are_prescribed ? own->gap : 0};
    }
    const sumac_status status =
        smc_combination_create(planner->plan, "the ties", terms, count, combination);
    free(terms);
    return status;
}

sumac_status smc_planner_upload_ties(const smc_planner *planner)
{
    smc_ties *const ties = &planner->plan->ties;
    if (ties->slaves.count == 0)
        return SUMAC_OK;
    SMC_CHECK(combine_masters(planner, true, &ties->from_prescribed));
    return combine_masters(planner, false, &ties->from_free);
}

void smc_ties_release(smc_ties *ties)
{
    smc_equations_release(&ties->slaves);
    smc_combination_release(&ties->from_prescribed);
    smc_combination_release(&ties->from_free);
    smc_combination_release(&ties->loading);
    free(ties->loaded);
}

sumac_status smc_ties_prescribe_slaves(const smc_form_plan *plan, const smc_buffer *prescribed)
{
    const smc_span values = smc_whole(prescribed), state = smc_whole(&plan->data.arrays[SMC_STATE]);
    SMC_CHECK(
        smc_combination_run(plan, &plan->ties.from_prescribed, values, (smc_span){0}, values));
    if (state.bytes == 0)
        return SUMAC_OK;
    return smc_combination_run(plan, &plan->ties.from_free, state, values, values);
}

static sumac_status expand(const sumac_plan *base, sumac_vector *vector, bool has_gaps,
                           const char *function)
{
    const smc_form_plan *const plan = (const smc_form_plan *)base;
    SMC_CHECK(smc_plan_check_way(base, &smc_form_way, function));
    const smc_vector_space space =
        smc_numbered_space(base->context, base->numbering, base->choices.schedule.precision);
    SMC_CHECK(smc_vector_check_result(vector, space, 0, function, has_gaps ? "solution" : "mode"));
    const smc_span gaps = has_gaps ? smc_whole(&plan->data.arrays[SMC_INCREMENTS]) : (smc_span){0};
    for (uint32_t k = 0; k < vector->columns; k++) {
        const smc_span column = smc_vector_column(vector, k);
        SMC_CHECK(smc_combination_run(plan, &plan->ties.from_free, column, gaps, column));
    }
    return SUMAC_OK;
}

sumac_status sumac_plan_expand(sumac_plan *plan, sumac_vector *solution)
{
    return expand(plan, solution, true, __func__);
}

sumac_status sumac_plan_expand_mode(sumac_plan *plan, sumac_vector *mode)
{
    return expand(plan, mode, false, __func__);
}

const smc_equations *smc_plan_slaves(const sumac_plan *plan)
{
    static const smc_equations none = {0};
    return plan && plan->way == &smc_form_way ? &((const smc_form_plan *)plan)->ties.slaves : &none;
}

int64_t sumac_plan_slave_count(const sumac_plan *plan)
{
    return (int64_t)smc_plan_slaves(plan)->count;
}

int64_t sumac_plan_master_count(const sumac_plan *plan)
{
    return (int64_t)smc_plan_slaves(plan)->master_count;
}

sumac_status sumac_plan_copy_ties(const sumac_plan *plan, int64_t slave_count, int64_t *slaves,
                                  int64_t *starts, int64_t master_count, int64_t *masters,
                                  double *weights, double *gaps)
{
    SMC_CHECK(smc_plan_check_way(plan, &smc_form_way, __func__));
    const smc_equations *const ties = smc_plan_slaves(plan);
    if (slave_count != (int64_t)ties->count || master_count != (int64_t)ties->master_count)
        return SMC_FAIL(&plan->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the plan has %zu slaves and %zu masters, not %" PRId64 " and %" PRId64,
                        __func__, ties->count, ties->master_count, slave_count, master_count);
    for (size_t k = 0; k < ties->count; k++) {
        if (slaves)
            slaves[k] = ties->list[k].slave;
        if (starts)
            starts[k] = (int64_t)ties->list[k].first_master;
        if (gaps)
            gaps[k] = ties->list[k].gap;
    }
    if (starts)
        starts[slave_count] = master_count;
    for (size_t k = 0; k < ties->master_count; k++) {
        if (masters)
            masters[k] = ties->masters[k].unknown;
        if (weights)
            weights[k] = ties->masters[k].weight;
    }
    return SUMAC_OK;
}
