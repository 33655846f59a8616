/* The devices of every OpenCL platform, and what their drivers say of them. */
#ifndef SUMAC_DEVICE_LIST_H
#define SUMAC_DEVICE_LIST_H

#include "device/description.h"

/* Starts zeroed. */
struct sumac_device_list {
    smc_device_description *devices;
    size_t count, capacity;
    smc_text failures; /* a line for each platform or device that would not answer */
    const smc_device_description *default_device; /* NULL if $SUMAC_DEVICE matches none */
};

/* Fails, saying what to install, if there is no device. Release the list in either case. */
sumac_status smc_device_list_fill(sumac_device_list *list, smc_error *error);
void smc_device_list_release(sumac_device_list *list);

#endif
