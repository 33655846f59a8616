#include "base/memory.h"
#include "sum/strategies.h"

enum {
    RUNS_A_CORE = 4,
    GROUP_SIZE = 128,
    LOCAL_BYTES = 24 << 10,
    /* With few cells under way at once, what they write to stays in a GPU's cache. */
    MAX_GROUP_CELLS = 64,
};

static sumac_status shape_for_cpu(smc_draft *draft, smc_launch *launch)
{
    size_t scratch = 0;
    smc_draft_choose_lanes(draft, &scratch);
    launch->group_size = 1;
    launch->groups = (size_t)draft->traits->compute_units * RUNS_A_CORE;
    return smc_draft_reserve_scratch(draft, scratch, &launch->groups);
}

static sumac_status shape_for_gpu(smc_draft *draft, smc_launch *launch)
{
    const smc_element *const element = draft->request->element;
    const size_t block_size = smc_target_block_size(draft->request->target);
    const size_t staged_size = block_size > 1 ? block_size : 0;
    const size_t state_stride = element->state_size | 1;
    const size_t room = smc_draft_local_reals(draft, LOCAL_BYTES);
    size_t group_size = smc_draft_group_size(draft, GROUP_SIZE);
    while (group_size > 1 && group_size * staged_size > room / 2)
        group_size /= 2;

    const size_t fitting = (room - SMC_MIN(room, group_size * staged_size)) / state_stride;
    const size_t busy = SMC_MIN(smc_divide_up(group_size, element->parts), MAX_GROUP_CELLS);
    const bool is_local = fitting > 0;
    const size_t cells = is_local ? SMC_MIN(fitting, busy) : 1;
    smc_draft_define(draft, "LANES", 1);
    smc_draft_define(draft, "GROUP_SIZE", group_size);
    smc_draft_define(draft, "GROUP_CELLS", cells);
    smc_draft_define(draft, "LOCAL_STATE", is_local);
    smc_draft_define_state_space(draft, is_local ? "local" : "global");
    launch->group_size = group_size;
    launch->groups = smc_divide_up(launch->count, cells);
    if (is_local)
        return SUMAC_OK;
    return smc_draft_reserve_scratch(draft, state_stride, &launch->groups);
}

size_t smc_sweep_block_shares(const smc_draft *draft)
{
    return draft->is_for_gpu ? smc_target_block_size(draft->request->target) : 1;
}

sumac_status smc_plan_sweep(smc_draft *draft, const char *strategy_file)
{
    static const smc_pass_buffer buffers[] = {SMC_PASS_NODES, SMC_PASS_SLOTS, SMC_PASS_PLACES};
    const smc_incidence *const incidence = draft->request->incidence;
    smc_launch launch = {.count = incidence->item_count};
    if (draft->request->element->node_inputs > 0)
        SMC_CHECK(smc_draft_upload(draft, SMC_PASS_NODES, "the cells' nodes",
                                   launch.count * incidence->item_nodes * sizeof *incidence->nodes,
                                   incidence->nodes));
    SMC_CHECK(smc_draft_upload_labels(draft, NULL, launch.count));
    SMC_CHECK(draft->is_for_gpu ? shape_for_gpu(draft, &launch) : shape_for_cpu(draft, &launch));
    smc_draft_define(draft, "ITEM_VALUES",
                     smc_target_block_size(draft->request->target) / smc_sweep_block_shares(draft));
    smc_draft_include_common(draft);
    if (!draft->is_for_gpu)
        smc_source_include(&draft->source, "kernels/prefetch.cl");
    smc_source_include(&draft->source, strategy_file);
    smc_source_include(&draft->source,
                       draft->is_for_gpu ? "kernels/sweep_gpu.cl" : "kernels/sweep_cpu.cl");
    return smc_draft_launch_element(draft, "sweep", launch, buffers, SMC_LENGTH(buffers));
}
