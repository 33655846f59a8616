/* The strategies agree on tetrahedra. */
#include "assemble/bits.h"

int main(void)
{
    check_strategies("tet4", oracle_mesh("tet4"), RICH_ELASTICITY);
    if (!tap_is_full())
        return finish();
    check_strategies("tet4", oracle_mesh("tet4"), RICH_HEAT);
    check_oracle_strategies("tet10");
    check_oracle_strategies("tet10-straight");
    return finish();
}
