/* Statements: what they mean, and how their faults are reported. */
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
    if (!tap_ok(strcmp(text, "test.form, in 2D\n"
                             "field u : vector\n"
                             "param a : scalar, required\n"
                             "param K : scalar = 1\n"
                             "param C : matrix = [[1, x], ...\n"
                             "residual over the cells, line 7: dot(q, test(u))\n"
                             "energy over the boundary, degree 3, line 8: a * u.x\n"
                             "output q, a vector of 2\n"
                             "output u, a vector of 2\n") == 0,
                "the description lists every statement"))
        tap_note("%s", text);
}

static sumac_status check(const fixture *f, const char *text)
{
    sumac_form *form = NULL;
    const char *description = NULL;
    sumac_status status = sumac_form_parse(f->context, text, "f", &form);
    if (status == SUMAC_OK)
        status = sumac_form_describe(form, 3, &description);
    sumac_form_destroy(form);
    return status;
}

static void test_faults(const fixture *f)
{
    static const struct {
        const char *text, *message;
    } cases[] = {
        {"", "f:1:1: the form has no field"},
        {SCALAR, "f:1:1: the form has no residual or energy"},
        {"\xff\xfe"
         "f",
         "f:1:1: found the mark of UTF-16"},
        {"field u", "f:1:8: expected ': scalar' or ': vector', but the text ends"},
        {"field u : matrix", "f:1:11: expected 'scalar' or 'vector', but found 'matrix'"},
        {"feild u", "f:1:1: 'feild' starts no statement"},
        {SCALAR "param degree", "f:2:7: expected a name, but found the keyword 'degree'"},
        {SCALAR "boundary = 1", "f:2:1: expected a statement or a name to define"},
        {SCALAR "param a b", "f:2:9: expected the end of the statement, but found 'b'"},
        {SCALAR "param a, b : vector", "f:2:10: ': vector' would apply to 'b' alone"},
        {SCALAR "param a, b = 2*a\n" MASS,
         "f:2:16: the default of 'b' may depend on position and time alone"},
        {SCALAR "param a : vector = 1\n" MASS, "f:2:20: expected a vector of 3, not a scalar"},
        {SCALAR "a = 1\n  + 2", "f:3:3: a statement cannot start with '+'"},
        {SCALAR "a = (1\nb = 2", "f:3:1: expected an operator, or ')' to close the '(' on line 2"},
        {SCALAR "\r\n\r\na = \xe2\x88\x92"
                "1",
         "f:4:5: found a typographic minus"},
        {SCALAR MASS "param a\na = 1", "f:4:1: 'a' is already defined on line 3"},
        {SCALAR MASS "u = 1", "f:3:1: 'u' is already defined on line 1"},
        {SCALAR MASS "lambda = 1\na = lamda",
         "f:4:5: unknown name 'lamda'; did you mean 'lambda'?"},
        {SCALAR "residual u*test(u)*dx", "f:2:20: unknown name 'dx'; leave it out"},
        {SCALAR "residual gard(u)", "f:2:10: unknown function 'gard'; did you mean 'grad'?"},
        {SCALAR MASS "a = a", "f:3:5: 'a' is defined in terms of itself: a -> a"},
        {SCALAR MASS "s = a\na = b\nb = 1 + c\nc = a",
         "f:6:5: 'a' is defined in terms of itself: a -> b -> c -> a"},
        {SCALAR MASS "unused = u + grad(u)", "f:3:12: '+' needs operands of one shape"},
        {SCALAR "residual\n", "f:2:9: expected a number, a name or a bracket, but the line ends"},
        {SCALAR "residual degree 1.5 u", "f:2:17: the degree must be a whole number"},
        {SCALAR "residual degree 31 u", "f:2:17: the degree must be a whole number from 0 to 30"},
        {SCALAR "residual degree -1 u", "f:2:17: the degree must be a whole number"},
        {SCALAR "residual boundary boundary u", "f:2:19: expected a number"},
        {SCALAR "dimension 4", "f:2:11: the dimension must be a whole number from 1 to 3"},
        {"dimension 2\ndimension 2", "f:2:1: the dimension is already stated on line 1"},
        {VECTOR "residual 2 * test(u)", "f:2:10: a residual must be a scalar, not a vector of 3"},
        {SCALAR "residual u", "f:2:10: this residual lacks the test function"},
        {SCALAR "param f = 0\nresidual u*test(u) - 2*f",
         "f:3:22: this term lacks the test function"},
        {SCALAR "residual if(x > 0, test(u), 1)", "f:2:29: this term lacks the test function"},
        {SCALAR "residual test(u) * test(u)", "f:2:18: a residual must be linear in the test "
                                              "function, but this '*' has it on both sides"},
        {SCALAR "residual u / test(u)", "f:2:12: a residual must be linear"},
        {SCALAR "residual abs(test(u))",
         "f:2:10: a residual must be linear in the test function, but this 'abs' is not"},
        {SCALAR "residual if(test(u) > 0, 1, 0)", "f:2:21: a residual must be linear"},
        {VECTOR "residual test(u.x)", "f:2:15: 'test' needs the name of a field"},
        {SCALAR "energy u * test(u)", "f:2:12: this uses the test function"},
        {SCALAR "energy x", "f:2:8: this energy does not depend on the field"},
        {SCALAR "n = normal.x\nresidual 2 * n * test(u)", "f:3:14: this uses 'normal'"},
        {SCALAR "residual boundary div(normal) * test(u)",
         "f:2:19: 'div' cannot differentiate the normal"},
        {SCALAR "residual div(grad(u)) * test(u)", "f:2:10: 'div' would need second derivatives"},
        {VECTOR "param i = 0\nresidual test(u)[0*i]", "f:3:18: an index must be a constant"},
        {SCALAR MASS "output stress", "f:3:8: unknown name 'stress'"},
        {SCALAR MASS "output pi", "f:3:8: an output must be a name that the form defines"},
        {SCALAR MASS "output u, u", "f:3:11: 'u' is already an output"},
        {SCALAR MASS "v = test(u)\noutput v", "f:4:8: 'v' cannot be an output"},
    };
    for (size_t i = 0; i < SMC_LENGTH(cases); i++) {
        const sumac_status status = check(f, cases[i].text);
        tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(f->context), cases[i].message,
                  "%s", cases[i].message);
    }
}

