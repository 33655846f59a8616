/* Checked host allocations. */
#include "base/memory.h"
#include "support/tap.h"

static void test_allocate(smc_error *error)
{
    double *values = NULL;
    tap_ok(SMC_NEW(error, values, 0) == SUMAC_OK, "no elements is not a failure");
    free(values);

    /* In bytes, this count wraps round to 8. */
    const sumac_status status = SMC_NEW(error, values, SIZE_MAX / sizeof *values + 2);
    tap_fails(status, SUMAC_ERROR_MEMORY, smc_error_message(error), "out of memory",
              "a size that overflows is refused");
    free(values);
}

static void test_grow(smc_error *error)
{
    enum { COUNT = 10000 };
    size_t *values = NULL, capacity = 0, growths = 0, filled = 0;
    for (; filled < COUNT; filled++) {
        growths += capacity <= filled;
        if (SMC_RESERVE(error, values, capacity, filled + 1) != SUMAC_OK)
            break;
        values[filled] = filled;
    }
    tap_ok(filled == COUNT && growths < 30, "an array grows geometrically");

    const size_t earlier_capacity = capacity, too_many = SIZE_MAX / 2;
    const sumac_status status = SMC_RESERVE(error, values, capacity, too_many);
    tap_fails(status, SUMAC_ERROR_MEMORY, smc_error_message(error), "out of memory",
              "growth that overflows is refused");
    size_t kept = 0;
    while (values && kept < filled && values[kept] == kept)
        kept++;
    tap_ok(kept == COUNT && capacity == earlier_capacity, "the array is then as it was");
    free(values);
}

int main(void)
{
    smc_error error = {0};
    test_allocate(&error);
    test_grow(&error);
    smc_error_release(&error);
    return tap_done();
}
