#include "device/command.h"

#include "device/cl_status.h"
#include "device/recorder.h"

const char *smc_transfer_name(smc_transfer transfer)
{
    static const char *const names[SMC_TRANSFERS] = {[SMC_TO_DEVICE] = "to device",
                                                     [SMC_TO_HOST] = "to host",
                                                     [SMC_WITHIN_DEVICE] = "within device",
                                                     [SMC_FILL] = "fill"};
    return names[transfer];
}

/* With a barrier on each side of each command, an out-of-order queue behaves as an in-order one. */
static sumac_status keep_order(const smc_command *command)
{
    const smc_device *const device = command->context->device;
    if (!device->is_out_of_order || command->queue != device->queue)
        return SUMAC_OK;
    return SMC_CL(&command->context->error, clEnqueueBarrierWithWaitList, command->queue, 0, NULL,
                  NULL);
}

sumac_status smc_command_begin(smc_command *command)
{
    SMC_CHECK(keep_order(command));
    if (command->context->profiling != SUMAC_PROFILING_OFF) {
        command->event_argument = &command->event;
        command->began_at = smc_clock_seconds();
    }
    return SUMAC_OK;
}

static void record(const smc_command *command)
{
    sumac_context *const context = command->context;
    smc_tally *const kernel = command->kernel;
    const smc_pending_command pending = {
        .event = command->event,
        .slice = {.name = kernel ? kernel->name : smc_transfer_name(command->transfer),
                  .track =
                      command->queue == context->device->queue ? SMC_QUEUE_TRACK : SMC_SIDE_TRACK,
                  .start = command->began_at,
                  .end = smc_clock_seconds(),
                  .bytes = command->bytes},
        .total = kernel ? &kernel->seconds : &context->transfers[command->transfer].seconds,
        .timer = context->timers.running,
    };
    smc_recorder_add_command(context->recorder, &pending);
}

sumac_status smc_command_end(smc_command *command, cl_int code, const char *call)
{
    sumac_context *const context = command->context;
    SMC_CHECK(smc_cl_status(&context->error, code, call));
    if (command->kernel) {
        context->launches++;
        command->kernel->count++;
    } else {
        context->transfers[command->transfer].count++;
        context->transfers[command->transfer].bytes += command->bytes;
    }
    if (command->event)
        record(command);
    return keep_order(command);
}
