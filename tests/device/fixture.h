/* What the tests of sharing and profiling have in common. */
#ifndef SUMAC_TESTS_DEVICE_FIXTURE_H
#define SUMAC_TESTS_DEVICE_FIXTURE_H

#include <sumac_cl.h>

#include "device/program.h"

/* An OpenCL context of the caller's own, on the device that Sumac would choose. */
typedef struct host_opencl {
    cl_context context;
    cl_device_id device;
} host_opencl;

/* Ends the program if an OpenCL call that the tests build on fails. */
void require_cl(cl_int code);

/* Also sets an alarm, which turns a deadlock into a failure. */
host_opencl host_opencl_create(void);
cl_command_queue host_queue(host_opencl host, cl_command_queue_properties properties);

/* An event that holds up what waits for it, until it is opened and thereby released. */
cl_event gate_create(cl_context context);
void gate_open(cl_event gate);

sumac_context *new_context(void);

/* A word on the device, and a kernel that makes it 3 word + 1: any other order of steps and writes
 * shows in the result. */
typedef struct stepper {
    smc_buffer word;
    smc_kernel kernel;
} stepper;

stepper stepper_create(sumac_context *context);
void stepper_step(const stepper *steps);
uint32_t stepper_read(const stepper *steps);
void stepper_release(stepper *steps);

#endif
