#include "device/host_memory.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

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

sumac_status smc_host_memory_create(size_t bytes, const void *initial, void **memory,
                                    smc_error *error)
{
    const size_t page = bytes >= SMC_LARGE_HOST_BYTES ? HUGE_PAGE_BYTES : PAGE_BYTES;
    filling job = {aligned_alloc(page, smc_round_up(bytes, page)), initial};
    *memory = job.memory;
    if (!job.memory)
        return SMC_FAIL(error, SUMAC_ERROR_MEMORY, "out of memory");
#ifdef MADV_HUGEPAGE
    if (page == HUGE_PAGE_BYTES)
        (void)madvise(job.memory, bytes - bytes % page, MADV_HUGEPAGE);
#endif
    memset(job.memory + bytes, 0, smc_round_up(bytes, PAGE_BYTES) - bytes);
    const sumac_status status = smc_parallel_for(bytes, HUGE_PAGE_BYTES, fill_range, &job, error);
    if (status != SUMAC_OK) {
        free(job.memory);
        *memory = NULL;
    }
    return status;
}
