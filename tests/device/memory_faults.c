/* Fails each allocation in turn, while a context is opened, profiled and traced. */
#include "device/buffer.h"
#include "device/fixture.h"
#include "support/tap.h"

#include <string.h>

static long countdown = -1; /* the allocations that are yet to succeed; all if negative */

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

/* Whether to call again, after a failure that is as it should be. */
static bool should_retry(sumac_status status, const sumac_context *context, long *failures)
{
    if (status == SUMAC_OK)
        return false;
    const bool is_proper = status == SUMAC_ERROR_MEMORY && countdown < 0 &&
                           strstr(sumac_context_message(context), "out of memory");
    if (!is_proper || (*failures)++ > 0)
        tap_require(status, context);
    return true;
}

/* A call that failed must have left everything usable, so each is simply made again. */
#define PERSIST(call)                                                                              \
    while (should_retry((call), context, &failures))                                               \
    continue

static long run(sumac_context *context, const host_opencl *host)
{
    long failures = 0;
    smc_buffer own, shared;
    sumac_output *output = NULL;
    const char *report = NULL;
    PERSIST(sumac_context_set_profiling(context, SUMAC_PROFILING_TRACE));
    PERSIST(sumac_context_begin_region(context, "all"));
    PERSIST(host ? sumac_context_adopt_opencl(context, host->context, host->device, NULL)
                 : sumac_context_open_device(context, NULL));
    PERSIST(smc_buffer_create(context, "own", 4, "abc", &own));
    PERSIST(smc_buffer_create_shared(context, "shared", 4, &shared));
    PERSIST(sumac_context_end_region(context, "all"));
    PERSIST(sumac_context_timer_report(context, &report));
    PERSIST(sumac_output_create(context, &output));
    PERSIST(sumac_output_add_trace(output, "/dev/null"));
    sumac_output_destroy(output);
    smc_buffer_release(&own);
    smc_buffer_release(&shared);
    return failures;
}

static void test_each_allocation(const host_opencl *host, const char *way)
{
    long failures = 0;
    bool is_clean = true, is_done = false;
    for (long allowed = 0; !is_done; allowed++) {
        sumac_context *const context = new_context();
        countdown = allowed;
        failures += run(context, host);
        is_done = countdown >= 0;
        countdown = -1;
        is_clean = is_clean && context->held_bytes == 0 && context->allocations == 2 &&
                   context->references == 1 && !context->timers.running;
        sumac_context_destroy(context);
    }
    tap_ok(failures > 0 && is_clean, "%s: %ld failures are reported, and leave no trace", way,
           failures);
}

int main(void)
{
    const host_opencl host = host_opencl_create();
    test_each_allocation(&host, "adopting");
    /* A GPU's driver takes a good part of a second to create each context. */
    if (tap_is_full())
        test_each_allocation(NULL, "opening");
    else
        tap_skip("only in make check-full", "opening");
    require_cl(clReleaseContext(host.context));
    return tap_done();
}
