#include "array/storage.h"

#include "base/memory.h"

sumac_status smc_storage_create(sumac_context *context, const char *label, size_t bytes,
                                smc_storage **storage)
{
    SMC_CHECK(SMC_NEW(&context->error, *storage, 1));
    **storage =
        (smc_storage){.context = smc_context_retain(context), .references = 1, .bytes = bytes};
    return smc_copy_string(&context->error, label, &(*storage)->label);
}

sumac_status smc_storage_allocate_device(smc_storage *storage)
{
    sumac_context *const context = storage->context;
    SMC_CHECK(smc_device_require(context, SMC_SINGLE));
    if (!context->device->traits.shares_host_memory)
        return smc_buffer_create(context, storage->label, storage->bytes, NULL, &storage->buffer);
    SMC_CHECK(smc_buffer_create_shared(context, storage->label, storage->bytes, &storage->buffer));
    storage->host = storage->buffer.host;
    return SUMAC_OK;
}

sumac_status smc_storage_allocate_host(smc_storage *storage)
{
    storage->host = smc_allocate(&storage->context->error, storage->bytes, 1);
    storage->frees_host = true;
    return storage->host ? SUMAC_OK : SUMAC_ERROR_MEMORY;
}

sumac_status smc_storage_wrap_buffer(smc_storage *storage, cl_mem memory)
{
    sumac_context *const context = storage->context;
    SMC_CHECK(smc_buffer_wrap(context, storage->label, memory, &storage->buffer));
    if (storage->buffer.bytes < storage->bytes)
        return SMC_FAIL(&context->error, SUMAC_ERROR_ARGUMENT,
                        "the array ends %zu bytes into a buffer of only %zu", storage->bytes,
                        storage->buffer.bytes);
    if (context->device->traits.shares_host_memory)
        storage->host = storage->buffer.host;
    return SUMAC_OK;
}

sumac_status smc_storage_share(smc_storage *storage, bool *is_shared)
{
    sumac_context *const context = storage->context;
    SMC_CHECK(smc_device_require(context, SMC_SINGLE));
    const smc_device_traits *const traits = &context->device->traits;
    if (traits->shares_host_memory && storage->host && !storage->buffer.memory &&
        storage->bytes <= traits->buffer_bytes)
        SMC_CHECK(smc_buffer_wrap_host(context, storage->label, storage->bytes, storage->host,
                                       &storage->buffer));
    *is_shared = storage->host && storage->buffer.memory;
    return SUMAC_OK;
}

sumac_status smc_storage_await(const smc_storage *storage)
{
    return storage->awaits_queue ? smc_device_finish(storage->context) : SUMAC_OK;
}

smc_storage *smc_storage_retain(smc_storage *storage)
{
    storage->references++;
    return storage;
}

void smc_storage_release(smc_storage *storage)
{
    if (!storage || --storage->references > 0)
        return;
    (void)smc_storage_await(storage);
    smc_kernel_release(&storage->copier);
    /* This waits for the device, if that was lent the host memory. */
    smc_buffer_release(&storage->buffer);
    if (storage->frees_host)
        free(storage->host);
    sumac_context_destroy(storage->context);
    free(storage->label);
    free(storage);
}
