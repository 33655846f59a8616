/* The timeline in Chrome's Trace Event Format, which Perfetto opens. */
#include "io/results.h"

#include "base/memory.h"
#include "device/device.h"
#include "device/recorder.h"

#include <inttypes.h>
#include <math.h>

/* The bytes of the well-formed UTF-8 character that starts here (RFC 3629), or 0. */
static size_t character_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80)
        return 1;
    size_t length = 0;
    while (length < SMC_LENGTH(least) && (*text & (0x80U >> length)))
        length++;
    if (length == 1 || length == SMC_LENGTH(least))
        return 0;
    uint32_t code = *text & (0x7fU >> length);
    for (size_t b = 1; b < length; b++) {
        if ((text[b] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[b] & 0x3fU);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static void write_string(FILE *stream, const char *string)
{
    (void)fputc('"', stream);
    for (const unsigned char *text = (const unsigned char *)string; *text;) {
        const size_t length = character_length(text);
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
