#include "device/buffer.h"

#include "base/memory.h"
#include "device/cl_status.h"
#include "device/host_memory.h"
#include "device/stream.h"

/* Gives an empty buffer with a copy of the label. */
static sumac_status start(sumac_context *context, const char *label, smc_buffer *buffer,
                          smc_tally **account)
{
    *buffer = (smc_buffer){0};
    SMC_CHECK(smc_device_require(context, SMC_SINGLE));
    SMC_CHECK(smc_tallies_get(&context->labels, label, account, &context->error));
    *buffer = (smc_buffer){.context = context, .label = (*account)->name};
    return SUMAC_OK;
}

static sumac_status create_memory(smc_buffer *buffer, size_t bytes, void *host)
{
    cl_int code = CL_SUCCESS;
    buffer->host = host;
    buffer->flags = CL_MEM_READ_WRITE | (host ? CL_MEM_USE_HOST_PTR : 0);
    buffer->root = buffer->memory =
        clCreateBuffer(buffer->context->device->context, buffer->flags, bytes, host, &code);
    return smc_cl_status(&buffer->context->error, code, "clCreateBuffer");
}

static void CL_CALLBACK free_host(cl_mem memory, void *host)
{
    (void)memory;
    free(host);
}

typedef struct request {
    const char *label;
    size_t bytes;
    const void *initial;
    void **pages; /* those of `initial`, if the buffer may take them and leave NULL */
    bool is_shared, is_scratch;
} request;

static sumac_status create_shared_memory(smc_buffer *buffer, const request *asked)
{
    sumac_status status = SUMAC_OK;
    sumac_context *const context = buffer->context;
    void *host = NULL;
    if (asked->pages) {
        host = *asked->pages;
        *asked->pages = NULL;
        smc_host_memory_pad(host, buffer->bytes);
    } else {
        SMC_TRY(smc_host_memory_create(buffer->bytes, asked->initial, &host, &context->error));
    }
    SMC_TRY(create_memory(buffer, smc_round_up(buffer->bytes, SMC_MAX_PATTERN_BYTES), host));
    SMC_TRY(
        SMC_CL(&context->error, clSetMemObjectDestructorCallback, buffer->memory, free_host, host));
    host = NULL;
    if (asked->initial) {
        context->transfers[SMC_TO_DEVICE].count++;
        context->transfers[SMC_TO_DEVICE].bytes += buffer->bytes;
    }
done:
    free(host);
    return status;
}

static sumac_status create_device_memory(smc_buffer *buffer, const void *initial)
{
    SMC_CHECK(create_memory(buffer, smc_round_up(buffer->bytes, SMC_MAX_PATTERN_BYTES), NULL));
    buffer->is_new = true;
    SMC_CHECK(initial ? smc_buffer_write(buffer, 0, buffer->bytes, initial)
                      : smc_buffer_zero(buffer));
    buffer->is_new = false;
    return SMC_CL(&buffer->context->error, clFinish, buffer->context->device->side_queue);
}

static sumac_status allocate(smc_buffer *buffer, const request *asked, smc_tally *account)
{
    sumac_context *const context = buffer->context;
    const smc_device_traits *const traits = &context->device->traits;
    const bool is_shared = asked->is_shared || (traits->shares_host_memory && !traits->is_gpu &&
                                                asked->bytes >= SMC_LARGE_HOST_BYTES);
    buffer->bytes = asked->bytes;
    if (buffer->is_parked)
        return smc_host_memory_create(asked->bytes, asked->initial, &buffer->host, &context->error);
    if (context->keeps_on_host)
        return create_shared_memory(buffer, asked);
    buffer->account = account;
    account->bytes += buffer->bytes;
    context->held_bytes += buffer->bytes;
    SMC_CHECK(is_shared ? create_shared_memory(buffer, asked)
                        : create_device_memory(buffer, asked->initial));
    account->count++;
    account->peak_bytes = SMC_MAX(account->peak_bytes, account->bytes);
    context->allocations++;
    context->peak_bytes = SMC_MAX(context->peak_bytes, context->held_bytes);
    return SUMAC_OK;
}

static void only_count(smc_buffer *buffer, size_t bytes)
{
    smc_estimate *const estimate = &buffer->context->estimate;
    buffer->bytes = bytes;
    if (buffer->context->keeps_on_host)
        return;
    buffer->is_estimated = true;
    estimate->held_bytes += bytes;
    estimate->peak_bytes = SMC_MAX(estimate->peak_bytes, estimate->held_bytes);
}

static sumac_status create(sumac_context *context, const request *asked, smc_buffer *buffer)
{
    *buffer = (smc_buffer){0};
    smc_tally *account = NULL;
    SMC_CHECK(smc_buffer_check_room(context, asked->label, asked->bytes));
    SMC_CHECK(start(context, asked->label, buffer, &account));
    sumac_status status = SUMAC_OK;
    buffer->is_parked = context->keeps_on_host && !context->device->traits.shares_host_memory;
    if (context->parcel)
        status = smc_parcel_add(context->parcel, asked->bytes, asked->initial, asked->is_scratch,
                                buffer);
    else if (context->estimate.is_on)
        only_count(buffer, asked->bytes);
    else if (asked->bytes > 0)
        status = allocate(buffer, asked, account);
    if (status != SUMAC_OK) {
        smc_error_prefix(&context->error,
                         "cannot get %zu bytes of device memory for %s: ", asked->bytes,
                         asked->label);
        smc_buffer_release(buffer);
    }
    return status;
}

