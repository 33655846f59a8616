/* A quadratic field on linear cells has the matrices of straight quadratic cells. */
#include "assemble/oracle.h"

int main(void)
{
    if (!tap_is_full()) {
        tap_skip("only in the full selection", "the oracle's rows at a raised order");
        return tap_done();
    }
    check_raised_rows("tri6-straight", SUMAC_CELL_TRI3);
    check_raised_rows("tet10-straight", SUMAC_CELL_TET4);
    return finish();
}
