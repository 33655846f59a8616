#include "base/hash.h"
#include "device/device.h"
#include "support/faults.h"
#include "support/tap.h"

#include <sumac_cl.h>

static long allowed; /* allocations before this round's fault; it has none if negative */

typedef struct outcome {
    long failures;
    uint64_t digest;
    bool had_fault, is_clean;
} outcome;

void fault_start(void)
{
    fault_after(allowed);
}

void fault_digest(uint64_t *digest, const void *bytes, size_t size)
{
    *digest = 31 * *digest + smc_hash_bytes(bytes, size);
}

/* A new context must make everything anew. Only its programs are lent by `keeper`, since building
 * them in every round would take hours. */
static outcome run_round(sumac_context *keeper, fault_scenario *scenario)
{
    outcome result = {0};
    sumac_context *context = NULL;
    fault_watch_blocks();
    tap_require(sumac_context_create(&context), NULL);
    tap_require(sumac_context_adopt_opencl(context, NULL, NULL, keeper->device->queue), context);
    context->device->programs = keeper->device->programs;
    result.failures = scenario(context, &result.digest);
    result.had_fault = !fault_cancel();
    tap_require(sumac_context_fence(context), context);
    keeper->device->programs = context->device->programs;
    context->device->programs = NULL;
    result.is_clean = context->references == 1 && !context->timers.running;
    sumac_context_destroy(context);
    result.is_clean &= fault_leaked_blocks() == 0;
    return result;
}

void fault_sweep(const char *name, fault_scenario *scenario, long quick_stride)
{
    sumac_context *keeper = NULL;
    tap_require(sumac_context_create(&keeper), NULL);
    tap_require(sumac_context_open_device(keeper, NULL), keeper);
    allowed = -1;
    const uint64_t expected = run_round(keeper, scenario).digest;
    long failures = 0, faults = 0;
    bool is_right = true, is_clean = true, goes_on = true;
    for (allowed = 0; goes_on; allowed += tap_is_full() ? 1 : quick_stride) {
        const outcome result = run_round(keeper, scenario);
        if (result.digest != expected || !result.is_clean)
            tap_note("allocation %ld: %s", allowed, result.is_clean ? "another result" : "a leak");
        is_right &= result.digest == expected;
        is_clean &= result.is_clean;
        failures += result.failures;
        faults += result.had_fault;
        goes_on = result.had_fault;
    }
    /* Timers, for one, may lose an allocation and carry on. */
    tap_ok(failures > 0 && is_right, "%s: %ld of %ld faults fail a call, and none changes a result",
           name, failures, faults);
    tap_ok(is_clean, "%s: nothing is left", name);
    sumac_context_destroy(keeper);
}
