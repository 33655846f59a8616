#include "support/faults.h"

#include "support/tap.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS = 1 << 16 };

static atomic_long countdown = -1; /* the allocations that are yet to succeed; all if negative */

static bool fails_now(void)
{
    return countdown >= 0 && countdown-- == 0;
}

/* The blocks allocated since fault_watch_blocks(). Aligned ones are left out, since the driver
 * frees them in its own time; the context counts those as device memory. */
static struct {
    pthread_mutex_t lock;
    bool is_on;
    size_t count;
    uintptr_t addresses[MOST_BLOCKS];
} live = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *remember(void *block)
{
    pthread_mutex_lock(&live.lock);
    if (live.count == MOST_BLOCKS)
        abort();
    if (live.is_on && block)
        live.addresses[live.count++] = (uintptr_t)block;
    pthread_mutex_unlock(&live.lock);
    return block;
}

static void forget(const void *block)
{
    pthread_mutex_lock(&live.lock);
    size_t k = block ? live.count : 0;
    while (k > 0 && live.addresses[k - 1] != (uintptr_t)block)
        k--;
    if (k > 0)
        live.addresses[k - 1] = live.addresses[--live.count];
    pthread_mutex_unlock(&live.lock);
}

/* The linker's --wrap sends the library's calls here, and gives these their names. */
// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-identifier-naming)
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size),
    *__wrap_aligned_alloc(size_t alignment, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

void *__wrap_calloc(size_t count, size_t size)
{
    return fails_now() ? NULL : remember(__real_calloc(count, size));
}

void *__wrap_realloc(void *memory, size_t size)
{
    if (fails_now())
        return NULL;
    forget(memory);
    return remember(__real_realloc(memory, size));
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return fails_now() ? NULL : __real_aligned_alloc(alignment, size);
}

void __wrap_free(void *memory)
{
    forget(memory);
    __real_free(memory);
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

void fault_watch_blocks(void)
{
    pthread_mutex_lock(&live.lock);
    live.is_on = true;
    pthread_mutex_unlock(&live.lock);
}

size_t fault_leaked_blocks(void)
{
    pthread_mutex_lock(&live.lock);
    const size_t count = live.count;
    live.is_on = false;
    live.count = 0;
    pthread_mutex_unlock(&live.lock);
    return count;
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
