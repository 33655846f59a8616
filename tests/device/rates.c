/* The rates of a device. Their kernels check their own results; no test depends on a speed. */
#include "device/fixture.h"
#include "support/tap.h"

#include <math.h>

/* The copy shrinks with the device's memory. */
static sumac_context *small_device(bool is_gpu)
{
    sumac_context *const context = new_context();
    tap_require(sumac_context_open_device(context, NULL), context);
    context->device->traits.memory_bytes = 256 << 20;
    context->device->traits.is_gpu = is_gpu;
    return context;
}

static void test_rates(bool is_gpu)
{
    sumac_context *const context = small_device(is_gpu);
    for (sumac_rate kind = SUMAC_RATE_COPY; kind <= SUMAC_RATE_FMA_SINGLE; kind++) {
        double rate = 0;
        tap_require(sumac_context_measure_rate(context, kind, &rate), context);
        tap_ok(rate > 0 && isfinite(rate) &&
                   sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES) == 0,
               "rate %d in the %s shape, which keeps no memory", (int)kind, is_gpu ? "gpu" : "cpu");
    }
    sumac_context_destroy(context);
}

static void test_limit(void)
{
    sumac_context *const context = small_device(false);
    double rate = 0;
    tap_require(sumac_context_set_memory_limit(context, 40 << 20), context);
    const sumac_status status = sumac_context_measure_rate(context, SUMAC_RATE_COPY, &rate);
    tap_fails(status, SUMAC_ERROR_MEMORY, sumac_context_message(context), "a trial copy",
              "a copy does not shrink into the caches under a memory limit");
    tap_ok(sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES) == 0, "and keeps nothing");
    sumac_context_destroy(context);
}

int main(void)
{
    test_limit();
    if (tap_is_full()) {
        test_rates(false);
        test_rates(true);
    }
    return tap_done();
}
