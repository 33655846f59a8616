/* Identities on triangles and quadrilaterals. */
#include "assemble/identities.h"

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "identities in the plane");
        return finish();
    }
    check_oracle_identities("tri3");
    check_oracle_identities("tri6");
    check_oracle_identities("tri6-straight");
    check_oracle_identities("quad4");
    check_oracle_identities("quad8");
    check_oracle_identities("quad9");
    check_oracle_identities("tri3-quad4");
    return finish();
}
