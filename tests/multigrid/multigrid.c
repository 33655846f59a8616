/* Multigrid's tests share one program, and so their kernels. */
#include "multigrid/fixture.h"

int main(void)
{
    sample_open();
    test_rates();
    test_cycle();
    test_bits();
    test_failures();
    return sample_done();
}
