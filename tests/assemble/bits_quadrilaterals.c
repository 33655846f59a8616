/* The strategies agree on quadrilaterals. */
#include "assemble/bits.h"

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "the same bits on quadrilaterals");
        return finish();
    }
    check_oracle_strategies("quad4");
    check_oracle_strategies("quad8");
    check_oracle_strategies("quad9");
    return finish();
}
