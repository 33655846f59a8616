/* The oracle's tetrahedra and prisms. */
#include "assemble/oracle.h"

int main(void)
{
    check_oracle_rows("tet", "tet4 elasticity exact, tet10 poisson tet4pt");
    check_oracle_rows("prism", "prism6 poisson prism6pt");
    return finish();
}
