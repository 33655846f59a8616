#include "sum/gather.h"

#include "base/memory.h"

#include <string.h>

enum { GPU_GROUP_SIZE = 128, GPU_GROUPS_A_UNIT = 16 };

static sumac_status launch(const smc_launch *gather, const smc_buffer *list, smc_span from,
                           smc_span to)
{
    const smc_kernel *const kernel = &gather->kernel;
    const size_t word = sizeof(uint32_t);
    uint32_t index = 0;
    SMC_CHECK(smc_kernel_set_count(kernel, index++, list->bytes / word));
    SMC_CHECK(smc_kernel_set_count(kernel, index++, to.bytes / SMC_MAX(list->bytes, 1)));
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, list));
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, from.buffer));
    SMC_CHECK(smc_kernel_set_count(kernel, index++, from.offset / word));
    SMC_CHECK(smc_kernel_set_buffer(kernel, index++, to.buffer));
    SMC_CHECK(smc_kernel_set_count(kernel, index++, to.offset / word));
    return smc_kernel_launch(kernel, gather->groups, gather->group_size);
}

sumac_status smc_gather_create(sumac_context *context, const smc_schedule *schedule,
                               smc_launch *gather)
{
    static const smc_buffer none = {0};
    const smc_device_traits *const traits = &context->device->traits;
    const bool is_for_gpu = smc_schedule_is_for_gpu(schedule, traits);
    smc_text source = {0};
    gather->group_size = is_for_gpu ? SMC_MIN(GPU_GROUP_SIZE, traits->max_group_size) : 1;
    gather->groups = (size_t)traits->compute_units * (is_for_gpu ? GPU_GROUPS_A_UNIT : 1);
    smc_text_add(&source, "#define GROUP_SIZE %zu\n", gather->group_size);
    smc_source_include(&source, "kernels/gather.cl");
    sumac_status status = smc_kernel_create(context, &source, "gather_records", &gather->kernel);
    smc_text_release(&source);
    SMC_CHECK(status);
    /* Some drivers finish compiling at the first launch. */
    smc_context_start_timer(context, "build");
    status = launch(gather, &none, smc_whole(&none), smc_whole(&none));
    if (status == SUMAC_OK)
        status = smc_device_finish(context);
    smc_context_stop_timer(context);
    return status;
}

sumac_status smc_gather_run(const smc_launch *gather, const smc_buffer *list, smc_span from,
                            smc_span to)
{
    return to.bytes > 0 ? launch(gather, list, from, to) : SUMAC_OK;
}

void smc_gather_on_host(const uint32_t *list, size_t count, size_t bytes, const void *from,
                        void *to)
{
    for (size_t k = 0; k < count; k++)
        memcpy((char *)to + k * bytes, (const char *)from + list[k] * bytes, bytes);
}
