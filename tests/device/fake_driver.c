#include "device/fake_driver.h"

#include <CL/cl_ext.h>
#include <string.h>

static fake_platform *installed;
static size_t installed_count;
static int live_objects;

void fake_driver_install(fake_platform *platforms, size_t count)
{
    installed = platforms;
    installed_count = count;
}

int fake_driver_live_objects(void)
{
    return live_objects;
}

typedef struct query {
    size_t room;
    void *value;
    size_t *size;
} query;

static cl_int answer(query asked, const void *value, size_t size)
{
    if (asked.value && asked.room < size)
        return CL_INVALID_VALUE;
    if (asked.value)
        memcpy(asked.value, value, size);
    if (asked.size)
        *asked.size = size;
    return CL_SUCCESS;
}

static cl_int answer_text(query asked, const char *text)
{
    return answer(asked, text, strlen(text) + 1);
}

static cl_int answer_uint(query asked, cl_uint number)
{
    return answer(asked, &number, sizeof number);
}

static cl_int answer_ulong(query asked, cl_ulong number)
{
    return answer(asked, &number, sizeof number);
}

static void *create_object(cl_int *code)
{
    live_objects++;
    *code = CL_SUCCESS;
    return &live_objects;
}

static cl_int release_object(void)
{
    live_objects--;
    return CL_SUCCESS;
}

/* The signatures below are OpenCL's, and the fake has no use for most of their parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name,
// readability-non-const-parameter)

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    for (size_t p = 0; p < room && p < installed_count; p++)
        platforms[p] = (cl_platform_id)&installed[p];
    if (count)
        *count = (cl_uint)installed_count;
    return installed_count > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info property, size_t room, void *value,
                         size_t *size)
{
    const fake_platform *const platform = (const fake_platform *)id;
    return answer_text((query){room, value, size},
                       property == CL_PLATFORM_NAME ? platform->name : "OpenCL 1.2");
}

cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *devices,
                      cl_uint *count)
{
    fake_platform *const platform = (fake_platform *)id;
    if (platform->listing_error != CL_SUCCESS)
        return platform->listing_error;
    cl_uint d = 0;
    for (; d < FAKE_MAX_DEVICES && platform->devices[d].name; d++)
        if (d < room)
            devices[d] = (cl_device_id)&platform->devices[d];
    if (count)
        *count = d;
    return d > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info property, size_t room, void *value,
                       size_t *size)
{
    const fake_device *const device = (const fake_device *)id;
    const query asked = {room, value, size};
    if (device->is_mute)
        return CL_OUT_OF_RESOURCES;
    switch (property) {
    case CL_DEVICE_NAME:
        return answer_text(asked, device->name);
    case CL_DRIVER_VERSION:
        return answer_text(asked, "7.1");
    case CL_DEVICE_VERSION:
        return answer_text(asked, device->version ? device->version : "OpenCL 1.2 fake");
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer_text(asked, device->language ? device->language : "OpenCL C 1.2 fake");
    case CL_DEVICE_EXTENSIONS:
        return answer_text(asked,
                           device->has_doubles ? "cl_khr_fp64 cl_khr_int64_base_atomics" : "");
    case CL_DEVICE_TYPE:
        return answer_ulong(asked, device->type);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return answer_ulong(asked, device->has_doubles ? CL_FP_FMA : 0);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return answer_ulong(asked, FAKE_MEMORY_BYTES);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return answer_ulong(asked, FAKE_BUFFER_BYTES);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return answer_ulong(asked, 32768);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return answer(asked, &(size_t){256}, sizeof(size_t));
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer_uint(asked, 12);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        return answer_uint(asked, device->has_doubles ? 8 : 0);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return answer_uint(asked, 16);
    case CL_DEVICE_AVAILABLE:
        return answer_uint(asked, CL_TRUE);
    case CL_DEVICE_COMPILER_AVAILABLE:
        return answer_uint(asked, !device->lacks_compiler);
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV:
        return device->nvidia_capability ? answer_uint(asked, device->nvidia_capability)
                                         : CL_INVALID_VALUE;
    default:
        return CL_INVALID_VALUE;
    }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *data, cl_int *code)
{
    return create_object(code);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id id,
                                      cl_command_queue_properties properties, cl_int *code)
{
    *code = CL_DEVICE_NOT_AVAILABLE;
    return ((const fake_device *)id)->is_busy ? NULL : create_object(code);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    return create_object(code);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                           const cl_event *waits, cl_event *event)
{
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

cl_int clFinish(cl_command_queue queue)
{
    return CL_SUCCESS;
}

cl_int clReleaseMemObject(cl_mem buffer)
{
    return release_object();
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    return release_object();
}

cl_int clReleaseContext(cl_context context)
{
    return release_object();
}

// NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name,
// readability-non-const-parameter)
