/* Fails each allocation in turn, while a context is opened, profiled and traced. */
#include "device/buffer.h"
#include "device/fixture.h"
#include "support/faults.h"
#include "support/tap.h"

static long run(sumac_context *context, const host_opencl *host)
{
    long failures = 0;
    smc_buffer own, shared;
    sumac_output *output = NULL;
    const char *report = NULL;
    PERSIST(sumac_context_set_profiling(context, SUMAC_PROFILING_TRACE));
    PERSIST(sumac_context_begin_region(context, "all"));
    PERSIST(host ? sumac_context_adopt_opencl(context, host->context, host->device, NULL)
                 : sumac_context_open_device(context, NULL));
    PERSIST(smc_buffer_create(context, "own", 4, "abc", &own));
    PERSIST(smc_buffer_create_shared(context, "shared", 4, &shared));
    PERSIST(sumac_context_end_region(context, "all"));
    PERSIST(sumac_context_timer_report(context, &report));
    PERSIST(sumac_output_create(context, &output));
    PERSIST(sumac_output_add_trace(output, "/dev/null"));
    sumac_output_destroy(output);
    smc_buffer_release(&own);
    smc_buffer_release(&shared);
    return failures;
}

static void test_each_allocation(const host_opencl *host, const char *way)
{
    long failures = 0;
    bool is_clean = true, is_done = false;
    for (long allowed = 0; !is_done; allowed++) {
        sumac_context *const context = new_context();
        fault_after(allowed);
        failures += run(context, host);
        is_done = fault_cancel();
        is_clean = is_clean && context->held_bytes == 0 && context->allocations == 2 &&
                   context->references == 1 && !context->timers.running;
        sumac_context_destroy(context);
    }
    tap_ok(failures > 0 && is_clean, "%s: %ld failures are reported, and leave no trace", way,
           failures);
}

int main(void)
{
    const host_opencl host = host_opencl_create();
    test_each_allocation(&host, "adopting");
    /* A GPU's driver takes a good part of a second to create each context. */
    if (tap_is_full())
        test_each_allocation(NULL, "opening");
    else
        tap_skip("only in make check-full", "opening");
    require_cl(clReleaseContext(host.context));
    return tap_done();
}
