/* Identities on prisms, alone and among other solids. */
#include "assemble/identities.h"

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in make check-full", "identities on prisms");
        return finish();
    }
    check_oracle_identities("prism6");
    check_box_identities(SUMAC_CELL_PRISM15);
    check_box_identities(SUMAC_CELL_PRISM18);
    check_identities("mixed solid", mixed_solid());
    return finish();
}
