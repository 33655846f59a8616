#include "device/stream.h"

#include "base/memory.h"
#include "device/cl_status.h"

#include <string.h>

static size_t alignment_of(const sumac_context *context)
{
    return SMC_MAX(context->device->traits.alignment_bytes, (size_t)SMC_MAX_PATTERN_BYTES);
}

sumac_status smc_stream_open(sumac_context *context, size_t slot_bytes, uint64_t spare_bytes,
                             smc_stream *stream)
{
    const smc_device *const device = context->device;
    *stream = (smc_stream){.context = context, .spare_bytes = spare_bytes};
    for (size_t k = 0; k < SMC_STREAM_SLOTS; k++)
        SMC_CHECK(smc_buffer_create(context, "the worksets",
                                    slot_bytes - slot_bytes % alignment_of(context), NULL,
                                    &stream->slots[k]));
    if (device->traits.shares_host_memory || context->estimate.is_on)
        return SUMAC_OK;
    cl_int code = CL_SUCCESS;
    stream->queue =
        clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &code);
    return smc_cl_status(&context->error, code, "clCreateCommandQueue");
}

void smc_stream_finish(const smc_stream *stream)
{
    if (stream->queue)
        (void)clFinish(stream->queue);
}

void smc_stream_close(smc_stream *stream)
{
    if (stream->queue) {
        (void)clReleaseCommandQueue(stream->queue);
        stream->queue = NULL;
    }
    for (size_t k = 0; k < SMC_STREAM_SLOTS; k++)
        smc_buffer_release(&stream->slots[k]);
}

void smc_parcel_release(smc_parcel *parcel)
{
    if (parcel->stream)
        parcel->stream->spare_bytes += parcel->kept_bytes;
    free(parcel->image);
    *parcel = (smc_parcel){0};
}

sumac_status smc_parcel_check_room(smc_parcel *parcel, const char *label, uint64_t bytes)
{
    if (!parcel->stream || bytes <= parcel->stream->slots[parcel->slot].bytes - parcel->bytes)
        return SUMAC_OK;
    parcel->has_overflowed = true;
    return SMC_FAIL(&parcel->context->error, SUMAC_ERROR_MEMORY,
                    "too little device memory for %s of a workset", label);
}

static sumac_status take_part(const smc_buffer *slot, cl_buffer_region part, smc_buffer *buffer)
{
    cl_int code = CL_SUCCESS;
    buffer->flags = CL_MEM_READ_WRITE;
    buffer->root = slot->memory;
    buffer->root_offset = part.origin;
    buffer->memory =
        clCreateSubBuffer(slot->memory, buffer->flags, CL_BUFFER_CREATE_TYPE_REGION, &part, &code);
    return smc_cl_status(&slot->context->error, code, "clCreateSubBuffer");
}

static sumac_status create_apart(smc_parcel *parcel, const void *initial, smc_buffer *buffer)
{
    sumac_context *const context = parcel->context;
    context->parcel = NULL;
    context->keeps_on_host = !parcel->stream->queue;
    const sumac_status status =
        smc_buffer_create(context, buffer->label, buffer->bytes, initial, buffer);
    context->keeps_on_host = false;
    context->parcel = parcel;
    return status;
}

sumac_status smc_parcel_add(smc_parcel *parcel, size_t bytes, const void *initial, bool is_scratch,
                            smc_buffer *buffer)
{
    smc_stream *const stream = parcel->stream;
    const size_t size = smc_round_up(bytes, alignment_of(parcel->context));
    parcel->bytes += size;
    buffer->bytes = bytes;
    if (bytes == 0 || parcel->context->estimate.is_on)
        return SUMAC_OK;
    const smc_buffer *const slot = &stream->slots[parcel->slot];
    if (is_scratch) {
        parcel->scratch_bytes += size;
        return take_part(slot, (cl_buffer_region){slot->bytes - parcel->scratch_bytes, size},
                         buffer);
    }
    if (!stream->queue)
        return create_apart(parcel, initial, buffer);
    if (initial && bytes <= stream->spare_bytes) {
        stream->spare_bytes -= bytes;
        parcel->kept_bytes += bytes;
        return create_apart(parcel, initial, buffer);
    }
    const size_t start = parcel->image_bytes, given = initial ? bytes : 0;
    SMC_CHECK(
        SMC_RESERVE(&parcel->context->error, parcel->image, parcel->image_capacity, start + size));
    if (initial)
        memcpy(parcel->image + start, initial, bytes);
    memset(parcel->image + start + given, 0, size - given);
    parcel->image_bytes += size;
    return take_part(slot, (cl_buffer_region){start, size}, buffer);
}

sumac_status smc_parcel_send(const smc_parcel *parcel)
{
    const smc_stream *const stream = parcel->stream;
    return smc_span_send((smc_span){&stream->slots[parcel->slot], 0, parcel->image_bytes},
                         stream->queue, parcel->image);
}

/* What `queue` gets from now on waits for what `leader` has so far. */
static sumac_status follow(cl_command_queue queue, cl_command_queue leader, smc_error *error)
{
    cl_event mark = NULL;
    SMC_CHECK(smc_queue_mark(leader, &mark, error));
    const sumac_status status = SMC_CL(error, clEnqueueBarrierWithWaitList, queue, 1, &mark, NULL);
    (void)clReleaseEvent(mark);
    return status;
}

/* The stream's queue is in order, so a slot is refilled only after its results have left it. Turn k
 * waits for the copies up to its own, and runs beside the fetch of k - 1 and the send of k + 1. */
static sumac_status take_turns(const smc_stream *stream, const smc_turns *turns)
{
    smc_error *const error = &stream->context->error;
    cl_command_queue kernels = stream->context->device->queue;
    SMC_CHECK(follow(stream->queue, kernels, error));
    SMC_CHECK(turns->send(turns->data, 0));
    SMC_CHECK(follow(kernels, stream->queue, error));
    for (size_t turn = 0; turn < turns->count; turn++) {
        const bool has_next = turn + 1 < turns->count;
        if (has_next)
            SMC_CHECK(turns->send(turns->data, turn + 1));
        SMC_CHECK(SMC_CL(error, clFlush, stream->queue));
        SMC_CHECK(turns->work(turns->data, turn));
        cl_event worked = NULL;
        SMC_CHECK(smc_queue_mark(kernels, &worked, error));
        sumac_status status = follow(kernels, stream->queue, error);
        if (status == SUMAC_OK)
            status = SMC_CL(error, clEnqueueBarrierWithWaitList, stream->queue, 1, &worked, NULL);
        (void)clReleaseEvent(worked);
        SMC_CHECK(status);
        SMC_CHECK(turns->fetch(turns->data, turn));
    }
    return follow(kernels, stream->queue, error);
}

sumac_status smc_stream_run(const smc_stream *stream, const smc_turns *turns)
{
    for (size_t turn = 0; !stream->queue && turn < turns->count; turn++)
        SMC_CHECK(turns->work(turns->data, turn));
    if (!stream->queue || turns->count == 0)
        return SUMAC_OK;
    const sumac_status status = take_turns(stream, turns);
    /* No copy may outlive the host memory that the caller will now free. */
    if (status != SUMAC_OK)
        smc_stream_finish(stream);
    return status;
}
