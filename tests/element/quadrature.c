/* Every rule against the exact integrals of monomials. */
#include "element/quadrature.h"
#include "element/basis.h"
#include "support/tap.h"

#include <math.h>
#include <stddef.h>

static smc_error error;

static smc_rule rule_of(smc_shape shape, uint32_t degree)
{
    smc_rule rule;
    tap_require(smc_rule_create(shape, degree, &rule, &error), NULL);
    return rule;
}

/* The integral of x^a (1 - x)^b over [0, 1]. */
static double beta(uint32_t a, uint32_t b)
{
    double value = 1.0 / (a + b + 1);
    for (uint32_t i = 1; i <= a; i++)
        value *= (double)i / (b + i);
    return value;
}

static double exact_integral(smc_shape shape, uint32_t i, uint32_t j, uint32_t k)
{
    const bool has_triangle =
        shape == SMC_TRIANGLE || shape == SMC_TETRAHEDRON || shape == SMC_PRISM;
    const bool has_apex = shape == SMC_TETRAHEDRON || shape == SMC_PYRAMID;
    return beta(i, 0) * beta(j, has_triangle ? i + 1 : 0) * beta(k, has_apex ? i + j + 2 : 0);
}

static bool is_inside(smc_shape shape, uint32_t dimension, const double p[3])
{
    bool inside = true;
    for (uint32_t d = 0; d < 3; d++)
        inside &= d < dimension ? p[d] > 0 && p[d] < 1 : p[d] == 0;
    if (shape == SMC_PYRAMID)
        return inside && p[0] + p[2] < 1 && p[1] + p[2] < 1;
    if (shape == SMC_PRISM)
        return inside && p[0] + p[1] < 1;
    return inside &&
           (shape == SMC_QUADRILATERAL || shape == SMC_HEXAHEDRON || p[0] + p[1] + p[2] < 1);
}

/* Checks x^i y^j z^k for every k that the degree leaves. */
static bool integrates_column(smc_shape shape, const smc_rule *rule, uint32_t i, uint32_t j,
                              uint32_t last_k)
{
    double sums[SMC_MAX_DEGREE + 1] = {0};
    for (uint32_t q = 0; q < rule->count; q++) {
        double term = rule->weights[q] * pow(rule->points[q][0], i) * pow(rule->points[q][1], j);
        for (uint32_t k = 0; k <= last_k; k++) {
            sums[k] += term;
            term *= rule->points[q][2];
        }
    }
    bool is_exact = true;
    for (uint32_t k = 0; k <= last_k; k++)
        is_exact &= fabs(sums[k] / exact_integral(shape, i, j, k) - 1) < 5e-14;
    return is_exact;
}

static bool is_right(smc_shape shape, uint32_t degree)
{
    const uint32_t dimension = smc_cell_of(smc_shape_linear_type(shape))->dimension;
    smc_rule rule = rule_of(shape, degree);
    bool holds = true;
    for (uint32_t q = 0; q < rule.count; q++)
        holds &= rule.weights[q] > 0 && is_inside(shape, dimension, rule.points[q]);
    for (uint32_t i = 0; i <= (dimension > 0 ? degree : 0); i++)
        for (uint32_t j = 0; j <= (dimension > 1 ? degree - i : 0); j++)
            holds &= integrates_column(shape, &rule, i, j, dimension > 2 ? degree - i - j : 0);
    smc_rule_release(&rule);
    if (!holds)
        tap_note("wrong at degree %u", degree);
    return holds;
}

static void test_point_counts(void)
{
    static const uint32_t counts[][7] = {
        [SMC_POINT] = {1, 1, 1, 1, 1, 1, 1},           [SMC_LINE] = {1, 1, 2, 2, 3, 3, 4},
        [SMC_TRIANGLE] = {1, 1, 3, 6, 6, 7, 16},       [SMC_QUADRILATERAL] = {1, 1, 4, 4, 9, 9, 16},
        [SMC_TETRAHEDRON] = {1, 1, 4, 14, 14, 14, 64}, [SMC_HEXAHEDRON] = {1, 1, 8, 8, 27, 27, 64},
        [SMC_PRISM] = {1, 1, 6, 12, 18, 21, 64},       [SMC_PYRAMID] = {1, 1, 8, 8, 27, 27, 64}};
    bool agree = true;
    for (smc_shape shape = SMC_POINT; shape <= SMC_PYRAMID; shape++) {
        for (uint32_t degree = 0; degree < 7; degree++) {
            smc_rule rule = rule_of(shape, degree);
            agree &= rule.count == counts[shape][degree];
            smc_rule_release(&rule);
        }
    }
    tap_ok(agree, "rules have the documented number of points");
}

