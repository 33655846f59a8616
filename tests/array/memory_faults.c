/* Fails each host allocation in turn, while arrays are made, mirrored and copied. */
#include "device/context.h"
#include "support/faults.h"
#include "support/tap.h"

#include <stdlib.h>
#include <string.h>

static sumac_context *context;

/* Transposes a table on its way to the device, and moves a corner of it down by a row there. */
static long run(bool *is_right)
{
    const int64_t extents[] = {3, 3}, ends[] = {2, 2};
    int32_t values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    sumac_array *host = NULL, *lent = NULL, *table = NULL, *mirror = NULL, *upper = NULL,
                *lower = NULL;
    long failures = 0;
    PERSIST(sumac_array_wrap_host(context, "host", SUMAC_INT32, 2, extents, NULL, values, &host));
    PERSIST(sumac_array_create_mirror(host, &lent));
    PERSIST(sumac_array_create_strided(context, "table", SUMAC_INT32, 2, extents, (int64_t[]){1, 4},
                                       &table));
    PERSIST(sumac_array_create_mirror(table, &mirror));
    PERSIST(sumac_array_copy(table, host));
    PERSIST(sumac_array_slice(table, NULL, ends, NULL, &upper));
    PERSIST(sumac_array_slice(table, (int64_t[]){1, 0}, (int64_t[]){3, 2}, NULL, &lower));
    PERSIST(sumac_array_copy(lower, upper));
    PERSIST(sumac_array_copy(mirror, table));
    PERSIST(sumac_array_read(mirror, values, 9));
    *is_right &= memcmp(values, (int32_t[]){1, 2, 3, 1, 2, 6, 4, 5, 9}, sizeof values) == 0;
    sumac_array *const arrays[] = {host, lent, table, mirror, upper, lower};
    for (size_t a = 0; a < sizeof arrays / sizeof(sumac_array *); a++)
        sumac_array_destroy(arrays[a]);
    return failures;
}

int main(void)
{
    for (int round = 0; round < 2; round++) {
        long failures = 0, allowed = 0;
        bool is_right = true;
        if (round == 1)
            setenv("SUMAC_SHARE_MEMORY", "0", 1);
        tap_require(sumac_context_create(&context), NULL);
        /* What the context makes only once is not under test. */
        run(&is_right);
        do {
            fault_after(allowed++);
            failures += run(&is_right);
        } while (!fault_cancel());
        tap_ok(failures == allowed - 1 && failures > 0, "each of %ld faults is reported", failures);
        tap_ok(is_right && context->references == 1 && context->held_bytes == 0,
               "the call can then be made again, and nothing is left");
        sumac_context_destroy(context);
    }
    return tap_done();
}
