/* The strategies agree on forms whose blocks have less symmetry than the stock ones'. */
#include "assemble/bits.h"

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "the same bits for users' forms");
        return finish();
    }
    check_strategies("tri3", oracle_mesh("tri3"), RICH_FLOW);
    check_strategies("tet4", oracle_mesh("tet4"), RICH_FLOW);
    check_strategies("tet4", oracle_mesh("tet4"), RICH_CRYSTAL);
    check_strategies("tri3-quad4", oracle_mesh("tri3-quad4"), RICH_CRYSTAL);
    return finish();
}
