/* sumac bench: what a device is, and how fast it can be. */
#include "tools/bench.h"

#include <stdio.h>

static exit_status describe(sumac_context *context, bench_device *device)
{
    sumac_device_list *list = NULL;
    int32_t d = 0;
    CHECK(find_open_device(context, &list, &d));
    (void)snprintf(device->name, sizeof device->name, "%s", sumac_context_device_name(context));
    (void)snprintf(device->type, sizeof device->type, "%s",
                   sumac_device_list_text(list, d, SUMAC_DEVICE_TYPE));
    device->compute_units = sumac_device_list_number(list, d, SUMAC_DEVICE_COMPUTE_UNITS);
    device->is_single = sumac_device_list_number(list, d, SUMAC_DEVICE_HAS_DOUBLES) <= 0;
    sumac_device_list_destroy(list);
    return SUCCEEDED;
}

exit_status describe_device(bench_device *device)
{
    sumac_context *context = NULL;
    if (sumac_context_create(&context) != SUMAC_OK)
        return fail("out of memory");
    exit_status status = outcome(context, sumac_context_open_device(context, device->choice));
    if (status == SUCCEEDED)
        status = describe(context, device);
    sumac_context_destroy(context);
    return status;
}

/* No memory limit applies: the copy must outgrow the caches. */
static exit_status measure(sumac_context *context, bench_device *device)
{
    const sumac_rate fma = device->is_single ? SUMAC_RATE_FMA_SINGLE : SUMAC_RATE_FMA_DOUBLE;
    CHECK(outcome(context, sumac_context_set_compute_units(context, device->asked_units)));
    CHECK(outcome(context, sumac_context_open_device(context, device->choice)));
    /* Multiplying first brings an idle device up to its clock. */
    CHECK(outcome(context, sumac_context_measure_rate(context, fma, &device->fma_rate)));
    return outcome(context,
                   sumac_context_measure_rate(context, SUMAC_RATE_COPY, &device->copy_rate));
}

exit_status measure_device(bench_device *device)
{
    sumac_context *context = NULL;
    if (sumac_context_create(&context) != SUMAC_OK)
        return fail("out of memory");
    const exit_status status = measure(context, device);
    sumac_context_destroy(context);
    return status;
}
