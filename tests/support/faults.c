#include "support/faults.h"

#include "support/tap.h"

#include <stdatomic.h>
#include <string.h>

static atomic_long countdown = -1; /* the allocations that are yet to succeed; all if negative */

static bool fails_now(void)
{
    return countdown >= 0 && countdown-- == 0;
}

/* The linker's --wrap sends the library's calls here, and gives these their names. */
// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-identifier-naming)
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size),
    *__wrap_aligned_alloc(size_t alignment, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return fails_now() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return fails_now() ? NULL : __real_realloc(memory, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return fails_now() ? NULL : __real_aligned_alloc(alignment, size);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-identifier-naming)

void fault_after(long count)
{
    countdown = count;
}

bool fault_cancel(void)
{
    return atomic_exchange(&countdown, -1) >= 0;
}

bool fault_should_retry(sumac_status status, const sumac_context *context, long *failures)
{
    if (status == SUMAC_OK)
        return false;
    const bool is_proper = status == SUMAC_ERROR_MEMORY && countdown < 0 &&
                           strstr(sumac_context_message(context), "out of memory");
    if (!is_proper || (*failures)++ > 0)
        tap_require(status, context);
    return true;
}
