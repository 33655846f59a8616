#include "sum/pass.h"

#include "sum/strategies.h"

bool smc_schedule_is_for_gpu(const smc_schedule *schedule, const smc_device_traits *traits)
{
    return schedule->shape == SMC_SHAPE_AUTO ? traits->is_gpu : schedule->shape == SMC_SHAPE_GPU;
}

static sumac_status plan_strategy(smc_draft *draft)
{
    switch (draft->request->schedule->strategy) {
    case SMC_RANK:
        return smc_plan_rank(draft);
    case SMC_GLOBALNZ:
        return smc_plan_globalnz(draft);
    case SMC_ATOMIC:
        return smc_plan_atomic(draft);
    case SMC_TILED:
        break;
    }
    return draft->is_for_gpu ? smc_plan_tiled_gpu(draft) : smc_plan_tiled_cpu(draft);
}

sumac_status smc_pass_create(const smc_pass_request *request, smc_pass *pass)
{
    smc_draft draft;
    smc_draft_begin(request, pass, &draft);
    return smc_draft_end(&draft, plan_strategy(&draft));
}

sumac_status smc_pass_run(const smc_pass *pass, const smc_buffer *values)
{
    if (pass->needs_zeros)
        SMC_CHECK(smc_buffer_zero(values));
    for (uint32_t k = 0; k < pass->launch_count; k++) {
        const smc_launch *const launch = &pass->launches[k];
        SMC_CHECK(smc_kernel_set_buffer(&launch->kernel, 0, values));
        SMC_CHECK(smc_kernel_launch(&launch->kernel, launch->groups, launch->group_size));
    }
    return SUMAC_OK;
}

void smc_pass_release(smc_pass *pass)
{
    for (uint32_t k = 0; k < pass->launch_count; k++)
        smc_kernel_release(&pass->launches[k].kernel);
    for (size_t k = 0; k < SMC_PASS_BUFFERS; k++)
        smc_buffer_release(&pass->buffers[k]);
    *pass = (smc_pass){0};
}
