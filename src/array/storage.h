/* The memory behind an array, its slices and the mirrors that share it. */
#ifndef SUMAC_ARRAY_STORAGE_H
#define SUMAC_ARRAY_STORAGE_H

#include "array/array.h"
#include "device/program.h"

/* With both a buffer and host memory, the two are the same bytes. */
struct smc_storage {
    sumac_context *context;
    uint32_t references;
    char *label;
    size_t bytes;
    smc_buffer buffer;
    void *host;
    bool frees_host;
    bool awaits_queue; /* commands may be writing to `host`, as they do to a matrix there */
    smc_kernel copier; /* made by the first strided copy or fill that needs it */
};

/* With no memory yet: the caller sets `host`, or one of the next three gives it some. */
sumac_status smc_storage_create(sumac_context *context, const char *label, size_t bytes,
                                smc_storage **storage);

/* Zeroed memory. The host can reach the device's too, where the device shares the host's. */
sumac_status smc_storage_allocate_device(smc_storage *storage);
sumac_status smc_storage_allocate_host(smc_storage *storage);

/* Takes the whole buffer, and fails if that is shorter than the storage. */
sumac_status smc_storage_wrap_buffer(smc_storage *storage, cl_mem memory);

/* Lets the device reach a storage's host memory in place, if it can. */
sumac_status smc_storage_share(smc_storage *storage, bool *is_shared);

/* Comes before the host touches its memory. */
sumac_status smc_storage_await(const smc_storage *storage);

smc_storage *smc_storage_retain(smc_storage *storage);
void smc_storage_release(smc_storage *storage);

#endif
