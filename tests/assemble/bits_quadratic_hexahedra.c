/* The strategies agree on the largest cells. */
#include "assemble/bits.h"

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "the same bits on hex20 and hex27");
        return finish();
    }
    check_oracle_strategies("hex20");
    check_oracle_strategies("hex27");
    return finish();
}
