/* High degrees, whose states are too large for private or local memory. */
#include "assemble/oracle.h"

int main(void)
{
    check_converged_row("hex27", "poisson", "quadrature=19");
    if (!tap_is_full())
        return finish();
    check_converged_row("hex27", "elasticity", "quadrature=19 shape=cpu");
    check_converged_row("hex27", "elasticity", "quadrature=19 shape=gpu");
    check_converged_row("hex27", "poisson", "quadrature=19 shape=gpu state=full");
    check_converged_row("hex27", "mass", "quadrature=19 shape=cpu strategy=rank state=full");
    check_converged_row("hex20", "poisson", "quadrature=19 shape=gpu strategy=globalnz");
    check_converged_row("tet10", "elasticity", "quadrature=19");
    check_converged_row("prism6", "poisson", "quadrature=19");
    check_converged_row("tri6", "mass", "quadrature=19");
    check_converged_row("quad9", "elasticity", "quadrature=30");
    return finish();
}
