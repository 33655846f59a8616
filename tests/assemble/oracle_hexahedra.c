/* The oracle's hexahedra. */
#include "assemble/oracle.h"

int main(void)
{
    check_oracle_rows("hex", "hex8 elasticity gauss2, hex20 poisson gauss3, hex27 mass gauss3");
    return finish();
}
