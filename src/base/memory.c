#include "base/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void report(smc_error *error, size_t count, size_t size)
{
    smc_error_set(error, "out of memory: cannot allocate %.0f bytes", (double)count * (double)size);
}

/* The advice covers whole pages, so that a block with a mapping of its own keeps it in one piece,
 * which realloc() can move without copying. */
void smc_prefer_huge_pages(void *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    if (bytes < SMC_HUGE_PAGE_BYTES)
        return;
    const size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)memory - lead, lead + bytes, MADV_HUGEPAGE);
#else
    (void)memory;
    (void)bytes;
#endif
}

void *smc_allocate_sparse(smc_error *error, size_t count, size_t size)
{
    void *const memory = count <= PTRDIFF_MAX / size ? calloc(SMC_MAX(count, 1), size) : NULL;
    if (!memory)
        report(error, count, size);
    return memory;
}

void *smc_allocate(smc_error *error, size_t count, size_t size)
{
    void *const memory = smc_allocate_sparse(error, count, size);
    if (memory)
        smc_prefer_huge_pages(memory, count * size);
    return memory;
}

void *smc_grow(smc_error *error, void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity)
        return array;
    const size_t count = SMC_MAX(needed, *capacity + *capacity / 2 + 8);
    void *const grown = count <= PTRDIFF_MAX / size ? realloc(array, count * size) : NULL;
    if (!grown) {
        report(error, count, size);
        return array;
    }
    smc_prefer_huge_pages(grown, count * size);
    *capacity = count;
    return grown;
}

sumac_status smc_copy_string(smc_error *error, const char *string, char **copy)
{
    const size_t size = strlen(string) + 1;
    SMC_CHECK(SMC_NEW(error, *copy, size));
    memcpy(*copy, string, size);
    return SUMAC_OK;
}

size_t smc_installed_bytes(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES), page_bytes = sysconf(_SC_PAGESIZE);
    if (pages <= 0 || page_bytes <= 0 || (size_t)pages > SIZE_MAX / (size_t)page_bytes)
        return SIZE_MAX;
    return (size_t)pages * (size_t)page_bytes;
}

void sumac_free(void *memory)
{
    free(memory);
}
