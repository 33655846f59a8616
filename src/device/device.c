#include "device/device.h"

#include "base/memory.h"
#include "device/build.h"
#include "device/choice.h"
#include "device/cl_status.h"

static sumac_status identify(smc_device *device, const smc_device_description *description,
                             smc_error *error)
{
    smc_text identity = {0};
    smc_text_add(&identity, "%s\n%s\n%s\n%s\n%s\n", description->name, description->opencl_version,
                 description->driver_version, description->platform_name,
                 description->platform_version);
    device->identity = identity.characters;
    SMC_CHECK(smc_text_status(&identity, error));
    return smc_copy_string(error, description->name, &device->name);
}

static sumac_status create_queue(smc_device *device, const smc_device_description *description,
                                 smc_error *error)
{
    device->id = description->id;
    device->traits = description->traits;
    /* PoCL keeps a cache of its own, and compiles each kernel once more, for any group size, when
     * asked for a binary. That adds a second to a large kernel's first build, to save 40 ms later.
     */
    device->caches_binaries = !smc_platform_is_pocl(description->platform_name);
    SMC_CHECK(identify(device, description, error));

    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)description->platform, 0};
    cl_int code = CL_SUCCESS;
    device->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &code);
    SMC_CHECK(smc_cl_status(error, code, "clCreateContext"));
    device->side_queue = clCreateCommandQueue(device->context, device->id, 0, &code);
    SMC_CHECK(smc_cl_status(error, code, "clCreateCommandQueue"));
    device->queue = clCreateCommandQueue(device->context, device->id, 0, &code);
    return smc_cl_status(error, code, "clCreateCommandQueue");
}

static sumac_status open_device(sumac_context *context, const char *choice)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &context->error;
    sumac_device_list list = {0};
    const smc_device_description *chosen = NULL;
    smc_device *device = NULL;
    SMC_TRY(smc_device_list_fill(&list, error));
    SMC_TRY(smc_device_choose(&list, choice, &chosen, error));
    SMC_TRY(SMC_NEW(error, device, 1));
    status = create_queue(device, chosen, error);
    if (status != SUMAC_OK) {
        smc_error_prefix(error, "cannot open the device '%s': ", chosen->name);
        goto done;
    }
    context->device = device;
    device = NULL;
done:
    smc_device_close(device);
    smc_device_list_release(&list);
    return status;
}

sumac_status sumac_context_open_device(sumac_context *context, const char *choice)
{
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    if (context->device)
        return SMC_FAIL(&context->error, SUMAC_ERROR_ARGUMENT,
                        "the context is already bound to the device '%s'", context->device->name);
    smc_context_start_timer(context, "open device");
    const sumac_status status = open_device(context, choice);
    smc_context_stop_timer(context);
    return status;
}

const char *sumac_context_device_name(const sumac_context *context)
{
    return context && context->device ? context->device->name : NULL;
}

sumac_status smc_device_require(sumac_context *context, smc_precision precision)
{
    if (!context->device)
        SMC_CHECK(sumac_context_open_device(context, NULL));
    if (precision == SMC_DOUBLE && !context->device->traits.has_doubles)
        return SMC_FAIL(&context->error, SUMAC_ERROR_UNSUPPORTED,
                        "the device '%s' has no double precision: use single precision "
                        "(--precision single) or another device",
                        context->device->name);
    return SUMAC_OK;
}

sumac_status smc_device_finish(sumac_context *context)
{
    return context->device && !context->estimate.is_on
               ? SMC_CL(&context->error, clFinish, context->device->queue)
               : SUMAC_OK;
}

void smc_device_begin_estimate(sumac_context *context)
{
    context->estimate = (smc_estimate){.is_on = true};
}

void smc_device_end_estimate(sumac_context *context, uint64_t *bytes)
{
    context->estimate.is_on = false;
    *bytes = context->estimate.peak_bytes;
}

void smc_device_close(smc_device *device)
{
    if (!device)
        return;
    if (device->queue) {
        (void)clFinish(device->queue);
        (void)clReleaseCommandQueue(device->queue);
    }
    if (device->side_queue)
        (void)clReleaseCommandQueue(device->side_queue);
    smc_programs_release(device->programs);
    if (device->context)
        (void)clReleaseContext(device->context);
    free(device->identity);
    free(device->name);
    free(device);
}
