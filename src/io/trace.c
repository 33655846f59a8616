/* The timeline in Chrome's Trace Event Format, which Perfetto opens. */
#include "io/results.h"

#include "base/memory.h"
#include "device/device.h"
#include "device/recorder.h"

#include <inttypes.h>
#include <math.h>

static void write_string(FILE *stream, const char *string)
{
    (void)fputc('"', stream);
    for (const unsigned char *text = (const unsigned char *)string; *text;) {
        const size_t length = smc_character_length((const char *)text);
        if (length == 0 || *text < ' ' || *text == '"' || *text == '\\')
            (void)fprintf(stream, "\\u%04x", length == 0 ? 0xfffdU : *text);
        else
            (void)fwrite(text, 1, length, stream);
        text += SMC_MAX(length, 1);
    }
    (void)fputc('"', stream);
}

static void write_track(FILE *stream, smc_track track, const char *name)
{
    (void)fprintf(
        stream,
        ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":",
        (int)track + 1);
    write_string(stream, name);
    (void)fputs("}}", stream);
}

/* In microseconds. Whole numbers need no locale, and keep nested slices nested. */
static void write_time(FILE *stream, const char *key, long long nanoseconds)
{
    (void)fprintf(stream, ",\"%s\":%lld.%03lld", key, nanoseconds / 1000, nanoseconds % 1000);
}

static long long nanoseconds_since(double origin, double time)
{
    return llround(1e9 * fmax(time - origin, 0));
}

static void write_slice(FILE *stream, const smc_slice *slice, double origin)
{
    const long long start = nanoseconds_since(origin, slice->start);
    (void)fprintf(stream, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"cat\":\"%s\",\"name\":",
                  (int)slice->track + 1, slice->track == SMC_HOST_TRACK ? "host" : "device");
    write_string(stream, slice->name);
    write_time(stream, "ts", start);
    write_time(stream, "dur", nanoseconds_since(origin, slice->end) - start);
    if (slice->bytes > 0)
        (void)fprintf(stream, ",\"args\":{\"bytes\":%" PRIu64 "}", slice->bytes);
    (void)fputc('}', stream);
}

sumac_status smc_write_trace(smc_pending_file *file, const sumac_context *context, smc_error *error)
{
    FILE *const stream = file->stream;
    const smc_recorder *const recorder = context->recorder;
    (void)fprintf(stream, "{\"otherData\":{\"lost_slices\":%" PRIu64 ",\"device\":",
                  recorder->lost_slices + recorder->untimed_commands);
    write_string(stream, context->device ? context->device->name : "none");
    (void)fputs("},\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"name\":\"process_name\","
                "\"args\":{\"name\":\"Sumac\"}}",
                stream);
    write_track(stream, SMC_HOST_TRACK, "host");
    write_track(stream, SMC_QUEUE_TRACK, "device");
    write_track(stream, SMC_SIDE_TRACK, "device: new buffers");
    for (size_t s = 0; s < recorder->slice_count; s++)
        write_slice(stream, &recorder->slices[s], context->created_at);
    const double now = smc_clock_seconds();
    for (const smc_timer *timer = context->timers.running; timer; timer = timer->parent)
        write_slice(stream, &(smc_slice){timer->name, SMC_HOST_TRACK, timer->started_at, now, 0},
                    context->created_at);
    (void)fputs("\n]}\n", stream);
    return smc_pending_file_finish(file, error);
}
