#include "device/program.h"

#include "base/embedded.h"
#include "device/build.h"
#include "device/cl_status.h"

#include <inttypes.h>

void smc_source_include(smc_text *source, const char *path)
{
    const char *const text = smc_embedded_text(path);
    if (text)
        smc_text_add(source, "\n#line 1 \"%s\"\n%s\n", path, text);
    else
        smc_text_add(source, "\n#error \"%s is not embedded in the library\"\n", path);
}

static sumac_status kernel_status(const smc_kernel *kernel, cl_int code, const char *call)
{
    const sumac_status status = smc_cl_status(&kernel->context->error, code, call);
    if (status != SUMAC_OK)
        smc_error_prefix(&kernel->context->error, "kernel %s: ", kernel->name);
    return status;
}

static sumac_status query(const smc_kernel *kernel, cl_kernel_work_group_info property, size_t size,
                          void *value)
{
    const cl_int code = clGetKernelWorkGroupInfo(kernel->handle, kernel->context->device->id,
                                                 property, size, value, NULL);
    return kernel_status(kernel, code, "clGetKernelWorkGroupInfo");
}

/* PoCL builds a kernel whose local arrays are too large, then aborts the process at its launch. */
static sumac_status check_local_memory(const smc_kernel *kernel)
{
    const smc_device *const device = kernel->context->device;
    cl_ulong bytes = 0;
    SMC_CHECK(query(kernel, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes));
    if (bytes > device->traits.local_bytes)
        return SMC_FAIL(&kernel->context->error, SUMAC_ERROR_UNSUPPORTED,
                        "kernel %s needs %" PRIu64 " bytes of local memory, but '%s' has %" PRIu64,
                        kernel->name, (uint64_t)bytes, device->name, device->traits.local_bytes);
    return SUMAC_OK;
}

static sumac_status create(smc_kernel *kernel, const char *source)
{
    sumac_context *const context = kernel->context;
    cl_program program = NULL;
    SMC_CHECK(smc_program_get(context->device, source, kernel->name, &program, &context->error));
    cl_int code = CL_SUCCESS;
    kernel->handle = clCreateKernel(program, kernel->name, &code);
    SMC_CHECK(kernel_status(kernel, code, "clCreateKernel"));
    SMC_CHECK(check_local_memory(kernel));
    return query(kernel, CL_KERNEL_WORK_GROUP_SIZE, sizeof kernel->max_group_size,
                 &kernel->max_group_size);
}

sumac_status smc_kernel_create(sumac_context *context, const smc_text *source, const char *name,
                               smc_kernel *kernel)
{
    *kernel = (smc_kernel){0};
    SMC_CHECK(smc_text_status(source, &context->error));
    SMC_CHECK(smc_device_require(context, SMC_SINGLE));
    *kernel = (smc_kernel){.context = context, .name = name};
    smc_context_start_timer(context, "build");
    const sumac_status status = create(kernel, smc_text_string(source));
    smc_context_stop_timer(context);
    if (status != SUMAC_OK)
        smc_kernel_release(kernel);
    return status;
}

void smc_kernel_release(smc_kernel *kernel)
{
    if (kernel->handle)
        (void)clReleaseKernel(kernel->handle);
    *kernel = (smc_kernel){0};
}

static sumac_status set_argument(const smc_kernel *kernel, uint32_t index, size_t size,
                                 const void *value)
{
    smc_error *const error = &kernel->context->error;
    const sumac_status status = SMC_CL(error, clSetKernelArg, kernel->handle, index, size, value);
    if (status != SUMAC_OK)
        smc_error_prefix(error, "kernel %s, argument %" PRIu32 ": ", kernel->name, index);
    return status;
}

sumac_status smc_kernel_set_buffer(const smc_kernel *kernel, uint32_t index,
                                   const smc_buffer *buffer)
{
    return set_argument(kernel, index, sizeof(cl_mem), &buffer->memory);
}

sumac_status smc_kernel_set_count(const smc_kernel *kernel, uint32_t index, uint64_t count)
{
    const cl_ulong value = count;
    return set_argument(kernel, index, sizeof value, &value);
}

sumac_status smc_kernel_launch(const smc_kernel *kernel, size_t groups, size_t group_size)
{
    if (groups == 0)
        return SUMAC_OK;
    if (group_size == 0 || group_size > kernel->max_group_size || groups > SIZE_MAX / group_size)
        return SMC_FAIL(
            &kernel->context->error, SUMAC_ERROR_UNSUPPORTED,
            "kernel %s cannot run %zu groups of %zu work-items; its largest group is %zu",
            kernel->name, groups, group_size, kernel->max_group_size);
    const size_t items = groups * group_size;
    const cl_int code = clEnqueueNDRangeKernel(kernel->context->device->queue, kernel->handle, 1,
                                               NULL, &items, &group_size, 0, NULL, NULL);
    return kernel_status(kernel, code, "clEnqueueNDRangeKernel");
}
