#include "device/recorder.h"

#include "base/memory.h"
#include "device/device.h"

void smc_recorder_add_slice(smc_recorder *recorder, smc_slice slice)
{
    if (!recorder->keeps_slices)
        return;
    smc_error ignored = {0};
    if (recorder->slice_count < SMC_MAX_SLICES &&
        SMC_RESERVE(&ignored, recorder->slices, recorder->slice_capacity,
                    recorder->slice_count + 1) == SUMAC_OK)
        recorder->slices[recorder->slice_count++] = slice;
    else
        recorder->lost_slices++;
    smc_error_release(&ignored);
}

/* In seconds from the recorder's origin: a double cannot hold a count of nanoseconds since 1970. */
typedef struct device_times {
    double queued, start, end;
} device_times;

static bool read_time(cl_event event, cl_profiling_info moment, cl_ulong *nanoseconds)
{
    return clGetEventProfilingInfo(event, moment, sizeof *nanoseconds, nanoseconds, NULL) ==
           CL_SUCCESS;
}

static double since_origin(const smc_recorder *recorder, cl_ulong nanoseconds)
{
    return 1e-9 * (double)(int64_t)(nanoseconds - recorder->origin);
}

static bool read_times(smc_recorder *recorder, cl_event event, device_times *times)
{
    cl_ulong queued = 0, start = 0, end = 0;
    if (!read_time(event, CL_PROFILING_COMMAND_QUEUED, &queued) ||
        !read_time(event, CL_PROFILING_COMMAND_START, &start) ||
        !read_time(event, CL_PROFILING_COMMAND_END, &end) || end < start)
        return false;
    if (!recorder->has_origin) {
        recorder->has_origin = true;
        recorder->origin = start;
        recorder->last_end = 0;
    }
    *times = (device_times){since_origin(recorder, queued), since_origin(recorder, start),
                            since_origin(recorder, end)};
    return true;
}

static void add_to_totals(smc_recorder *recorder, const smc_pending_command *command,
                          device_times times)
{
    *command->total += times.end - times.start;
    for (smc_timer *timer = command->timer; timer; timer = timer->parent)
        timer->device_seconds += times.end - times.start;
    const double start = SMC_MAX(times.start, recorder->last_end), end = SMC_MAX(times.end, start);
    recorder->idle_seconds += start - recorder->last_end;
    recorder->busy_seconds += end - start;
    recorder->last_end = end;
    recorder->timed_commands++;
}

/* OpenCL 1.2 cannot compare the two clocks, but a command was queued between two readings of the
 * host's. The offset moves no more than it must to agree with that, so it follows any drift. */
static void add_to_timeline(smc_recorder *recorder, smc_slice slice, device_times times)
{
    const double least = slice.start - times.queued, most = slice.end - times.queued;
    if (recorder->clock_offset < least || recorder->clock_offset > most)
        recorder->clock_offset = least;
    /* Viewers refuse slices that overlap on one track. */
    slice.start = SMC_MAX(recorder->clock_offset + times.start, recorder->track_ends[slice.track]);
    slice.end = recorder->track_ends[slice.track] = slice.start + (times.end - times.start);
    smc_recorder_add_slice(recorder, slice);
}

static bool has_ended(cl_event event)
{
    cl_int state = CL_COMPLETE;
    (void)clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE; /* a negative state is a failure */
}

static void drop_oldest(smc_recorder *recorder)
{
    (void)clReleaseEvent(recorder->pending[recorder->first_pending].event);
    recorder->pending_count--;
    /* Going back to the start keeps most of the ring untouched. */
    recorder->first_pending =
        recorder->pending_count > 0 ? (recorder->first_pending + 1) % SMC_MAX_PENDING_COMMANDS : 0;
}

static void harvest(smc_recorder *recorder)
{
    while (recorder->pending_count > 0) {
        const smc_pending_command *const command = &recorder->pending[recorder->first_pending];
        if (!has_ended(command->event))
            return;
        device_times times;
        if (read_times(recorder, command->event, &times)) {
            add_to_totals(recorder, command, times);
            add_to_timeline(recorder, command->slice, times);
        } else {
            recorder->untimed_commands++;
        }
        drop_oldest(recorder);
    }
}

void smc_recorder_add_command(smc_recorder *recorder, const smc_pending_command *command)
{
    harvest(recorder);
    if (recorder->pending_count == SMC_MAX_PENDING_COMMANDS) {
        recorder->untimed_commands++;
        (void)clReleaseEvent(command->event);
        return;
    }
    const size_t place = recorder->first_pending + recorder->pending_count++;
    recorder->pending[place % SMC_MAX_PENDING_COMMANDS] = *command;
}

sumac_status smc_recorder_catch_up(sumac_context *context)
{
    smc_recorder *const recorder = context->recorder;
    if (!recorder)
        return SUMAC_OK;
    harvest(recorder);
    if (recorder->pending_count > 0)
        SMC_CHECK(smc_device_finish(context));
    harvest(recorder);
    return SUMAC_OK;
}

void smc_recorder_destroy(smc_recorder *recorder)
{
    if (!recorder)
        return;
    while (recorder->pending_count > 0)
        drop_oldest(recorder);
    free(recorder->slices);
    free(recorder);
}
