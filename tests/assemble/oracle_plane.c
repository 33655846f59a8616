/* The oracle's triangles and quadrilaterals. */
#include "assemble/oracle.h"

int main(void)
{
    check_oracle_rows("tri", "tri3 poisson exact, tri6 elasticity tri3pt, tri3-quad4 mass gauss2");
    check_oracle_rows("quad", "quad4 poisson gauss2, quad8 mass gauss3, quad9 poisson converged");
    return finish();
}
