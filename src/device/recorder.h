/* The device's own times, gathered from OpenCL events, and the timeline of a trace. */
#ifndef SUMAC_DEVICE_RECORDER_H
#define SUMAC_DEVICE_RECORDER_H

#include "device/context.h"

#include <CL/cl.h>

typedef enum smc_track { SMC_HOST_TRACK, SMC_QUEUE_TRACK, SMC_SIDE_TRACK, SMC_TRACKS } smc_track;

/* A bar of the timeline. Times are those of smc_clock_seconds(). */
typedef struct smc_slice {
    const char *name; /* lasts as long as the context */
    smc_track track;
    double start, end;
    uint64_t bytes;
} smc_slice;

/* A command whose times are yet to be read. */
typedef struct smc_pending_command {
    cl_event event;
    smc_slice slice;  /* its times are the host's, just before and after it was enqueued */
    double *total;    /* where its seconds are added */
    smc_timer *timer; /* the innermost that ran then */
} smc_pending_command;

/* Past these, commands go untimed and slices unrecorded. */
enum { SMC_MAX_PENDING_COMMANDS = 1 << 15, SMC_MAX_SLICES = 1 << 20 };

struct smc_recorder {
    bool keeps_slices;
    smc_slice *slices;
    size_t slice_count, slice_capacity;
    uint64_t lost_slices;

    uint64_t timed_commands, untimed_commands;
    double busy_seconds, idle_seconds;

    bool has_origin;
    cl_ulong origin;     /* on the device's clock; the next two count seconds from it */
    double last_end;     /* of any command */
    double clock_offset; /* what the host's clock read at the origin */
    double track_ends[SMC_TRACKS];

    size_t first_pending, pending_count;
    smc_pending_command pending[SMC_MAX_PENDING_COMMANDS]; /* a ring */
};

/* Takes over the event. */
void smc_recorder_add_command(smc_recorder *recorder, const smc_pending_command *command);

/* Does nothing unless the recorder keeps slices. */
void smc_recorder_add_slice(smc_recorder *recorder, smc_slice slice);

/* Waits for the commands that are pending, if any, and reads their times. */
sumac_status smc_recorder_catch_up(sumac_context *context);

/* Does not wait. Accepts NULL. */
void smc_recorder_destroy(smc_recorder *recorder);

#endif
