/* Statements: what they mean. */
#include "fixture.h"

#include <math.h>
#include <string.h>

#define SCALAR "field u : scalar\n"
#define VECTOR "field u : vector\n"
#define MASS "residual u * test(u)\n"

static smc_expr first_factor(fixture *f, const char *text)
{
    fixture_load(f, text);
    fixture_lower(f, 3);
    return f->lowered.integrands[0].factors[0];
}

static void test_spellings(fixture *f)
{
    static const struct {
        const char *what, *text;
    } cases[] = {
        {"statements in any order", "residual b * test(u)\nb = a + u\na = 2*k\nparam k\n" SCALAR},
        {"CRLF, a BOM and tabs",
         "\xef\xbb\xbf"
         "field\tu:scalar\r\n\r\nparam k \t\r\nresidual (2*k + u) * test(u) \r\n"},
        {"bare CRs", "# old\rfield u : scalar\rparam k\rresidual (2*k + u) * test(u)\n"},
        {"any bytes in comments",
         SCALAR "param k # \xff\xfe (\x01 \xe2\x88\x92 +\nresidual (2*k + u) * test(u) # ["},
        {"continued lines",
         SCALAR "param k,\n j\nb =\n 2*k + # why\n\n u\nresidual (b\n * test(u)\n)"},
        {"shadowed built-ins",
         SCALAR "param x\npi = 2\nI = pi*x\nnormal = I + u\ntest = test(u)\nresidual normal*test"},
        {"statement words as names",
         SCALAR "param param\nenergy = 2*param\nresidual = energy + u\nresidual residual*test(u)"},
        {"an energy", SCALAR "param k\nenergy 2*k*u + u^2/2"},
        {"a zero term", SCALAR "param k\nresidual dot([2*k + u, 1], [test(u), 0]) - 0*k"},
    };
    const smc_expr expected = first_factor(f, SCALAR "param k\nresidual (2*k + u) * test(u)");
    for (size_t i = 0; i < SMC_LENGTH(cases); i++)
        tap_ok(first_factor(f, cases[i].text) == expected, "%s: the same graph", cases[i].what);
}

static void test_qualifiers(fixture *f)
{
    fixture_load(f, SCALAR MASS
                 "residual degree 2 -u*test(u)\nresidual boundary (u)*test(u)\n"
                 "energy degree 0 boundary u\nresidual boundary degree 7 [u].x*test(u)");
    fixture_lower(f, 2);
    const smc_expr u = smc_leaf_of(f->graph, SMC_LEAF_FIELD, 0);
    const smc_integrand expected[] = {
        {SMC_CELLS, -1, false, {u}},    {SMC_CELLS, 2, false, {smc_negate(f->graph, u)}},
        {SMC_BOUNDARY, -1, false, {u}}, {SMC_BOUNDARY, 0, true, {SMC_ONE}},
        {SMC_BOUNDARY, 7, false, {u}},
    };
    bool match = f->lowered.integrand_count == SMC_LENGTH(expected);
    for (size_t i = 0; match && i < SMC_LENGTH(expected); i++) {
        const smc_integrand *const got = &f->lowered.integrands[i];
        match = got->domain == expected[i].domain && got->degree == expected[i].degree &&
                got->is_potential == expected[i].is_potential &&
                memcmp(got->factors, expected[i].factors, sizeof got->factors) == 0;
    }
    tap_ok(match, "integrals keep their order, domain, degree and kind");
}

static void test_chain_rule(fixture *f)
{
    fixture_load(f, SCALAR "param k\nresidual grad(k * x * u^2 * test(u)).x");
    *fixture_parameter(f, "k") = smc_leaf_of(f->graph, SMC_LEAF_NODAL, SMC_SLOTS);
    fixture_lower(f, 3);
    const double *const k = &f->leaves[SMC_LEAF_NODAL][SMC_SLOTS];
    const double *const u = f->leaves[SMC_LEAF_FIELD], x = f->leaves[SMC_LEAF_POSITION][0];
    const smc_expr *const factors = f->lowered.integrands[0].factors;
    tap_ok(fabs(fixture_value(f, factors[0]) -
                ((k[1] * x + k[0]) * u[0] * u[0] + 2 * k[0] * x * u[0] * u[1])) < 1e-16 &&
               fabs(fixture_value(f, factors[1]) - k[0] * x * u[0] * u[0]) < 1e-16,
           "grad follows position, the field, the test function and nodal values");
}

static void test_nonlinear_solid(fixture *f)
{
    fixture_load(f, VECTOR "param mu, lambda\nF = I + grad(u)\nJ = det(F)\nG = transpose(inv(F))\n"
                           "energy mu/2*(inner(F, F) - dim) - mu*log(J) + lambda/2*log(J)^2\n"
                           "residual inner(mu*(F - G) + lambda*log(J)*G, grad(test(u)))");
    fixture_lower(f, 3);
    double stress_error = 0, tangent_error = 0;
    for (uint32_t s = 0; s < FACTORS; s++) {
        const smc_expr by_hand = f->lowered.integrands[1].factors[s];
        stress_error +=
            fabs(fixture_value(f, f->lowered.integrands[0].factors[s]) - fixture_value(f, by_hand));
        for (uint32_t t = 0; t < FACTORS; t++)
            for (size_t integrand = 0; integrand < 2; integrand++)
                tangent_error += fabs(fixture_value(f, fixture_jacobian(f, integrand, s, t)) -
                                      fixture_slope(f, by_hand, SMC_LEAF_FIELD, t));
    }
    tap_ok(stress_error < 1e-14, "a neo-Hookean energy gives the known stress");
    tap_ok(tangent_error < 1e-7, "its tangent matches central differences");
}

static void test_named_values(fixture *f)
{
    fixture_load(f, SCALAR "b = a * x\nunused = 1/x\na = 1/u\nresidual b * test(u)");
    fixture_lower(f, 3);
    const smc_named_value *const named = f->lowered.named;
    tap_ok(f->lowered.named_count == 2 && strcmp(named[0].name, "a") == 0 && named[0].line == 4 &&
               named[1].line == 2 && named[1].value == f->lowered.integrands[0].factors[0],
           "the named values that integrals use are listed, sources first");
}

static void test_description(fixture *f)
{
    fixture_load(f, "dimension 2\n" VECTOR "param a, K : scalar = 1\n"
                    "param C : matrix = [[1, x], # row\n [0, 1]]\nq = C * u\n"
                    "residual dot(q, test(u))\nenergy boundary degree 3 a * u.x\noutput q, u");
    const char *text = NULL;
    tap_require(sumac_form_describe(f->form, 0, &text), f->context);
    if (!tap_ok(smc_starts_with(text, "test.form, in 2D\n"
                                      "order P, by default the mesh's\n"
                                      "field u : vector 2, continuous, order P\n"
                                      "param a : scalar, required\n"
                                      "param K : scalar = 1\n"
                                      "param C : matrix 2 = [[1, x], ...\n"
                                      "residual over the cells, line 7: dot(q, test(u))\n"
                                      "energy over the boundary, degree 3, line 8: a * u.x\n"
                                      "\nblocks") &&
                    strstr(text, "\noutput q, a vector of 2: 6 operations\n") &&
                    strstr(text, "\noutput u, a vector of 2: 0 operations\n"),
                "the description lists every statement"))
        tap_note("%s", text);
}

int main(void)
{
    fixture f;
    fixture_open(&f);
    test_spellings(&f);
    test_qualifiers(&f);
    test_chain_rule(&f);
    test_nonlinear_solid(&f);
    test_named_values(&f);
    test_description(&f);
    fixture_close(&f);
    return tap_done();
}
