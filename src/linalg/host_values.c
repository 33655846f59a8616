#include "linalg/host_values.h"

#include "device/cl_status.h"

sumac_status smc_host_values_map(const smc_buffer *buffer, smc_precision precision,
                                 smc_host_values *values)
{
    *values = (smc_host_values){.precision = precision};
    if (buffer->bytes == 0)
        return SUMAC_OK;
    cl_int code = CL_SUCCESS;
    values->memory = clEnqueueMapBuffer(buffer->context->device->queue, buffer->memory, CL_TRUE,
                                        CL_MAP_READ, 0, buffer->bytes, 0, NULL, NULL, &code);
    const sumac_status status = smc_cl_status(&buffer->context->error, code, "clEnqueueMapBuffer");
    if (status == SUMAC_OK)
        values->mapped = buffer;
    else
        smc_error_prefix(&buffer->context->error, "cannot read %s: ", buffer->label);
    return status;
}

void smc_host_values_unmap(smc_host_values *values)
{
    const smc_buffer *const buffer = values->mapped;
    if (buffer) {
        /* Nothing was written, so a failure here loses nothing. */
        cl_command_queue queue = buffer->context->device->queue;
        (void)clEnqueueUnmapMemObject(queue, buffer->memory, values->memory, 0, NULL, NULL);
        (void)clFinish(queue);
    }
    *values = (smc_host_values){0};
}
