/* What the caller's limit and the device leave room for. */
#include "base/memory.h"
#include "device/stream.h"

#include <inttypes.h>

/* Such as "1610612736 bytes (1.5 GiB)". */
static void add_size(smc_text *text, uint64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    smc_text_add(text, "%" PRIu64 " bytes", bytes);
    for (size_t u = SMC_LENGTH(units); u > 0; u--) {
        const uint64_t unit = (uint64_t)1 << (10 * u);
        if (bytes >= unit) {
            smc_text_add(text, " (%.1f %s)", (double)bytes / (double)unit, units[u - 1]);
            return;
        }
    }
}

typedef struct ceiling {
    const char *name;
    uint64_t bytes, taken;
} ceiling;

static sumac_status refuse(sumac_context *context, const char *label, uint64_t bytes,
                           const ceiling *hit)
{
    smc_text sizes = {0};
    add_size(&sizes, bytes);
    smc_text_add(&sizes, " needed");
    if (hit->taken > 0) {
        smc_text_add(&sizes, " beside ");
        add_size(&sizes, hit->taken);
        smc_text_add(&sizes, " in use");
    }
    smc_text_add(&sizes, ", but %s is ", hit->name);
    add_size(&sizes, hit->bytes);
    context->was_refused = true;
    smc_error_set(&context->error, "too little device memory for %s: %s", label,
                  smc_text_string(&sizes));
    smc_text_release(&sizes);
    return SUMAC_ERROR_MEMORY;
}

/* The driver holds some of a device's own memory, and no query says how much. */
enum { DRIVER_SHARE = 16 };

static ceiling lowest_ceiling(const sumac_context *context)
{
    const smc_device_traits *const traits = &context->device->traits;
    const uint64_t memory = traits->memory_bytes -
                            (traits->shares_host_memory ? 0 : traits->memory_bytes / DRIVER_SHARE);
    if (context->limit_bytes && context->limit_bytes <= memory)
        return (ceiling){"the memory limit", context->limit_bytes, context->held_bytes};
    return (ceiling){"the device's usable memory", memory, context->held_bytes};
}

uint64_t smc_device_room(const sumac_context *context)
{
    const ceiling lowest = lowest_ceiling(context);
    return context->estimate.is_on ? INT64_MAX : lowest.bytes - SMC_MIN(lowest.taken, lowest.bytes);
}

sumac_status smc_device_check_room(sumac_context *context, const char *label, uint64_t bytes)
{
    const ceiling lowest = lowest_ceiling(context);
    return bytes <= smc_device_room(context) ? SUMAC_OK : refuse(context, label, bytes, &lowest);
}

sumac_status smc_buffer_check_room(sumac_context *context, const char *label, uint64_t bytes)
{
    SMC_CHECK(smc_device_require(context, SMC_SINGLE));
    if (context->parcel)
        return smc_parcel_check_room(context->parcel, label, bytes);
    if (context->estimate.is_on)
        return SUMAC_OK;
    if (!context->keeps_on_host)
        SMC_CHECK(smc_device_check_room(context, label, bytes));
    const ceiling largest = {"the device's largest buffer", context->device->traits.buffer_bytes,
                             0};
    return bytes <= largest.bytes ? SUMAC_OK : refuse(context, label, bytes, &largest);
}
