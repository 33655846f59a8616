/* The commands that read, write, fill and copy buffers. */
#include "device/buffer.h"

#include "base/memory.h"
#include "device/cl_status.h"
#include "device/command.h"

#include <string.h>

/* The most that one command moves, so that no driver's 32-bit count can overflow. */
static const size_t max_command_bytes = (size_t)1 << 30;

/* The pattern that NVIDIA's driver fills fastest with. */
enum { FAST_PATTERN_BYTES = 16 };

static sumac_status check_range(smc_span span)
{
    const smc_buffer *const buffer = span.buffer;
    if (span.offset <= buffer->bytes && span.bytes <= buffer->bytes - span.offset)
        return SUMAC_OK;
    if (buffer->context)
        smc_error_set(&buffer->context->error,
                      "%zu bytes at offset %zu lie outside the %zu bytes of %s", span.bytes,
                      span.offset, buffer->bytes, buffer->label);
    return SUMAC_ERROR_ARGUMENT;
}

static sumac_status check_host_access(smc_span span, smc_transfer transfer)
{
    const smc_buffer *const buffer = span.buffer;
    const cl_mem_flags forbidding =
        CL_MEM_HOST_NO_ACCESS |
        (transfer == SMC_TO_HOST ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY);
    if (buffer->flags & forbidding)
        return SMC_FAIL(&buffer->context->error, SUMAC_ERROR_ARGUMENT,
                        "the flags of the buffer of %s do not let the host %s it", buffer->label,
                        transfer == SMC_TO_HOST ? "read" : "write");
    return check_range(span);
}

static smc_command command_on(const smc_buffer *buffer, smc_transfer transfer, size_t bytes)
{
    const smc_device *const device = buffer->context->device;
    return (smc_command){.context = buffer->context,
                         .queue = buffer->is_new ? device->side_queue : device->queue,
                         .transfer = transfer,
                         .bytes = bytes};
}

static bool lies_at(const smc_buffer *buffer, size_t offset, const void *host)
{
    return buffer->host && (const char *)buffer->host + offset == host &&
           buffer->context->device->traits.shares_host_memory;
}

/* These two block, unless they are given a queue. */
static sumac_status write_span(smc_span span, cl_command_queue queue, const void *source)
{
    const smc_buffer *const buffer = span.buffer;
    SMC_CHECK(check_host_access(span, SMC_TO_DEVICE));
    for (size_t at = 0; buffer->memory && at < span.bytes; at += max_command_bytes) {
        const size_t part = SMC_MIN(span.bytes - at, max_command_bytes);
        smc_command command =
            command_on(buffer, SMC_TO_DEVICE, lies_at(buffer, span.offset, source) ? 0 : part);
        command.queue = queue ? queue : command.queue;
        SMC_CHECK(SMC_ENQUEUE(&command, clEnqueueWriteBuffer, buffer->memory, !queue,
                              span.offset + at, part, (const char *)source + at));
    }
    return SUMAC_OK;
}

static sumac_status read_span(smc_span span, cl_command_queue queue, void *destination)
{
    const smc_buffer *const buffer = span.buffer;
    SMC_CHECK(check_host_access(span, SMC_TO_HOST));
    if (!buffer->memory && span.bytes > 0)
        memset(destination, 0, span.bytes);
    for (size_t at = 0; buffer->memory && at < span.bytes; at += max_command_bytes) {
        const size_t part = SMC_MIN(span.bytes - at, max_command_bytes);
        smc_command command =
            command_on(buffer, SMC_TO_HOST, lies_at(buffer, span.offset, destination) ? 0 : part);
        command.queue = queue ? queue : command.queue;
        SMC_CHECK(SMC_ENQUEUE(&command, clEnqueueReadBuffer, buffer->memory, !queue,
                              span.offset + at, part, (char *)destination + at));
    }
    return SUMAC_OK;
}

sumac_status smc_buffer_write(const smc_buffer *buffer, size_t offset, size_t bytes,
                              const void *source)
{
    return write_span((smc_span){buffer, offset, bytes}, NULL, source);
}

sumac_status smc_buffer_read(const smc_buffer *buffer, size_t offset, size_t bytes,
                             void *destination)
{
    return read_span((smc_span){buffer, offset, bytes}, NULL, destination);
}

sumac_status smc_span_send(smc_span span, cl_command_queue queue, const void *source)
{
    return write_span(span, queue, source);
}

sumac_status smc_span_fetch(smc_span span, cl_command_queue queue, void *destination)
{
    return read_span(span, queue, destination);
}

/* NVIDIA's driver faults past 2^31 patterns from a buffer's start, whatever the offset. */
static bool can_fill_to(size_t end, size_t pattern_bytes)
{
    return end / pattern_bytes < INT32_MAX;
}

/* OpenCL copies a fill's pattern before it returns, which it does not do for a write. */
static sumac_status write_as_patterns(smc_span span, const unsigned char *source,
                                      smc_transfer transfer)
{
    for (size_t at = 0; at < span.bytes;) {
        const size_t offset = span.offset + at;
        size_t part = SMC_MAX_PATTERN_BYTES;
        while (part > span.bytes - at || offset % part != 0)
            part /= 2;
        smc_command command = command_on(span.buffer, transfer, part);
        SMC_CHECK(can_fill_to(offset + part, part)
                      ? SMC_ENQUEUE(&command, clEnqueueFillBuffer, span.buffer->memory, source + at,
                                    part, offset, part)
                      : smc_buffer_write(span.buffer, offset, part, source + at));
        at += part;
    }
    return SUMAC_OK;
}