/* A text of `head`, then `count` times `body`, then `tail`. In those, @ stands for the number of
 * the repetition and $ for the next one. With no message, the form must be accepted. */
typedef struct large_form {
    const char *what, *head, *body, *tail;
    int count;
    const char *message;
} large_form;

static void add_numbered(smc_text *text, const char *pattern, int number)
{
    for (;;) {
        const size_t length = strcspn(pattern, "@$");
        smc_text_add(text, "%.*s", (int)length, pattern);
        if (pattern[length] == '\0')
            return;
        smc_text_add(text, "%d", number + (pattern[length] == '$'));
        pattern += length + 1;
    }
}

static void test_limits(const fixture *f)
{
    static const large_form cases[] = {
        {"a long sum", "a0 = u", "+x", "", 200000, NULL},
        {"a long chain of definitions", "", "a@ = a$ + x\n", "a@ = u", 40000, NULL},
        {"definitions that double", "", "a@ = a$ * a$ + a$\n", "a@ = u", 1000, NULL},
        {"the deepest nesting", "a0 = u", "^x", "", 200, NULL},
        {"a long cycle", "", "a@ = a$\n", "a@ = a0", 40000, "a7 -> ... -> a0"},
        {"one power more", "a0 = u", "^x", "", 201, "nests more than 200 deep"},
        {"deep brackets", "a0 = ", "(", "", 100000, "nests more than 200 deep"},
        {"deep lists", "a0 = ", "[", "", 100000, "nests more than 200 deep"},
        {"deep calls", "a0 = ", "sin(", "", 100000, "nests more than 200 deep"},
        {"many signs", "a0 = ", "-", "u", 100000, "nests more than 200 deep"},
        {"a long name", "a0 = ", "b", "", 64, "longer than 63 characters"},
        {"a long text", "", "#2345678\n", "", 120000, "longer than the limit of 1048576 bytes"},
        {"gradients that multiply", "", "a@ = sin(norm(grad(a$)))\n", "a@ = exp(x*y*z)", 100,
         "more than 250000 scalar operations"},
        {"work that is repeated", "v = [x,y,z,x,y,z,x,y,z]\nA = outer(v, v)\na0 = 0", "+tr(inv(A))",
         "", 50000, "more than 20000000 steps"},
    };
    for (size_t i = 0; i < SMC_LENGTH(cases); i++) {
        const large_form *const c = &cases[i];
        smc_text text = {0};
        smc_text_add(&text, SCALAR "residual a0 * test(u)\n%s", c->head);
        for (int n = 0; n < c->count; n++)
            add_numbered(&text, c->body, n);
        add_numbered(&text, c->tail, c->count);
        const sumac_status status = check(f, smc_text_string(&text));
        smc_text_release(&text);
        if (c->message)
            tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(f->context), c->message,
                      "refused: %s", c->what);
        else
            tap_ok(status == SUMAC_OK, "accepted: %s", c->what);
    }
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
    test_faults(&f);
    test_limits(&f);
    fixture_close(&f);
    return tap_done();
}
