#include "device/command.h"

#include "device/cl_status.h"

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
    return keep_order(command);
}

sumac_status smc_command_end(smc_command *command, cl_int code, const char *call)
{
    sumac_context *const context = command->context;
    SMC_CHECK(smc_cl_status(&context->error, code, call));
    if (command->kernel)
        context->launches++;
    else if (command->transfer == SMC_TO_DEVICE)
        context->bytes_to_device += command->bytes;
    else if (command->transfer == SMC_TO_HOST)
        context->bytes_to_host += command->bytes;
    return keep_order(command);
}
