/* The real loader, on a machine with no driver. */
#include "device/buffer.h"
#include "support/tap.h"

#include <stdlib.h>

static void advises(sumac_status status, const sumac_context *context, const char *action)
{
    tap_fails(status, SUMAC_ERROR_DEVICE, sumac_context_message(context), "pocl-opencl-icd",
              "%s says what to install", action);
}

int main(void)
{
    setenv("OCL_ICD_VENDORS", tap_scratch_path(""), 1);
    unsetenv("OCL_ICD_FILENAMES");
    sumac_context *context = NULL;
    tap_require(sumac_context_create(&context), NULL);

    sumac_device_list *list = NULL;
    advises(sumac_device_list_create(context, &list), context, "listing");
    tap_ok(!list, "a failed listing stores NULL");
    advises(sumac_context_open_device(context, "gpu"), context, "opening");
    smc_buffer buffer;
    advises(smc_buffer_create(context, "K", 8, NULL, &buffer), context, "the first use");
    sumac_context_destroy(context);
    return tap_done();
}
