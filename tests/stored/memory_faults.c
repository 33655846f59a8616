/* Fails each allocation in turn, on the host and on the device, while a sum is planned and run. */
#include "device/context.h"
#include "stored/fixture.h"
#include "support/faults.h"

#include <string.h>

/* Two bands. The cell is packed, and the triplets crowd one row so that it may be listed. */
enum { SIZE = 1500, BLOCK = 2, TRIPLETS_IN_ROW = 80, VALUES = (4 + 4 + TRIPLETS_IN_ROW) * 4 };

typedef struct attempt {
    sumac_context *context;
    const sumac_options *options;
    const sumac_array *cell;
    sumac_connectivity *connectivity;
    sumac_plan *plan;
    sumac_matrix *matrix;
    long failures;
    bool are_proper;
} attempt;

/* Whether to call again, after a fault or after lifting the limit that the call ran into. */
static bool should_retry(sumac_status status, attempt *run)
{
    if (status == SUMAC_OK)
        return false;
    run->are_proper &= status == SUMAC_ERROR_MEMORY &&
                       strstr(sumac_context_message(run->context), "memory") != NULL;
    if (run->failures++ > 0)
        tap_require(status, run->context);
    tap_require(sumac_context_set_memory_limit(run->context, 0), run->context);
    return true;
}

#define RETRY(call)                                                                                \
    while (should_retry((call), run))                                                              \
    continue

static void plan_and_sum(attempt *run)
{
    static const int64_t rows[] = {7, 7, 1400, 1400}, columns[] = {7, 1400, 7, 1400};
    int64_t crowded[TRIPLETS_IN_ROW], spread[TRIPLETS_IN_ROW];
    double ones[VALUES];
    for (size_t k = 0; k < TRIPLETS_IN_ROW; k++) {
        crowded[k] = 7;
        spread[k] = (int64_t)k;
    }
    for (size_t k = 0; k < VALUES; k++)
        ones[k] = 1;
    RETRY(sumac_connectivity_create(run->context, SIZE, SIZE + 1, BLOCK, &run->connectivity));
    RETRY(sumac_connectivity_add_arrays(run->connectivity, run->cell, NULL));
    RETRY(sumac_connectivity_add_triplets(run->connectivity, 4, rows, columns));
    RETRY(sumac_connectivity_add_triplets(run->connectivity, TRIPLETS_IN_ROW, crowded, spread));
    RETRY(sumac_plan_create_sum(run->connectivity, run->options, &run->plan));
    RETRY(sumac_plan_create_matrix(run->plan, &run->matrix));
    RETRY(sumac_plan_sum_matrix(run->plan, ones, VALUES, SUMAC_ADD, run->matrix));
}

/* Whether the sum is right, and the context ends as it began. */
static bool ends_well(const attempt *run, int64_t held_bytes, uint32_t references)
{
    double trace = 0;
    tap_require(sumac_context_set_memory_limit(run->context, 0), run->context);
    tap_require(sumac_matrix_invariants(run->matrix, &trace, NULL, NULL), run->context);
    sumac_matrix_destroy(run->matrix);
    sumac_plan_destroy(run->plan);
    sumac_connectivity_destroy(run->connectivity);
    /* The cell's diagonal, that of the same cell as triplets, and (7, 7). */
    return run->are_proper && trace == (2 + 2 + 1) * BLOCK &&
           run->context->references == references &&
           sumac_context_counter(run->context, SUMAC_COUNTER_HELD_BYTES) == held_bytes;
}

static void test_faults(sumac_context *context, const sumac_array *cell, const char *settings)
{
    sumac_options *const options = make_options(context, settings);
    const attempt fresh = {context, options, cell, .are_proper = true};
    const int64_t held = sumac_context_counter(context, SUMAC_COUNTER_HELD_BYTES);
    const uint32_t references = context->references;
    attempt run = fresh;
    plan_and_sum(&run);
    bool is_clean = ends_well(&run, held, references);
    long failures = 0;
    for (long successes = 0, goes_on = true; goes_on; successes++, failures += run.failures) {
        run = fresh;
        fault_after(successes);
        plan_and_sum(&run);
        goes_on = !fault_cancel();
        is_clean &= ends_well(&run, held, references);
    }
    tap_ok(is_clean && failures > 0, "%s: %ld host allocations fail cleanly", settings, failures);

    failures = 0;
    is_clean = true;
    const int64_t steps = tap_is_full() ? 16 : 1; /* for each doubling, about */
    for (int64_t limit = held + 1; limit == held + 1 || run.failures > 0;
         limit += 1 + limit / steps) {
        run = fresh;
        tap_require(sumac_context_set_memory_limit(context, limit), context);
        plan_and_sum(&run);
        is_clean &= ends_well(&run, held, references);
        failures += run.failures;
    }
    tap_ok(is_clean && failures > 0, "%s: %ld limits on the device's memory fail cleanly", settings,
           failures);
    sumac_options_destroy(options);
}

int main(void)
{
    sumac_context *context = NULL;
    sumac_array *cell = NULL;
    tap_require(sumac_context_create(&context), context);
    tap_require(sumac_array_create(context, "cell", SUMAC_INT32, 2, (int64_t[]){1, 2},
                                   SUMAC_ROW_MAJOR, &cell),
                context);
    tap_require(sumac_array_write(cell, (int32_t[]){7, 1400}, 2), context);
    test_faults(context, cell, "precision=single layout=csr local-bytes=1024");
    if (tap_is_full()) {
        test_faults(context, cell, "strategy=rank");
        test_faults(context, cell, "workset-size=1000");
    }
    sumac_array_destroy(cell);
    sumac_context_destroy(context);
    return tap_done();
}