static void test_oracle_points(smc_shape shape, uint32_t dimension, double small, const char *name)
{
    smc_rule rule = rule_of(shape, 2);
    bool agree = true;
    for (uint32_t q = 0; q < rule.count; q++)
        for (uint32_t d = 0; d < dimension; d++)
            agree &= fabs(rule.points[q][d] -
                          (q % (dimension + 1) == d + 1 ? 1 - dimension * small : small)) < 3e-16;
    tap_ok(agree, "degree 2 has the points of %s", name);
    smc_rule_release(&rule);
}

static double pyramid_mass(uint32_t degree, uint32_t a, uint32_t b)
{
    smc_rule rule = rule_of(SMC_PYRAMID, degree);
    double sum = 0, values[5], gradients[5][3];
    for (uint32_t q = 0; q < rule.count; q++) {
        smc_basis_evaluate(SUMAC_CELL_PYRAMID5, rule.points[q], values, gradients);
        sum += rule.weights[q] * values[a] * values[b];
    }
    smc_rule_release(&rule);
    return sum;
}

/* Gauss's theorem for x^2 y along each axis checks points, weights and normals together. */
static double divergence_error(sumac_cell_type type)
{
    const smc_cell *const cell = smc_cell_of(type);
    const uint32_t j = cell->dimension > 1;
    double flux[3] = {0}, closure[3] = {0};
    for (uint32_t facet = 0; facet < cell->facet_count; facet++) {
        smc_rule rule;
        double normal[3];
        tap_require(smc_rule_create_on_facet(type, facet, 3, &rule, normal, &error), NULL);
        for (uint32_t q = 0; q < rule.count; q++) {
            const double *const p = rule.points[q];
            for (uint32_t d = 0; d < 3; d++) {
                flux[d] += rule.weights[q] * normal[d] * p[0] * p[0] * (j ? p[1] : 1);
                closure[d] += rule.weights[q] * normal[d];
            }
        }
        closure[0] += fabs(hypot(hypot(normal[0], normal[1]), normal[2]) - 1);
        smc_rule_release(&rule);
    }
    return fabs(flux[0] - 2 * exact_integral(cell->shape, 1, j, 0)) +
           fabs(flux[1] - j * exact_integral(cell->shape, 2, 0, 0)) + fabs(flux[2]) +
           fabs(closure[0]) + fabs(closure[1]) + fabs(closure[2]);
}

int main(void)
{
    for (smc_shape shape = SMC_POINT; shape <= SMC_PYRAMID; shape++) {
        bool holds = true;
        for (uint32_t degree = 0; degree <= SMC_MAX_DEGREE; degree++)
            if (degree <= 12 || degree == SMC_MAX_DEGREE || tap_is_full())
                holds &= is_right(shape, degree);
        tap_ok(holds, "rules on %s are exact, positive and inside",
               sumac_cell_type_name(smc_shape_linear_type(shape)));
    }
    test_point_counts();
    test_oracle_points(SMC_TRIANGLE, 2, 1.0 / 6, "tri3pt");
    test_oracle_points(SMC_PRISM, 2, 1.0 / 6, "prism6pt");
    test_oracle_points(SMC_TETRAHEDRON, 3, (5 - sqrt(5)) / 20, "tet4pt");

    double mass_error = 0;
    for (uint32_t pair = 0; pair < 25; pair++)
        mass_error +=
            fabs(pyramid_mass(2, pair / 5, pair % 5) - pyramid_mass(12, pair / 5, pair % 5));
    tap_ok(mass_error < 1e-15, "degree 2 is exact for a pyramid's mass matrix");
    for (sumac_cell_type type = SUMAC_CELL_LINE2; type <= SMC_LAST_CELL_TYPE; type++)
        tap_ok(divergence_error(type) < 2e-15, "facet rules of %s obey Gauss's theorem",
               sumac_cell_type_name(type));

    smc_rule rule;
    const sumac_status status = smc_rule_create(SMC_LINE, SMC_MAX_DEGREE + 1, &rule, &error);
    tap_fails(status, SUMAC_ERROR_UNSUPPORTED, smc_error_message(&error), "degree 31",
              "too high a degree is refused");
    smc_error_release(&error);
    return tap_done();
}
