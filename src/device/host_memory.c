#include "device/host_memory.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>

enum { PAGE_BYTES = 4096 };

typedef struct filling {
    char *memory;
    const char *initial;
} filling;

static sumac_status fill_range(void *data, const smc_range *range)
{
    const filling *const job = data;
    if (job->initial)
        memcpy(job->memory + range->begin, job->initial + range->begin, range->end - range->begin);
    else
        memset(job->memory + range->begin, 0, range->end - range->begin);
    return SUMAC_OK;
}

static void *allocate_pages(smc_error *error, size_t count, size_t size)
{
    const size_t bytes = SMC_MAX(count, 1) * size;
    const size_t page = bytes >= SMC_LARGE_HOST_BYTES ? SMC_HUGE_PAGE_BYTES : PAGE_BYTES;
    void *const memory =
        count <= PTRDIFF_MAX / size ? aligned_alloc(page, smc_round_up(bytes, page)) : NULL;
    /* The last huge page is worth having if half of it is used. */
    if (memory)
        smc_prefer_huge_pages(memory, (bytes + page / 2) / page * page);
    else
        smc_error_set(error, "out of memory: cannot allocate %.0f bytes",
                      (double)count * (double)size);
    return memory;
}

void *smc_host_memory_reserve(smc_error *error, size_t count, size_t size)
{
    size_t capacity = 0;
    if (count < smc_divide_up(SMC_LARGE_HOST_BYTES, size))
        return smc_grow(error, NULL, &capacity, count, size);
    return allocate_pages(error, count, size);
}

static sumac_status touch_range(void *memory, const smc_range *range)
{
    ((char *)memory)[range->begin] = 0;
    return SUMAC_OK;
}

void *smc_host_memory_commit(smc_error *error, size_t count, size_t size)
{
    void *const memory = smc_host_memory_reserve(error, count, size);
    if (memory && count * size >= SMC_LARGE_HOST_BYTES)
        (void)smc_parallel_for(count * size, SMC_HUGE_PAGE_BYTES, touch_range, memory, error);
    return memory;
}

void smc_host_memory_pad(void *memory, size_t bytes)
{
    memset((char *)memory + bytes, 0, smc_round_up(bytes, PAGE_BYTES) - bytes);
}

sumac_status smc_host_memory_create(size_t bytes, const void *initial, void **memory,
                                    smc_error *error)
{
    filling job = {allocate_pages(error, bytes, 1), initial};
    *memory = job.memory;
    if (!job.memory)
        return SUMAC_ERROR_MEMORY;
    smc_host_memory_pad(job.memory, bytes);
    const sumac_status status =
        smc_parallel_for(bytes, SMC_HUGE_PAGE_BYTES, fill_range, &job, error);
    if (status != SUMAC_OK) {
        free(job.memory);
        *memory = NULL;
    }
    return status;
}
