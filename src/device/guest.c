/* Sharing OpenCL with the caller: their queue or Sumac's, and events between the two. */
#include <sumac_cl.h>

#include "device/cl_status.h"
#include "device/description.h"

#include <inttypes.h>

/* Fills in what the queue implies, and checks what was given against it. */
static sumac_status complete_from_queue(smc_opencl *given, smc_error *error)
{
    cl_context context = NULL;
    cl_device_id id = NULL;
    if (SMC_CL_QUERY(error, clGetCommandQueueInfo, given->queue, CL_QUEUE_CONTEXT, cl_context,
                     context) != SUMAC_OK ||
        SMC_CL_QUERY(error, clGetCommandQueueInfo, given->queue, CL_QUEUE_DEVICE, cl_device_id,
                     id) != SUMAC_OK)
        return SUMAC_ERROR_ARGUMENT;
    if (given->context && given->context != context)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "the queue belongs to another cl_context");
    if (given->id && given->id != id)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "the queue belongs to another device");
    given->context = context;
    given->id = id;
    return SUMAC_OK;
}

static sumac_status adopt(sumac_context *context, smc_opencl given)
{
    smc_error *const error = &context->error;
    if (given.queue)
        SMC_CHECK(complete_from_queue(&given, error));
    else if (!given.context || !given.id)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "give a queue, or a cl_context and a device");
    cl_platform_id platform = NULL;
    smc_device_description description;
    SMC_CHECK(SMC_CL_QUERY(error, clGetDeviceInfo, given.id, CL_DEVICE_PLATFORM, cl_platform_id,
                           platform));
    SMC_CHECK(smc_device_describe(platform, given.id, &description, error));
    sumac_status status = SUMAC_ERROR_UNSUPPORTED;
    if (description.defect)
        smc_error_set(error, "the device '%s' %s", description.name, description.defect);
    else
        status = smc_device_open(context, &description, &given);
    smc_device_description_release(&description);
    return status;
}

sumac_status sumac_context_adopt_opencl(sumac_context *context, cl_context opencl_context,
                                        cl_device_id device, cl_command_queue queue)
{
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    sumac_status status = smc_device_check_unbound(context);
    if (status == SUMAC_OK)
        status = adopt(context, (smc_opencl){opencl_context, device, queue});
    if (status != SUMAC_OK)
        smc_error_prefix(&context->error, "%s: ", __func__);
    return status;
}

sumac_status sumac_context_opencl(sumac_context *context, cl_context *opencl_context,
                                  cl_device_id *device, cl_command_queue *queue)
{
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK(smc_device_require(context, SMC_SINGLE));
    smc_device *const open = context->device;
    if (queue) {
        /* A queue that the caller knows of cannot be replaced when profiling is asked for. */
        if (!open->is_adopted)
            SMC_CHECK(smc_device_allow_profiling(open, &context->error));
        open->may_be_held = true;
        *queue = open->queue;
    }
    if (opencl_context)
        *opencl_context = open->context;
    if (device)
        *device = open->id;
    return SUMAC_OK;
}

static const char *defect_of(cl_event event, const smc_device *device)
{
    cl_context owner = NULL;
    if (!event)
        return "is NULL";
    if (clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(cl_context), &owner, NULL) != CL_SUCCESS)
        return "is not an event";
    return owner == device->context ? NULL : "belongs to another OpenCL context than Sumac's";
}

sumac_status sumac_context_wait_for_events(sumac_context *context, const cl_event *events,
                                           int32_t count)
{
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &context->error;
    if (count < 0)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: the count, %" PRId32 ", is negative",
                        __func__, count);
    if (count == 0)
        return SUMAC_OK;
    SMC_CHECK_GIVEN(error, events);
    if (!context->device)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: the context has no device yet; adopt the events' cl_context first",
                        __func__);
    for (int32_t e = 0; e < count; e++) {
        const char *const defect = defect_of(events[e], context->device);
        if (defect)
            return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: events[%" PRId32 "] %s", __func__, e,
                            defect);
    }
    context->device->may_be_held = true;
    return SMC_CL(error, clEnqueueBarrierWithWaitList, context->device->queue, (cl_uint)count,
                  events, NULL);
}

sumac_status sumac_context_record_event(sumac_context *context, cl_event *event)
{
    if (event)
        *event = NULL;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&context->error, event);
    SMC_CHECK(smc_device_require(context, SMC_SINGLE));
    return smc_queue_mark(context->device->queue, event, &context->error);
}