sumac_status smc_buffer_create(sumac_context *context, const char *label, size_t bytes,
                               const void *initial, smc_buffer *buffer)
{
    return create(context, &(request){.label = label, .bytes = bytes, .initial = initial}, buffer);
}

sumac_status smc_buffer_create_scratch(sumac_context *context, const char *label, size_t bytes,
                                       smc_buffer *buffer)
{
    return create(context, &(request){.label = label, .bytes = bytes, .is_scratch = true}, buffer);
}

sumac_status smc_buffer_create_from_pages(sumac_context *context, const char *label, size_t bytes,
                                          void *pages, smc_buffer *buffer)
{
    /* Only large reservations are whole pages. */
    void **const adoptable = bytes >= SMC_LARGE_HOST_BYTES ? &pages : NULL;
    const request asked = {.label = label, .bytes = bytes, .initial = pages, .pages = adoptable};
    const sumac_status status = create(context, &asked, buffer);
    free(pages);
    return status;
}

sumac_status smc_buffer_create_shared(sumac_context *context, const char *label, size_t bytes,
                                      smc_buffer *buffer)
{
    return create(context, &(request){.label = label, .bytes = bytes, .is_shared = true}, buffer);
}

sumac_status smc_buffer_create_reals(sumac_context *context, const char *label,
                                     smc_precision precision, size_t count, const double *initial,
                                     smc_buffer *buffer)
{
    const size_t size = smc_real_size(precision);
    const size_t bytes = count <= SIZE_MAX / size ? count * size : SIZE_MAX;
    if (precision == SMC_DOUBLE || !initial || context->estimate.is_on)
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

sumac_status smc_buffer_wrap_host(sumac_context *context, const char *label, size_t bytes,
                                  void *host, smc_buffer *buffer)
{
    smc_tally *unused = NULL;
    SMC_CHECK(start(context, label, buffer, &unused));
    buffer->bytes = bytes;
    const sumac_status status = bytes > 0 ? create_memory(buffer, bytes, host) : SUMAC_OK;
    if (status != SUMAC_OK) {
        smc_error_prefix(&context->error, "cannot show %s to the device: ", label);
        smc_buffer_release(buffer);
    }
    buffer->is_lent_by_host = buffer->memory != NULL;
    return status;
}

static sumac_status describe(smc_buffer *buffer, cl_mem memory)
{
    smc_error *const error = &buffer->context->error;
    cl_mem_object_type type = 0;
    cl_context owner = NULL;
    if (!memory ||
        SMC_CL_QUERY(error, clGetMemObjectInfo, memory, CL_MEM_TYPE, cl_mem_object_type, type) !=
            SUMAC_OK ||
        type != CL_MEM_OBJECT_BUFFER)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "the cl_mem of %s is %s", buffer->label,
                        memory ? "not a buffer" : "NULL");
    SMC_CHECK(SMC_CL_QUERY(error, clGetMemObjectInfo, memory, CL_MEM_CONTEXT, cl_context, owner));
    if (owner != buffer->context->device->context)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "the cl_mem of %s belongs to another OpenCL context than Sumac's",
                        buffer->label);
    SMC_CHECK(SMC_CL_QUERY(error, clGetMemObjectInfo, memory, CL_MEM_SIZE, size_t, buffer->bytes));
    SMC_CHECK(
        SMC_CL_QUERY(error, clGetMemObjectInfo, memory, CL_MEM_FLAGS, cl_mem_flags, buffer->flags));
    SMC_CHECK(SMC_CL_QUERY(error, clGetMemObjectInfo, memory, CL_MEM_OFFSET, size_t,
                           buffer->root_offset));
    SMC_CHECK(SMC_CL_QUERY(error, clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem,
                           buffer->root));
    if (!buffer->root)
        buffer->root = memory;
    if (buffer->flags & CL_MEM_USE_HOST_PTR)
        SMC_CHECK(
            SMC_CL_QUERY(error, clGetMemObjectInfo, memory, CL_MEM_HOST_PTR, void *, buffer->host));
    return SUMAC_OK;
}

sumac_status smc_buffer_wrap(sumac_context *context, const char *label, cl_mem memory,
                             smc_buffer *buffer)
{
    sumac_status status = SUMAC_OK;
    smc_tally *unused = NULL;
    SMC_TRY(start(context, label, buffer, &unused));
    SMC_TRY(describe(buffer, memory));
    SMC_TRY(SMC_CL(&context->error, clRetainMemObject, memory));
    buffer->memory = memory;
done:
    if (status != SUMAC_OK)
        smc_buffer_release(buffer);
    return status;
}

void smc_buffer_release(smc_buffer *buffer)
{
    if (buffer->is_lent_by_host)
        (void)clFinish(buffer->context->device->queue);
    if (buffer->memory)
        (void)clReleaseMemObject(buffer->memory);
    if (buffer->is_parked)
        free(buffer->host);
    if (buffer->is_estimated)
        buffer->context->estimate.held_bytes -= buffer->bytes;
    if (buffer->account) {
        buffer->account->bytes -= buffer->bytes;
        buffer->context->held_bytes -= buffer->bytes;
    }
    *buffer = (smc_buffer){0};
}
