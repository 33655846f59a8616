/* From source to an OpenCL program, through the device's cache and the disk's. */
#ifndef SUMAC_DEVICE_BUILD_H
#define SUMAC_DEVICE_BUILD_H

#include "device/device.h"

/* The device owns the program. `name` stands for it in messages and in the name of its dump. */
sumac_status smc_program_get(smc_device *device, const char *source, const char *name,
                             cl_program *program, smc_error *error);
void smc_programs_release(smc_program *programs);

#endif
