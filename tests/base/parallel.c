/* Loops over host threads. */
#include "base/parallel.h"
#include "support/tap.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { COUNT = 1003, GRAIN = 10, FIRST_FAILURE = 500 };

static sumac_status visit(void *data, const smc_range *range)
{
    atomic_int *const visits = data;
    if (range->begin % GRAIN != 0 || range->end - range->begin > GRAIN ||
        range->worker >= smc_worker_count())
        return SUMAC_ERROR_ARGUMENT;
    for (size_t i = range->begin; i < range->end; i++)
        visits[i]++;
    return SUMAC_OK;
}

static bool visits_each_once(size_t count)
{
    atomic_int visits[COUNT + GRAIN] = {0};
    smc_error error = {0};
    bool is_right = smc_parallel_for(count, GRAIN, visit, visits, &error) == SUMAC_OK;
    for (size_t i = 0; i < COUNT + GRAIN; i++)
        is_right = is_right && visits[i] == (i < count);
    smc_error_release(&error);
    return is_right;
}

static sumac_status fail_late(void *data, const smc_range *range)
{
    (void)data;
    if (range->begin >= FIRST_FAILURE)
        return SMC_FAIL(range->error, SUMAC_ERROR_INPUT, "range %zu failed", range->begin);
    return SUMAC_OK;
}

static void test_with_threads(const char *threads)
{
    setenv("SUMAC_THREADS", threads, 1);
    tap_ok(visits_each_once(0) && visits_each_once(1) && visits_each_once(GRAIN) &&
               visits_each_once(COUNT),
           "SUMAC_THREADS=%s: every index is visited once", threads);
    smc_error error = {0};
    const sumac_status status = smc_parallel_for(COUNT, GRAIN, fail_late, NULL, &error);
    tap_fails(status, SUMAC_ERROR_INPUT, smc_error_message(&error), "range 500 failed",
              "SUMAC_THREADS=%s: the lowest failure is reported", threads);
    smc_error_release(&error);
}

int main(void)
{
    test_with_threads("1");
    test_with_threads("7");
    tap_ok(smc_worker_count() == 7, "SUMAC_THREADS sets the number of workers");
    test_with_threads("1000");
    tap_ok(smc_worker_count() == SMC_MAX_WORKERS, "the number of workers is capped");
    test_with_threads("many");
    return tap_done();
}
