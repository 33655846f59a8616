#include "device/buffer.h"

#include "base/memory.h"
#include "device/cl_status.h"

#include <inttypes.h>

/* The most that one command moves, so that no driver's 32-bit count can overflow. */
static const size_t max_command_bytes = (size_t)1 << 30;

/* The pattern that NVIDIA's driver fills fastest with, and the largest that a fill may have.
 * Allocations are a whole number of the largest. */
enum { FAST_PATTERN_BYTES = 16, MAX_PATTERN_BYTES = 128 };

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

static sumac_status refuse(smc_error *error, const char *label, uint64_t bytes, const ceiling *hit)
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
    smc_error_set(error, "too little device memory for %s: %s", label, smc_text_string(&sizes));
    smc_text_release(&sizes);
    return SUMAC_ERROR_MEMORY;
}

sumac_status smc_buffer_check_room(sumac_context *context, const char *label, uint64_t bytes)
{
    SMC_CHECK(smc_device_require(context, SMC_SINGLE));
    const smc_device_traits *const traits = &context->device->traits;
    const ceiling ceilings[] = {
        {"the memory limit", context->limit_bytes, context->held_bytes},
        {"the device's memory", traits->memory_bytes, context->held_bytes},
        {"the device's largest buffer", traits->buffer_bytes, 0},
    };
    for (size_t c = context->limit_bytes ? 0 : 1; bytes > 0 && c < SMC_LENGTH(ceilings); c++)
        if (ceilings[c].taken > ceilings[c].bytes || bytes > ceilings[c].bytes - ceilings[c].taken)
            return refuse(&context->error, label, bytes, &ceilings[c]);
    return SUMAC_OK;
}

static sumac_status allocate(smc_buffer *buffer, size_t bytes, const void *initial)
{
    sumac_context *const context = buffer->context;
    cl_int code = CL_SUCCESS;
    buffer->memory = clCreateBuffer(context->device->context, CL_MEM_READ_WRITE,
                                    smc_round_up(bytes, MAX_PATTERN_BYTES), NULL, &code);
    SMC_CHECK(smc_cl_status(&context->error, code, "clCreateBuffer"));
    buffer->bytes = bytes;
    context->held_bytes += bytes;
    SMC_CHECK(initial ? smc_buffer_write(buffer, 0, bytes, initial) : smc_buffer_zero(buffer));
    SMC_CHECK(smc_device_finish(context));
    context->peak_bytes = SMC_MAX(context->peak_bytes, context->held_bytes);
    return SUMAC_OK;
}

sumac_status smc_buffer_create(sumac_context *context, const char *label, size_t bytes,
                               const void *initial, smc_buffer *buffer)
{
    *buffer = (smc_buffer){0};
    SMC_CHECK(smc_buffer_check_room(context, label, bytes));
    *buffer = (smc_buffer){.context = context, .label = label};
    const sumac_status status = bytes > 0 ? allocate(buffer, bytes, initial) : SUMAC_OK;
    if (status != SUMAC_OK) {
        smc_error_prefix(&context->error, "cannot get %zu bytes of device memory for %s: ", bytes,
                         label);
        smc_buffer_release(buffer);
    }
    return status;
}

sumac_status smc_buffer_create_reals(sumac_context *context, const char *label,
                                     smc_precision precision, size_t count, const double *initial,
                                     smc_buffer *buffer)
{
    const size_t size = smc_real_size(precision);
    const size_t bytes = count <= SIZE_MAX / size ? count * size : SIZE_MAX;
    if (precision == SMC_DOUBLE || !initial)
        return smc_buffer_create(context, label, bytes, initial, buffer);

    *buffer = (smc_buffer){0};
    float *rounded = NULL;
    SMC_CHECK(smc_buffer_check_room(context, label, bytes));
    SMC_CHECK(SMC_NEW(&context->error, rounded, count));
    for (size_t i = 0; i < count; i++)
        rounded[i] = (float)initial[i];
    const sumac_status status = smc_buffer_create(context, label, bytes, rounded, buffer);
    free(rounded);
    return status;
}

void smc_buffer_release(smc_buffer *buffer)
{
    if (buffer->memory) {
        (void)clReleaseMemObject(buffer->memory);
        buffer->context->held_bytes -= buffer->bytes;
    }
    *buffer = (smc_buffer){0};
}

static sumac_status check_range(const smc_buffer *buffer, size_t offset, size_t bytes)
{
    if (offset <= buffer->bytes && bytes <= buffer->bytes - offset)
        return SUMAC_OK;
    if (buffer->context)
        smc_error_set(&buffer->context->error,
                      "%zu bytes at offset %zu lie outside the %zu bytes of %s", bytes, offset,
                      buffer->bytes, buffer->label);
    return SUMAC_ERROR_ARGUMENT;
}

sumac_status smc_buffer_write(const smc_buffer *buffer, size_t offset, size_t bytes,
                              const void *source)
{
    SMC_CHECK(check_range(buffer, offset, bytes));
    for (size_t at = 0; at < bytes; at += max_command_bytes)
        SMC_CHECK(SMC_CL(&buffer->context->error, clEnqueueWriteBuffer,
                         buffer->context->device->queue, buffer->memory, CL_TRUE, offset + at,
                         SMC_MIN(bytes - at, max_command_bytes), (const char *)source + at, 0, NULL,
                         NULL));
    return SUMAC_OK;
}

sumac_status smc_buffer_read(const smc_buffer *buffer, size_t offset, size_t bytes,
                             void *destination)
{
    SMC_CHECK(check_range(buffer, offset, bytes));
    for (size_t at = 0; at < bytes; at += max_command_bytes)
        SMC_CHECK(SMC_CL(&buffer->context->error, clEnqueueReadBuffer,
                         buffer->context->device->queue, buffer->memory, CL_TRUE, offset + at,
                         SMC_MIN(bytes - at, max_command_bytes), (char *)destination + at, 0, NULL,
                         NULL));
    return SUMAC_OK;
}

sumac_status smc_buffer_zero(const smc_buffer *buffer)
{
    static const unsigned char zeros[MAX_PATTERN_BYTES] = {0};
    /* NVIDIA's driver faults past 2^31 patterns from a buffer's start, whatever the offset. */
    size_t pattern_bytes = FAST_PATTERN_BYTES;
    while (pattern_bytes < MAX_PATTERN_BYTES && buffer->bytes / pattern_bytes >= INT32_MAX)
        pattern_bytes *= 2;
    const size_t bytes = smc_round_up(buffer->bytes, pattern_bytes);
    for (size_t at = 0; at < bytes; at += max_command_bytes)
        SMC_CHECK(SMC_CL(&buffer->context->error, clEnqueueFillBuffer,
                         buffer->context->device->queue, buffer->memory, zeros, pattern_bytes, at,
                         SMC_MIN(bytes - at, max_command_bytes), 0, NULL, NULL));
    return SUMAC_OK;
}
