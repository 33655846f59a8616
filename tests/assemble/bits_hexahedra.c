/* The strategies agree on hexahedra and prisms of first order. */
#include "assemble/bits.h"

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "the same bits on hex8 and prism6");
        return finish();
    }
    check_oracle_strategies("hex8");
    check_oracle_strategies("prism6");
    return finish();
}
