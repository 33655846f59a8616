/* Identities on hexahedra. */
#include "assemble/identities.h"

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "identities on hexahedra");
        return finish();
    }
    check_oracle_identities("hex8");
    check_oracle_identities("hex20");
    check_oracle_identities("hex27");
    check_collapsed_identities();
    return finish();
}
