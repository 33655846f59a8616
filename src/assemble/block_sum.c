#include "assemble/block_sum.h"

#include "assemble/block_batches.h"
#include "assemble/weighting.h"
#include "base/memory.h"
#include "sum/stored.h"

/* K or F. */
typedef struct summed {
    smc_buffer values;
    smc_span *spans; /* of the values, by source */
    smc_weighting weighting;
    smc_stored stored;
    smc_pass prescribing;
} summed;

struct smc_block_sum {
    const smc_form_plan *plan;
    summed matrix, vector;
    smc_lifting lifting;
};

static void release_summed(summed *own)
{
    smc_buffer_release(&own->values);
    free(own->spans);
    smc_weighting_release(&own->weighting);
    smc_stored_release(&own->stored);
    smc_pass_release(&own->prescribing);
}

void smc_block_sum_destroy(smc_block_sum *sum)
{
    if (!sum)
        return;
    release_summed(&sum->matrix);
    release_summed(&sum->vector);
    smc_lifting_release(&sum->lifting);
    free(sum);
}

static sumac_status list_batches(smc_block_sum *sum, const smc_block_source *sources, size_t count,
                                 smc_block_batches *batches)
{
    const smc_choices *const choices = &sum->plan->base.choices;
    const size_t size = smc_real_size(choices->schedule.precision);
    SMC_CHECK(SMC_NEW(batches->planner->error, sum->matrix.spans, count));
    SMC_CHECK(SMC_NEW(batches->planner->error, sum->vector.spans, count));
    for (size_t k = 0; k < count; k++) {
        sum->matrix.spans[k] = (smc_span){&sum->matrix.values, batches->values.matrices * size,
                                          sources[k].layout->matrix_values * size};
        sum->vector.spans[k] = (smc_span){&sum->vector.values, batches->values.vectors * size,
                                          sources[k].layout->vector_values * size};
        SMC_CHECK(smc_block_batches_add(batches, &sources[k]));
    }
    SMC_CHECK(smc_weightings_create(batches, &sum->matrix.weighting, &sum->vector.weighting));
    if (!batches->planner->prescribed || choices->is_vector_only)
        return SUMAC_OK;
    return smc_block_batches_add_diagonals(batches);
}

static sumac_status plan_sums(smc_block_sum *sum, const smc_block_batches *batches,
                              sumac_plan *plan)
{
    const smc_precision precision = plan->choices.schedule.precision;
    const smc_stored_request request = {.connectivity = batches->connectivity,
                                        .schedule = &plan->choices.schedule,
                                        .rows = plan->numbering,
                                        .columns = plan->numbering,
                                        .layout = plan->choices.layout};
    SMC_CHECK(smc_buffer_create_reals(plan->context, "the element matrices", precision,
                                      batches->values.matrices, NULL, &sum->matrix.values));
    SMC_CHECK(smc_buffer_create_reals(plan->context, "the element vectors", precision,
                                      batches->values.vectors, NULL, &sum->vector.values));
    SMC_CHECK(smc_stored_plan(&request, &plan->pattern, &sum->matrix.stored, &sum->vector.stored));
    if (!plan->choices.is_vector_only)
        return SUMAC_OK;
    smc_stored_release(&sum->matrix.stored);
    smc_pattern_release(plan->pattern);
    plan->pattern = NULL;
    return SUMAC_OK;
}

static sumac_status plan_prescribing(const smc_planner *planner, smc_target target, summed *own)
{
    const smc_form_plan *const plan = planner->plan;
    target.prescribed = planner->prescribed;
    return smc_pass_create_prescribing(plan->base.context, &plan->base.choices.schedule, &target,
                                       &plan->data.arrays[SMC_INCREMENTS], &own->prescribing);
}

static sumac_status plan_constraints(smc_block_sum *sum, const smc_block_batches *batches)
{
    const sumac_plan *const plan = &sum->plan->base;
    const smc_axis axis = {plan->numbering, plan->numbering};
    SMC_CHECK(smc_lifting_create(sum->plan, &batches->lifted, &sum->lifting));
    if (plan->pattern)
        SMC_CHECK(plan_prescribing(batches->planner, smc_matrix_target(plan->pattern, axis, axis),
                                   &sum->matrix));
    return plan_prescribing(batches->planner, smc_vector_target(axis), &sum->vector);
}

sumac_status smc_block_sum_create(smc_planner *planner, const smc_block_source *sources,
                                  size_t count, smc_block_sum **sum)
{
    sumac_status status = SUMAC_OK;
    smc_block_batches batches;
    SMC_CHECK(SMC_NEW(planner->error, *sum, 1));
    (*sum)->plan = planner->plan;
    SMC_TRY(smc_block_batches_begin(planner, &batches));
    SMC_TRY(list_batches(*sum, sources, count, &batches));
    SMC_TRY(plan_sums(*sum, &batches, &planner->plan->base));
    if (planner->prescribed)
        SMC_TRY(plan_constraints(*sum, &batches));
done:
    smc_block_batches_release(&batches);
    return status;
}

smc_span smc_block_sum_matrices(const smc_block_sum *sum, size_t source)
{
    return sum->matrix.spans[source];
}

smc_span smc_block_sum_vectors(const smc_block_sum *sum, size_t source)
{
    return sum->vector.spans[source];
}

static sumac_status run_summed(const summed *own, smc_span target)
{
    SMC_CHECK(smc_weighting_run(&own->weighting, &own->values));
    SMC_CHECK(smc_stored_run(&own->stored, smc_whole(&own->values), false, target));
    return smc_pass_run(&own->prescribing, target);
}

sumac_status smc_block_sum_matrix(const smc_block_sum *sum, smc_span matrix)
{
    return run_summed(&sum->matrix, matrix);
}

sumac_status smc_block_sum_vector(const smc_block_sum *sum, smc_span vector)
{
    SMC_CHECK(smc_lifting_run(&sum->lifting, &sum->matrix.values,
                              &sum->plan->data.arrays[SMC_INCREMENTS], &sum->vector.values,
                              &sum->plan->base.failure));
    return run_summed(&sum->vector, vector);
}
