/* sumac_cl.h: lends the OpenCL objects behind contexts, matrices and vectors. */
#include <sumac_cl.h>

#include "linalg/vector.h"

sumac_status sumac_context_opencl(sumac_context *context, cl_context *opencl_context,
                                  cl_device_id *device, cl_command_queue *queue)
{
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK(smc_device_require(context, SMC_SINGLE));
    if (opencl_context)
        *opencl_context = context->device->context;
    if (device)
        *device = context->device->id;
    if (queue)
        *queue = context->device->queue;
    return SUMAC_OK;
}

static sumac_precision public_precision(smc_precision precision)
{
    return precision == SMC_SINGLE ? SUMAC_PRECISION_SINGLE : SUMAC_PRECISION_DOUBLE;
}

sumac_status sumac_vector_buffer(const sumac_vector *vector, cl_mem *values,
                                 sumac_precision *precision)
{
    if (!vector)
        return SUMAC_ERROR_ARGUMENT;
    if (values)
        *values = vector->values.memory;
    if (precision)
        *precision = public_precision(vector->space.precision);
    return SUMAC_OK;
}

static void copy_numbering(const smc_numbering *numbering, int64_t *file_unknowns)
{
    for (uint64_t unknown = 0; unknown < smc_numbering_unknown_count(numbering); unknown++)
        file_unknowns[unknown] = (int64_t)smc_numbering_file_unknown(numbering, unknown);
}

sumac_status sumac_vector_copy_numbering(const sumac_vector *vector, int64_t *file_unknowns)
{
    if (!vector)
        return SUMAC_ERROR_ARGUMENT;
    if (file_unknowns)
        copy_numbering(vector->space.numbering, file_unknowns);
    return SUMAC_OK;
}
