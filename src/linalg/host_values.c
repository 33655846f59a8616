#include "linalg/host_values.h"

sumac_status smc_host_values_map(const smc_buffer *buffer, smc_precision precision,
                                 smc_host_values *values)
{
    *values = (smc_host_values){.precision = precision};
    if (buffer->bytes == 0)
        return SUMAC_OK;
    cl_int code = CL_SUCCESS;
    values->memory = clEnqueueMapBuffer(buffer->context->device->queue, buffer->memory, CL_TRUE,
                                        CL_MAP_READ, 0, buffer->bytes, 0, NULL, NULL, &code);
    if (code != CL_SUCCESS)
        return SMC_FAIL(&buffer->context->error, SUMAC_ERROR_DEVICE,
                        "cannot read %s from the device: OpenCL error %d", buffer->label, code);
    values->mapped = buffer;
    return SUMAC_OK;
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
