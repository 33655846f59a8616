#include "device/fixture.h"

#include "support/tap.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEADLOCK_SECONDS = 300 };

void require_cl(cl_int code)
{
    if (code == CL_SUCCESS)
        return;
    printf("Bail out! OpenCL failed with %d\n", code);
    exit(EXIT_FAILURE);
}

sumac_context *new_context(void)
{
    sumac_context *context = NULL;
    tap_require(sumac_context_create(&context), NULL);
    return context;
}

host_opencl host_opencl_create(void)
{
    (void)alarm(DEADLOCK_SECONDS);
    host_opencl host = {0};
    sumac_context *const chooser = new_context();
    tap_require(sumac_context_opencl(chooser, NULL, &host.device, NULL), chooser);
    cl_int code = CL_SUCCESS;
    host.context = clCreateContext(NULL, 1, &host.device, NULL, NULL, &code);
    require_cl(code);
    sumac_context_destroy(chooser);
    return host;
}

cl_command_queue host_queue(host_opencl host, cl_command_queue_properties properties)
{
    cl_int code = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(host.context, host.device, properties, &code);
    require_cl(code);
    return queue;
}

cl_event gate_create(cl_context context)
{
    cl_int code = CL_SUCCESS;
    cl_event gate = clCreateUserEvent(context, &code);
    require_cl(code);
    return gate;
}

void gate_open(cl_event gate)
{
    require_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    require_cl(clReleaseEvent(gate));
}

stepper stepper_create(sumac_context *context)
{
    stepper steps;
    smc_text source = {0};
    smc_text_add(&source, "kernel void advance(global uint *word) { *word = 3 * *word + 1; }");
    tap_require(smc_kernel_create(context, &source, "advance", &steps.kernel), context);
    smc_text_release(&source);
    tap_require(smc_buffer_create(context, "the word", sizeof(uint32_t), NULL, &steps.word),
                context);
    tap_require(smc_kernel_set_buffer(&steps.kernel, 0, &steps.word), context);
    return steps;
}

void stepper_step(const stepper *steps)
{
    tap_require(smc_kernel_launch(&steps->kernel, 1, 1), steps->kernel.context);
}

uint32_t stepper_read(const stepper *steps)
{
    uint32_t word = 0;
    tap_require(smc_buffer_read(&steps->word, 0, sizeof word, &word), steps->word.context);
    return word;
}

void stepper_release(stepper *steps)
{
    smc_kernel_release(&steps->kernel);
    smc_buffer_release(&steps->word);
}
