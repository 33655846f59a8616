/* The strategies agree on tetrahedra. */
#include "assemble/bits.h"

int main(void)
{
    check_oracle_strategies("tet4");
    if (!tap_is_full())
        return finish();
    check_oracle_strategies("tet10");
    check_oracle_strategies("tet10-straight");
    return finish();
}
