/* Bounds on polynomials whose least value is known. */
#include "element/bernstein.h"
#include "support/tap.h"

#include <math.h>

/* Its least value, 0, lies between the points of every grid that interpolates it. */
static double bowl(const double p[3])
{
    return pow(p[0] - 0.3, 2) * (1 + p[1] * p[1]) + pow(p[1] - 0.9, 2) + pow(p[2] - 0.1, 2);
}

static double cube_of_x(const double p[3])
{
    return p[0] * p[0] * p[0];
}

static smc_bernstein interpolate(double (*function)(const double[3]), uint32_t x, uint32_t y,
                                 uint32_t z)
{
    enum { SIDE = SMC_MAX_BERNSTEIN_DEGREE + 1 };
    static double terms[SIDE * SIDE * SIDE * (1 + SMC_BERNSTEIN_HALVINGS)];
    smc_bernstein polynomial = {{x, y, z}, terms};
    for (uint32_t term = 0; term < smc_bernstein_size(polynomial.degrees); term++) {
        double point[3];
        smc_bernstein_point(polynomial.degrees, term, point);
        polynomial.terms[term] = function(point);
    }
    smc_bernstein_interpolate(&polynomial);
    return polynomial;
}

int main(void)
{
    const smc_bernstein cubic = interpolate(cube_of_x, 5, 0, 0);
    static const double expected[] = {0, 0, 0, 0.1, 0.4, 1};
    for (uint32_t i = 0; i <= 5; i++)
        tap_ok(fabs(cubic.terms[i] - expected[i]) < 1e-14, "coefficient %u of x^3 at degree 5", i);
    for (uint32_t degree = 2; degree <= SMC_MAX_BERNSTEIN_DEGREE; degree++) {
        smc_bernstein polynomial = interpolate(bowl, degree, 2, degree);
        tap_ok(smc_bernstein_falls_below(&polynomial, 1e-3), "degree %u finds a narrow dip",
               degree);
        polynomial = interpolate(bowl, degree, degree, degree);
        tap_ok(!smc_bernstein_falls_below(&polynomial, -1e-9), "degree %u invents none", degree);
    }
    return tap_done();
}
