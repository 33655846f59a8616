/* Where time and memory go: see sumac_profile(3). */
#ifndef SUMAC_PROFILE_H
#define SUMAC_PROFILE_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

typedef enum sumac_counter {
    SUMAC_COUNTER_ALLOCATIONS = 0, /* of device memory */
    SUMAC_COUNTER_BUILDS = 1,      /* programs compiled, or loaded from the disk's cache */
    SUMAC_COUNTER_LAUNCHES = 2,
    SUMAC_COUNTER_BYTES_TO_DEVICE = 3,
    SUMAC_COUNTER_BYTES_TO_HOST = 4,
    SUMAC_COUNTER_HELD_BYTES = 5, /* of device memory, now */
} sumac_counter;

/* Counts since the context was created; -1 for an unknown counter. */
SUMAC_API int64_t sumac_context_counter(const sumac_context *context, sumac_counter counter);

/* A timer of the caller's own, which nests with Sumac's. Ending names the innermost. */
SUMAC_API sumac_status sumac_context_begin_region(sumac_context *context, const char *name);
SUMAC_API sumac_status sumac_context_end_region(sumac_context *context, const char *name);

typedef enum sumac_profiling {
    SUMAC_PROFILING_OFF = 0,     /* wall-clock timers and counters only */
    SUMAC_PROFILING_KERNELS = 1, /* also the device's own times, from OpenCL events */
    SUMAC_PROFILING_TRACE = 2,   /* also a timeline, for sumac_output_add_trace() */
} sumac_profiling;

SUMAC_API sumac_status sumac_context_set_profiling(sumac_context *context, sumac_profiling level);

/* The most device memory that the context has held at once. */
SUMAC_API int64_t sumac_context_peak_bytes(const sumac_context *context);

/* Wall time spent so far in every timer called `name`, such as "read", "plan" or "build". */
SUMAC_API double sumac_context_seconds(const sumac_context *context, const char *name);

/* The nested timers as a table, valid until the next call on the context. */
SUMAC_API sumac_status sumac_context_timer_report(sumac_context *context, const char **report);

SUMAC_END_DECLARATIONS

#endif
