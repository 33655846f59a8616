/* What the objects of one thread share: the latest message, the timers and the device. */
#ifndef SUMAC_DEVICE_CONTEXT_H
#define SUMAC_DEVICE_CONTEXT_H

#include "base/error.h"
#include "base/tally.h"
#include "base/timer.h"

typedef struct smc_device smc_device;

/* See smc_device_begin_estimate(). */
typedef struct smc_estimate {
    bool is_on;
    uint64_t held_bytes, peak_bytes;
} smc_estimate;

struct sumac_context {
    uint32_t references; /* the caller's, and one for each object */
    smc_error error;
    smc_device *device;              /* NULL until opened */
    uint64_t held_bytes, peak_bytes; /* of device memory */
    uint64_t limit_bytes;            /* 0 for none */
    uint64_t allocations, builds, launches, bytes_to_device, bytes_to_host;
    smc_estimate estimate;
    smc_tallies labels;  /* of buffers: allocations, and bytes held */
    smc_tallies kernels; /* launches, and the device's time for them */
    smc_timers timers;
    smc_text timer_report;
};

/* Returns its argument; sumac_context_destroy() drops the reference. */
sumac_context *smc_context_retain(sumac_context *context);

/* Nested wall-clock timers. `name` is a literal. Timing is an aid, so these never fail. */
void smc_context_start_timer(sumac_context *context, const char *name);
void smc_context_stop_timer(sumac_context *context);

#endif
