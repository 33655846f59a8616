/* Sumac in the caller's OpenCL: adopting it, and events both ways. */
#include "device/fixture.h"
#include "support/tap.h"

static sumac_context *guest_on(cl_command_queue queue)
{
    sumac_context *const context = new_context();
    tap_require(sumac_context_adopt_opencl(context, NULL, NULL, queue), context);
    return context;
}

static void refused(sumac_status status, const sumac_context *context, const char *part)
{
    tap_fails(status, SUMAC_ERROR_ARGUMENT, sumac_context_message(context), part, "refused: %s",
              part);
}

/* Destroys the context. */
static bool computes(sumac_context *context)
{
    stepper steps = stepper_create(context);
    stepper_step(&steps);
    stepper_step(&steps);
    const bool is_right = stepper_read(&steps) == 4;
    stepper_release(&steps);
    sumac_context_destroy(context);
    return is_right;
}

static void test_adoption(host_opencl host, host_opencl stranger)
{
    cl_command_queue queue = host_queue(host, 0);
    sumac_context *context = new_context();
    refused(sumac_context_adopt_opencl(context, host.context, NULL, NULL), context,
            "sumac_context_adopt_opencl: give a queue");
    refused(sumac_context_adopt_opencl(context, stranger.context, host.device, queue), context,
            "the queue belongs to another cl_context");
    tap_require(sumac_context_adopt_opencl(context, host.context, host.device, queue), context);
    refused(sumac_context_adopt_opencl(context, NULL, NULL, queue), context, "already bound");

    host_opencl lent = {0};
    cl_command_queue lent_queue = NULL;
    tap_require(sumac_context_opencl(context, &lent.context, &lent.device, &lent_queue), context);
    tap_ok(lent.context == host.context && lent.device == host.device && lent_queue == queue,
           "the context works with the caller's objects");
    require_cl(clReleaseCommandQueue(queue));
    tap_ok(computes(context), "and keeps the queue alive");

    context = new_context();
    tap_require(sumac_context_adopt_opencl(context, host.context, host.device, NULL), context);
    tap_ok(computes(context), "without a queue it makes its own");

    cl_event event = NULL;
    tap_ok(sumac_context_adopt_opencl(NULL, NULL, NULL, NULL) == SUMAC_ERROR_ARGUMENT &&
               sumac_context_opencl(NULL, NULL, NULL, NULL) == SUMAC_ERROR_ARGUMENT &&
               sumac_context_wait_for_events(NULL, NULL, 0) == SUMAC_ERROR_ARGUMENT &&
               sumac_context_record_event(NULL, &event) == SUMAC_ERROR_ARGUMENT &&
               sumac_context_fence(NULL) == SUMAC_ERROR_ARGUMENT,
           "a null context is refused");
}

static void test_bad_wait_lists(host_opencl host, host_opencl stranger)
{
    sumac_context *const context = new_context();
    cl_event events[] = {gate_create(host.context), gate_create(stranger.context), NULL};
    refused(sumac_context_wait_for_events(context, events, 1), context, "no device yet");
    tap_require(sumac_context_adopt_opencl(context, host.context, host.device, NULL), context);
    refused(sumac_context_wait_for_events(context, events, 2), context,
            "events[1] belongs to another OpenCL context");
    refused(sumac_context_wait_for_events(context, events + 2, 1), context, "events[0] is NULL");
    refused(sumac_context_wait_for_events(context, NULL, 1), context, "events is NULL");
    refused(sumac_context_wait_for_events(context, events, -1), context, "is negative");
    refused(sumac_context_record_event(context, NULL), context, "event is NULL");
    tap_ok(sumac_context_wait_for_events(context, NULL, 0) == SUMAC_OK, "a list may be empty");
    tap_ok(computes(context), "a list that was refused holds nothing up");
    gate_open(events[0]);
    gate_open(events[1]);
}

/* The caller writes 5 behind a gate, Sumac steps twice, and the caller reads. Only the events order
 * these, and all are enqueued before the gate opens. */
