#include "assemble/holds.h"

#include "assemble/placing.h"
#include "base/memory.h"
#include "linalg/vector.h"

sumac_status smc_plan_list_held(const smc_form_plan *plan, uint8_t **is_held)
{
    SMC_CHECK(SMC_NEW(&plan->base.context->error, *is_held,
                      smc_numbering_unknown_count(plan->base.numbering)));
    for (uint32_t f = 0; plan->data.fixed && f < plan->supplies.form->field_count; f++) {
        const smc_problem_field *const field = &plan->fields[f];
        for (uint32_t node = 0; node < field->space->node_count; node++)
            for (uint32_t k = 0, mask = plan->data.fixed[field->first_node + node]; mask >> k; k++)
                (*is_held)[field->first_unknown + node * field->components + k] = mask >> k & 1;
    }
    for (size_t k = 0; k < plan->ties.slaves.count; k++)
        (*is_held)[plan->ties.slaves.list[k].slave] = 1;
    return SUMAC_OK;
}

/* With no numbering to take from, the rows become zero. */
static sumac_status create_copy(const smc_form_plan *plan, const uint8_t *is_held,
                                const smc_numbering *from, const smc_numbering *to,
                                smc_combination *copy)
{
    const uint32_t size = (uint32_t)smc_numbering_unknown_count(to);
    smc_combined_term *terms = NULL;
    size_t count = 0;
    for (uint32_t unknown = 0; unknown < size; unknown++)
        count += is_held[unknown];
    SMC_CHECK(SMC_NEW(&plan->base.context->error, terms, count));
    for (uint32_t unknown = 0, k = 0; k < count; unknown++)
        if (is_held[unknown])
            terms[k++] = (smc_combined_term){
                smc_numbering_device_unknown(to, unknown),
                from ? smc_numbering_device_unknown(from, unknown) : SMC_NO_INDEX, from ? 1 : 0};
    const sumac_status status = smc_combination_create(plan, "the constraints", terms, count, copy);
    free(terms);
    return status;
}

static int compare_unknown(const void *key, const void *entry)
{
    const uint32_t unknown = *(const uint32_t *)key;
    const smc_timed_value *const value = entry;
    return (unknown > value->unknown) - (unknown < value->unknown);
}

/* From the rates to their own rows, and to those of their slaves. */
static sumac_status create_drive(smc_holds *holds)
{
    const smc_form_plan *const plan = holds->plan;
    const smc_timed_values *const timed = &plan->timed_prescribed;
    const smc_equations *const slaves = &plan->ties.slaves;
    const smc_numbering *const rows = plan->base.numbering;
    smc_combined_term *terms = NULL;
    uint32_t count = 0;
    if (timed->count == 0)
        return SUMAC_OK;
    SMC_CHECK(smc_buffer_create_reals(plan->base.context, "the values that follow the time",
                                      plan->base.choices.schedule.precision, timed->count, NULL,
                                      &holds->rates));
    SMC_CHECK(SMC_NEW(&plan->base.context->error, terms, timed->count + slaves->master_count));
    for (; count < timed->count; count++)
        terms[count] = (smc_combined_term){
            smc_numbering_device_unknown(rows, timed->list[count].unknown), count, 1};
    for (size_t s = 0; s < slaves->count; s++) {
        const smc_equation *const own = &slaves->list[s];
        const smc_master *const masters = smc_masters_of(slaves, own);
        for (uint32_t k = 0; k < own->master_count; k++) {
            const smc_timed_value *const found = bsearch(
                &masters[k].unknown, timed->list, timed->count, sizeof *found, compare_unknown);
            if (found)
                terms[count++] =
                    (smc_combined_term){smc_numbering_device_unknown(rows, own->slave),
                                        (uint32_t)(found - timed->list), masters[k].weight};
        }
    }
    const sumac_status status =
        smc_combination_create(plan, "the constraints", terms, count, &holds->drive);
    free(terms);
    return status;
}

sumac_status smc_holds_create(smc_form_plan *plan, smc_holds *holds)
{
    sumac_status status = SUMAC_OK;
    const smc_numbering *const rows = plan->base.numbering;
    const smc_numbering *const order = smc_plan_state_order(plan);
    uint8_t *is_held = NULL;
    *holds = (smc_holds){.plan = plan};
    SMC_TRY(smc_plan_list_held(plan, &is_held));
    SMC_TRY(create_copy(plan, is_held, NULL, rows, &holds->clear));
    SMC_TRY(create_copy(plan, is_held, order, rows, &holds->take));
    SMC_TRY(create_copy(plan, is_held, rows, order, &holds->shift));
    SMC_TRY(create_drive(holds));
done:
    free(is_held);
    return status;
}

void smc_holds_release(smc_holds *holds)
{
    smc_combination_release(&holds->clear);
    smc_combination_release(&holds->take);
    smc_combination_release(&holds->shift);
    smc_combination_release(&holds->drive);
    smc_buffer_release(&holds->rates);
}

sumac_status smc_holds_clear(const smc_holds *holds, sumac_vector *vector)
{
    return smc_combination_run(holds->plan, &holds->clear, (smc_span){0}, (smc_span){0},
                               smc_vector_span(vector));
}

static smc_span increments_of(const smc_holds *holds)
{
    return holds->plan ? smc_whole(&holds->plan->data.arrays[SMC_INCREMENTS]) : (smc_span){0};
}

sumac_status smc_holds_take_increments(const smc_holds *holds, sumac_vector *vector)
{
    return smc_combination_run(holds->plan, &holds->take, increments_of(holds), (smc_span){0},
                               smc_vector_span(vector));
}

sumac_status smc_holds_shift_increments(const smc_holds *holds, const sumac_vector *shifts)
{
    return smc_combination_run(holds->plan, &holds->shift, smc_vector_span(shifts),
                               increments_of(holds), increments_of(holds));
}

sumac_status smc_holds_drive(const smc_holds *holds, uint32_t rate, sumac_vector *vector)
{
    smc_form_plan *const plan = holds->plan;
    const smc_timed_values *const timed = &plan->timed_prescribed;
    const smc_span rows = smc_vector_span(vector);
    SMC_CHECK(smc_holds_clear(holds, vector));
    SMC_CHECK(sumac_plan_expand_mode(&plan->base, vector));
    if (timed->count == 0)
        return SUMAC_OK;
    SMC_CHECK(smc_timed_evaluate(plan, timed, smc_plan_time(plan), rate));
    const smc_numbers numbers = {
        .host = timed->values, .place_count = timed->count, .strides = smc_dense_strides(1)};
    SMC_CHECK(smc_place_numbers(plan, &numbers, &(smc_destination){&holds->rates, 1, 0, NULL}));
    return smc_combination_run(plan, &holds->drive, smc_whole(&holds->rates), rows, rows);
}
