/* Identities on tetrahedra and pyramids. */
#include "assemble/identities.h"

int main(void)
{
    check_oracle_identities("tet4");
    if (!tap_is_full())
        return finish();
    check_oracle_identities("tet10");
    check_oracle_identities("tet10-straight");
    check_box_identities(SUMAC_CELL_PYRAMID5);
    return finish();
}
