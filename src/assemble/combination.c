#include "assemble/combination.h"

#include "assemble/form_plan.h"
#include "base/memory.h"

static sumac_status launch(const smc_form_plan *plan, const smc_combination *combination,
                           uint64_t count, smc_span from, smc_span base, smc_span to)
{
    const size_t size = smc_real_size(plan->base.choices.schedule.precision);
    const uint64_t offsets[] = {from.offset / size, base.offset / size, to.offset / size};
    const smc_argument arguments[] = {{.buffer = &combination->targets},
                                      {.buffer = &combination->starts},
                                      {.buffer = &combination->sources},
                                      {.buffer = &combination->weights},
                                      {.buffer = from.buffer},
                                      SMC_BY_VALUE(offsets[0]),
                                      {.buffer = base.buffer},
                                      SMC_BY_VALUE(offsets[1]),
                                      {.buffer = to.buffer},
                                      SMC_BY_VALUE(offsets[2])};
    return smc_data_kernel_run(&combination->kernel, count, arguments, SMC_LENGTH(arguments));
}

sumac_status smc_combination_create(const smc_form_plan *plan, const char *label,
                                    const smc_combined_term *terms, size_t count,
                                    smc_combination *combination)
{
    sumac_status status = SUMAC_OK;
    sumac_context *const context = plan->base.context;
    uint32_t *targets = NULL, *sources = NULL;
    uint64_t *starts = NULL;
    double *weights = NULL;
    size_t rows = 0;
    *combination = (smc_combination){0};
    if (count == 0)
        return SUMAC_OK;
    SMC_TRY(SMC_NEW(&context->error, targets, count));
    SMC_TRY(SMC_NEW(&context->error, starts, count + 1));
    SMC_TRY(SMC_NEW(&context->error, sources, count));
    SMC_TRY(SMC_NEW(&context->error, weights, count));
    for (size_t k = 0; k < count; k++) {
        if (k == 0 || terms[k].target != terms[k - 1].target)
            targets[rows++] = terms[k].target;
        starts[rows] = k + 1;
        sources[k] = terms[k].source;
        weights[k] = terms[k].weight;
    }
    combination->target_count = rows;
    SMC_TRY(
        smc_buffer_create(context, label, rows * sizeof *targets, targets, &combination->targets));
    SMC_TRY(smc_buffer_create(context, label, (rows + 1) * sizeof *starts, starts,
                              &combination->starts));
    SMC_TRY(
        smc_buffer_create(context, label, count * sizeof *sources, sources, &combination->sources));
    SMC_TRY(smc_buffer_create_reals(context, label, plan->base.choices.schedule.precision, count,
                                    weights, &combination->weights));
    SMC_TRY(smc_data_kernel_create(plan, "combine", &combination->kernel));
    SMC_TRY(launch(plan, combination, 0, (smc_span){0}, (smc_span){0}, (smc_span){0}));
done:
    free(targets);
    free(starts);
    free(sources);
    free(weights);
    return status;
}

void smc_combination_release(smc_combination *combination)
{
    smc_kernel_release(&combination->kernel.kernel);
    smc_buffer_release(&combination->targets);
    smc_buffer_release(&combination->starts);
    smc_buffer_release(&combination->sources);
    smc_buffer_release(&combination->weights);
}

sumac_status smc_combination_run(const smc_form_plan *plan, const smc_combination *combination,
                                 smc_span from, smc_span base, smc_span to)
{
    if (combination->target_count == 0)
        return SUMAC_OK;
    return launch(plan, combination, combination->target_count, from, base, to);
}
