/* Models, Newton's method, load steps and steppers. */
#include "model/faults.h"
#include "model/fixture.h"

int main(void)
{
    require(sumac_context_create(&context));
    test_own_models();
    test_steady_problems();
    test_orders();
    test_transient_problems();
    test_failures();
    sumac_context_destroy(context);
    if (tap_is_full())
        test_faults();
    return tap_done();
}
