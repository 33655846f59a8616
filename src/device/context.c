#include "device/context.h"

#include "device/device.h"

#include <inttypes.h>
#include <stdlib.h>

sumac_status sumac_context_create(sumac_context **context)
{
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    *context = calloc(1, sizeof **context);
    if (!*context)
        return SUMAC_ERROR_MEMORY;
    (*context)->references = 1;
    return SUMAC_OK;
}

sumac_context *smc_context_retain(sumac_context *context)
{
    context->references++;
    return context;
}

void sumac_context_destroy(sumac_context *context)
{
    if (!context || --context->references > 0)
        return;
    smc_device_close(context->device);
    smc_tallies_release(&context->labels);
    smc_tallies_release(&context->kernels);
    smc_timers_release(&context->timers);
    smc_text_release(&context->timer_report);
    smc_error_release(&context->error);
    free(context);
}

const char *sumac_context_message(const sumac_context *context)
{
    return context ? smc_error_message(&context->error) : "there is no context";
}

sumac_status sumac_context_set_memory_limit(sumac_context *context, int64_t bytes)
{
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    if (bytes < 0)
        return SMC_FAIL(&context->error, SUMAC_ERROR_ARGUMENT,
                        "the memory limit, %" PRId64 " bytes, is negative", bytes);
    context->limit_bytes = (uint64_t)bytes;
    return SUMAC_OK;
}

sumac_status sumac_context_fence(sumac_context *context)
{
    return context ? smc_device_finish(context) : SUMAC_ERROR_ARGUMENT;
}

int64_t sumac_context_counter(const sumac_context *context, sumac_counter counter)
{
    if (!context)
        return -1;
    switch (counter) {
    case SUMAC_COUNTER_ALLOCATIONS:
        return (int64_t)context->allocations;
    case SUMAC_COUNTER_BUILDS:
        return (int64_t)context->builds;
    case SUMAC_COUNTER_LAUNCHES:
        return (int64_t)context->launches;
    case SUMAC_COUNTER_BYTES_TO_DEVICE:
        return (int64_t)context->bytes_to_device;
    case SUMAC_COUNTER_BYTES_TO_HOST:
        return (int64_t)context->bytes_to_host;
    case SUMAC_COUNTER_HELD_BYTES:
        return (int64_t)context->held_bytes;
    }
    return -1;
}

int64_t sumac_context_peak_bytes(const sumac_context *context)
{
    return context ? (int64_t)context->peak_bytes : 0;
}

void smc_context_start_timer(sumac_context *context, const char *name)
{
    smc_timers_start(&context->timers, name, smc_clock_seconds());
}

void smc_context_stop_timer(sumac_context *context)
{
    smc_timers_stop(&context->timers, smc_clock_seconds());
}

double sumac_context_seconds(const sumac_context *context, const char *name)
{
    return context && name ? smc_timers_seconds(&context->timers, name) : 0;
}

sumac_status sumac_context_timer_report(sumac_context *context, const char **report)
{
    if (report)
        *report = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&context->error, report);
    smc_text_release(&context->timer_report);
    smc_timers_report(&context->timers, &context->timer_report);
    SMC_CHECK(smc_text_status(&context->timer_report, &context->error));
    *report = smc_text_string(&context->timer_report);
    return SUMAC_OK;
}
