/* Multigrid's tests share one program, and so their kernels. */
#include "multigrid/fixture.h"

int main(void)
{
    tap_require(sumac_context_create(&shared_context), NULL);
    MUST(sumac_context_open_device(shared_context, NULL));
    test_rates();
    test_cycle();
    test_bits();
    test_failures();
    sumac_context_destroy(shared_context);
    return tap_done();
}
