#include "sum/pass.h"

#include "sum/ranks.h"
#include "sum/strategies.h"

#include <inttypes.h>

bool smc_schedule_is_for_gpu(const smc_schedule *schedule, const smc_device_traits *traits)
{
    return schedule->shape == SMC_SHAPE_AUTO ? traits->is_gpu : schedule->shape == SMC_SHAPE_GPU;
}

/* A place has only so many bits for the distance between a block's rows. */
static sumac_status check_strides(const smc_draft *draft)
{
    const smc_target *const target = draft->request->target;
    const uint64_t limit = (UINT64_MAX >> SMC_PLACE_OFFSET_BITS) / target->block_rows;
    if (!smc_target_is_strided(target) || draft->request->incidence->column_count <= limit)
        return SUMAC_OK;
    for (uint32_t row = 0; row < target->row_count; row++)
        if (smc_target_row_length(target, row) > limit)
            return SMC_FAIL(
                draft->error, SUMAC_ERROR_UNSUPPORTED,
                "a row has more than the %" PRIu64 " blocks that the layout 'csr' takes", limit);
    return SUMAC_OK;
}

/* The strategies would take SMC_SKIPPED for a node's number. */
static sumac_status check_node_inputs(const smc_draft *draft)
{
    const smc_pass_request *const request = draft->request;
    if (request->element->node_inputs > 0 && smc_incidence_skips_rows(request->incidence))
        return SMC_FAIL(draft->error, SUMAC_ERROR_UNSUPPORTED,
                        "an element that reads values at its nodes cannot skip rows");
    return SUMAC_OK;
}

static sumac_status plan_strategy(smc_draft *draft)
{
    const smc_target *const target = draft->request->target;
    if (smc_target_entry_count(target) == 0 ||
        smc_contribution_count(target, draft->request->incidence) == 0) {
        smc_draft_count_entries(draft, 0);
        return SUMAC_OK;
    }
    SMC_CHECK(check_strides(draft));
    SMC_CHECK(check_node_inputs(draft));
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

sumac_status smc_pass_bind(const smc_pass *pass, smc_binder *bind, const void *owner)
{
    return pass->launch_count ? bind(owner, &pass->launches[0].kernel, pass->first_bound)
                              : SUMAC_OK;
}

sumac_status smc_pass_run(const smc_pass *pass, smc_span values)
{
    if (pass->needs_zeros)
        SMC_CHECK(smc_span_zero(values));
    for (uint32_t k = 0; k < pass->launch_count; k++) {
        const smc_launch *const launch = &pass->launches[k];
        SMC_CHECK(smc_kernel_set_buffer(&launch->kernel, SMC_VALUES_ARGUMENT, values.buffer));
        SMC_CHECK(smc_kernel_set_count(&launch->kernel, SMC_OFFSET_ARGUMENT,
                                       values.offset / pass->real_size));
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
