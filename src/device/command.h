/* What surrounds every command that Sumac enqueues: its order and its record. */
#ifndef SUMAC_DEVICE_COMMAND_H
#define SUMAC_DEVICE_COMMAND_H

#include "device/device.h"

/* The caller sets the fields up to `bytes`. */
typedef struct smc_command {
    sumac_context *context;
    cl_command_queue queue;
    smc_tally *kernel; /* NULL for a transfer */
    smc_transfer transfer;
    size_t bytes; /* that a transfer moves */
    cl_event event, *event_argument;
    double began_at;
} smc_command;

/* Call just before enqueueing. */
sumac_status smc_command_begin(smc_command *command);

/* Call with the result of the OpenCL function `call`. */
sumac_status smc_command_end(smc_command *command, cl_int code, const char *call);

/* Both, round a clEnqueue function. The queue, wait list and event are added to the arguments. */
#define SMC_ENQUEUE(command, function, ...)                                                        \
    (smc_command_begin(command) != SUMAC_OK                                                        \
         ? SUMAC_ERROR_DEVICE                                                                      \
         : smc_command_end(                                                                        \
               (command),                                                                          \
               function((command)->queue, __VA_ARGS__, 0, NULL, (command)->event_argument),        \
               #function))

#endif