sumac_status smc_span_write_small(smc_span span, const void *source)
{
    SMC_CHECK(check_range(span));
    return span.buffer->memory ? write_as_patterns(span, source, SMC_TO_DEVICE) : SUMAC_OK;
}

static size_t wide_pattern_bytes(size_t end, size_t pattern_bytes)
{
    size_t bytes = SMC_MAX(pattern_bytes, FAST_PATTERN_BYTES);
    while (bytes < SMC_MAX_PATTERN_BYTES && !can_fill_to(end + bytes, bytes))
        bytes *= 2;
    return bytes;
}

/* The pattern is repeated to a wide one, which fills all but the ragged ends. */
static sumac_status fill(smc_span span, const unsigned char *pattern, size_t pattern_bytes)
{
    const smc_buffer *const buffer = span.buffer;
    if (!buffer->memory)
        return SUMAC_OK;
    unsigned char wide[SMC_MAX_PATTERN_BYTES];
    for (size_t b = 0; b < sizeof wide; b++)
        wide[b] = pattern[b % pattern_bytes];
    const size_t end = span.offset + span.bytes, width = wide_pattern_bytes(end, pattern_bytes);
    const size_t first = SMC_MIN(smc_round_up(span.offset, width), end);
    const size_t last = SMC_MAX(end - end % width, first);
    SMC_CHECK(
        write_as_patterns((smc_span){buffer, span.offset, first - span.offset}, wide, SMC_FILL));
    for (size_t at = first; at < last; at += max_command_bytes) {
        smc_command command = command_on(buffer, SMC_FILL, SMC_MIN(last - at, max_command_bytes));
        SMC_CHECK(SMC_ENQUEUE(&command, clEnqueueFillBuffer, buffer->memory, wide, width, at,
                              command.bytes));
    }
    return write_as_patterns((smc_span){buffer, last, end - last}, wide, SMC_FILL);
}

sumac_status smc_span_fill(smc_span span, const void *pattern, size_t pattern_bytes)
{
    SMC_CHECK(check_range(span));
    return fill(span, pattern, pattern_bytes);
}

sumac_status smc_span_zero(smc_span span)
{
    return smc_span_fill(span, "", 1);
}

sumac_status smc_buffer_zero(const smc_buffer *buffer)
{
    smc_span span = smc_whole(buffer);
    /* Sumac's own buffers are padded, so that they need no commands for a ragged end. */
    if (buffer->account)
        span.bytes = smc_round_up(span.bytes, wide_pattern_bytes(span.bytes, 1));
    return fill(span, (const unsigned char *)"", 1);
}

static bool ranges_overlap(uintptr_t start, size_t bytes, uintptr_t other, size_t other_bytes)
{
    return bytes > 0 && other_bytes > 0 && start < other + other_bytes && other < start + bytes;
}

bool smc_spans_overlap(smc_span one, smc_span other)
{
    const smc_buffer *const a = one.buffer, *const b = other.buffer;
    if (a->host && b->host)
        return ranges_overlap((uintptr_t)a->host + one.offset, one.bytes,
                              (uintptr_t)b->host + other.offset, other.bytes);
    return a->root && a->root == b->root &&
           ranges_overlap(a->root_offset + one.offset, one.bytes, b->root_offset + other.offset,
                          other.bytes);
}

sumac_status smc_span_copy(smc_span to, const smc_buffer *from, size_t from_offset)
{
    const smc_span source = {from, from_offset, to.bytes};
    SMC_CHECK(check_range(to));
    SMC_CHECK(check_range(source));
    if (smc_spans_overlap(to, source))
        return SMC_FAIL(&from->context->error, SUMAC_ERROR_ARGUMENT,
                        "cannot copy %s to %s: they overlap", from->label, to.buffer->label);
    const bool is_real = to.buffer->memory && from->memory;
    for (size_t at = 0; is_real && at < to.bytes; at += max_command_bytes) {
        smc_command command =
            command_on(from, SMC_WITHIN_DEVICE, SMC_MIN(to.bytes - at, max_command_bytes));
        SMC_CHECK(SMC_ENQUEUE(&command, clEnqueueCopyBuffer, from->memory, to.buffer->memory,
                              from_offset + at, to.offset + at, command.bytes));
    }
    return SUMAC_OK;
}

sumac_status smc_span_map(smc_span span, void **host)
{
    const smc_buffer *const buffer = span.buffer;
    *host = NULL;
    SMC_CHECK(check_host_access(span, SMC_TO_HOST));
    if (span.bytes == 0)
        return SUMAC_OK;
    const bool is_in_place = buffer->context->device->traits.shares_host_memory;
    smc_command command = command_on(buffer, SMC_TO_HOST, is_in_place ? 0 : span.bytes);
    SMC_CHECK(smc_command_begin(&command));
    cl_int code = CL_SUCCESS;
    *host = clEnqueueMapBuffer(command.queue, buffer->memory, CL_TRUE, CL_MAP_READ, span.offset,
                               span.bytes, 0, NULL, command.event_argument, &code);
    const sumac_status status = smc_command_end(&command, code, "clEnqueueMapBuffer");
    if (status != SUMAC_OK) {
        smc_buffer_unmap(buffer, *host);
        *host = NULL;
        smc_error_prefix(&buffer->context->error, "cannot read %s: ", buffer->label);
    }
    return status;
}

/* Nothing was written, so a failure here loses nothing. */
void smc_buffer_unmap(const smc_buffer *buffer, void *host)
{
    if (!host)
        return;
    cl_command_queue queue = buffer->context->device->queue;
    (void)clEnqueueUnmapMemObject(queue, buffer->memory, host, 0, NULL, NULL);
    (void)clFinish(queue);
}