static void test_events(host_opencl host, cl_command_queue_properties properties, const char *kind)
{
    cl_command_queue ours = host_queue(host, properties), writer = host_queue(host, 0),
                     reader = host_queue(host, 0);
    sumac_context *const context = guest_on(ours);
    stepper steps = stepper_create(context);
    const uint32_t five = 5;
    uint32_t result = 0;
    cl_event gate = gate_create(host.context), written = NULL, stepped = NULL;
    require_cl(clEnqueueWriteBuffer(writer, steps.word.memory, CL_FALSE, 0, sizeof five, &five, 1,
                                    &gate, &written));
    require_cl(clFlush(writer));
    tap_require(sumac_context_wait_for_events(context, &written, 1), context);
    require_cl(clReleaseEvent(written));
    stepper_step(&steps);
    stepper_step(&steps);
    tap_require(sumac_context_record_event(context, &stepped), context);
    require_cl(clEnqueueReadBuffer(reader, steps.word.memory, CL_FALSE, 0, sizeof result, &result,
                                   1, &stepped, NULL));
    require_cl(clReleaseEvent(stepped));
    require_cl(clFlush(reader));
    gate_open(gate);
    require_cl(clFinish(reader));
    tap_ok(result == 49, "events order three queues, Sumac's being %s", kind);

    /* On one queue no event is needed. */
    gate = gate_create(host.context);
    require_cl(clEnqueueWriteBuffer(ours, steps.word.memory, CL_FALSE, 0, sizeof five, &five, 1,
                                    &gate, NULL));
    stepper_step(&steps);
    require_cl(clEnqueueReadBuffer(ours, steps.word.memory, CL_FALSE, 0, sizeof result, &result, 0,
                                   NULL, NULL));
    require_cl(clFlush(ours));
    gate_open(gate);
    tap_require(sumac_context_fence(context), context);
    tap_ok(result == 16, "a command falls between the caller's on a queue that is %s", kind);

    stepper_release(&steps);
    sumac_context_destroy(context);
    require_cl(clReleaseCommandQueue(ours));
    require_cl(clReleaseCommandQueue(writer));
    require_cl(clReleaseCommandQueue(reader));
}

static void test_held_queue(host_opencl host)
{
    cl_command_queue queue = host_queue(host, 0);
    sumac_context *const context = guest_on(queue);
    cl_event gate = gate_create(host.context);
    tap_require(sumac_context_wait_for_events(context, &gate, 1), context);

    stepper steps = stepper_create(context);
    uint32_t word = 7;
    smc_buffer copy;
    tap_require(smc_buffer_create(context, "a copy", sizeof word, &word, &copy), context);
    tap_require(smc_span_write_small(smc_whole(&steps.word), &word), context);
    word = 0;
    stepper_step(&steps);
    tap_require(smc_span_copy(smc_whole(&copy), &steps.word, 0), context);
    require_cl(
        clEnqueueReadBuffer(queue, copy.memory, CL_FALSE, 0, sizeof word, &word, 0, NULL, NULL));
    smc_buffer_release(&copy);
    stepper_release(&steps);
    sumac_context_destroy(context);

    gate_open(gate);
    require_cl(clFinish(queue));
    tap_ok(word == 22, "objects are made, used and destroyed while the queue is held up");
    require_cl(clReleaseCommandQueue(queue));
}

static void test_sub_devices(host_opencl host)
{
    static const char description[] = "one of two sub-devices in a context";
    const cl_device_partition_property parts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1,
                                                  CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id devices[2];
    if (clCreateSubDevices(host.device, parts, 2, devices, NULL) != CL_SUCCESS) {
        tap_skip("the device cannot be divided", "%s", description);
        return;
    }
    cl_int code = CL_SUCCESS;
    const host_opencl divided = {clCreateContext(NULL, 2, devices, NULL, NULL, &code), devices[1]};
    require_cl(code);
    cl_command_queue queue = host_queue(divided, 0);
    sumac_context *const context = new_context();
    refused(sumac_context_adopt_opencl(context, divided.context, devices[0], queue), context,
            "the queue belongs to another device");
    tap_require(sumac_context_adopt_opencl(context, divided.context, devices[1], queue), context);
    const uint32_t units = context->device->traits.compute_units;
    tap_ok(computes(context) && units == 1, "%s", description);
    require_cl(clReleaseCommandQueue(queue));
    require_cl(clReleaseContext(divided.context));
    require_cl(clReleaseDevice(devices[0]));
    require_cl(clReleaseDevice(devices[1]));
}

int main(void)
{
    const host_opencl host = host_opencl_create(), stranger = host_opencl_create();
    test_adoption(host, stranger);
    test_bad_wait_lists(host, stranger);
    test_events(host, 0, "in order");
    cl_command_queue_properties offered = 0;
    require_cl(
        clGetDeviceInfo(host.device, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered, NULL));
    if (offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        test_events(host, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "out of order");
    else
        tap_skip("the device has none", "an out-of-order queue");
    test_held_queue(host);
    test_sub_devices(host);
    require_cl(clReleaseContext(host.context));
    require_cl(clReleaseContext(stranger.context));
    return tap_done();
}
