/* How the faults of a form are reported, and its limits. */
#include "fixture.h"

#include <string.h>

#define SCALAR "field u : scalar\n"
#define VECTOR "field u : vector\n"
#define MASS "residual u * test(u)\n"
#define HISTORY SCALAR MASS "history h = 0\nupdate h = u\n"

static sumac_status check(const fixture *f, const char *text)
{
    sumac_form *form = NULL;
    sumac_status status = sumac_form_parse(f->context, text, "f", &form);
    if (status == SUMAC_OK)
        status = sumac_form_check(form, 0);
    sumac_form_destroy(form);
    return status;
}

typedef struct fault {
    const char *text, *message;
} fault;

static const fault of_one_field[] = {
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
    {SCALAR MASS "lambda = 1\na = lamda", "f:4:5: unknown name 'lamda'; did you mean 'lambda'?"},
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
    {SCALAR "param f = 0\nresidual u*test(u) - 2*f", "f:3:22: this term lacks the test function"},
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

static const fault of_coupled_forms[] = {
    {"field q : vector 9", "f:1:18: a size must be a whole number from 1 to 8"},
    {"param C : matrix dim^2", "f:1:18: a size must be a whole number from 1 to 9, written with"},
    {SCALAR MASS "param C : matrix 4 * dim", "f:3:7: in 3D, the size of 'C' is not a whole number"},
    {"field p : scalar order 0", "f:1:7: 'p' has order 0, and so must be 'discontinuous'"},
    {"field p : scalar order 5", "f:1:24: the order must be a whole number from 0 to 4"},
    {"field p : scalar dg", "f:1:18: expected 'order', 'discontinuous' or the end"},
    {"order 1\norder 2", "f:2:1: the order is already stated on line 1"},
    {SCALAR "residual degree (order - 2) test(u)",
     "f:2:18: the degree must be a whole number from 0 to 30, and at order 1 is not"},
    {SCALAR "residual degree order test(u)",
     "f:2:17: the degree must be a whole number from 0 to 30, or stand in brackets"},
    {SCALAR "residual on left-wall * test(u)", "f:2:13: put this group in quotes"},
    {SCALAR "residual on (u) * test(u)", "f:2:13: expected a group"},
    {SCALAR "residual interior jump(u) * u * jump(test(u))",
     "f:2:29: 'u' has two values on an interior facet"},
    {SCALAR "v = test(u)\nresidual interior jump(u) * v", "f:3:29: 'v' has two values"},
    {SCALAR "g(a) = a * u\nresidual interior g(2) * jump(test(u))", "f:3:19: 'g' has two values"},
    {VECTOR "residual interior upwind(test(u).x, u + avg(u))", "f:2:37: 'u' has two values"},
    {SCALAR "residual boundary jump(u) * test(u)", "f:2:19: this uses the sides of a facet"},
    {SCALAR "residual interior avg(jump(test(u)))",
     "f:2:19: 'avg' cannot take the sides of 'jump'"},
    {SCALAR "residual interior upwind(test(u), 1)",
     "f:2:35: 'upwind' needs a velocity here, which is a vector of 3, not a scalar"},
    {SCALAR "residual interior jump(test(u)) * avg(test(u))", "f:2:33: a residual must be linear"},
    {SCALAR MASS "j = jump(u)\noutput j", "f:4:8: 'j' cannot be an output, as it uses the sides"},
    {SCALAR "residual dt(dt(dt(u))) * test(u)", "f:2:10: 'dt' would need a third derivative"},
    {SCALAR "residual dt(u * test(u))", "f:2:10: 'dt' cannot differentiate the test function"},
    {SCALAR "energy u + dt(u)^2", "f:2:12: this uses 'dt', which belongs in a residual"},
    {SCALAR MASS "a = diff(u, grad(u))", "f:3:13: 'diff' needs a name here"},
    {SCALAR MASS "a = diff(u, x)",
     "f:3:13: 'diff' needs one of the form's own names here; grad and dt"},
    {VECTOR "G = grad(u)\nenergy diff(G, G)",
     "f:3:8: 'diff' needs a scalar and anything, or two vectors"},
    {SCALAR MASS "f(a, a) = a", "f:3:6: 'f' has two arguments named 'a'"},
    {SCALAR MASS "f(2) = 1", "f:3:3: expected the name of an argument"},
    {SCALAR MASS "f(a) = a\nb = f(1, 2)", "f:4:5: f takes 1 argument, not 2"},
    {SCALAR MASS "f(a) = a\nb = f", "f:4:5: 'f' is a function"},
    {SCALAR MASS "f(a) = a\nb = a", "f:4:5: unknown name 'a'"},
    {SCALAR MASS "stress(a) = a\nb = stres(1)",
     "f:4:5: unknown function 'stres'; did you mean 'stress'?"},
    {SCALAR MASS "f(a) = g(a)\ng(a) = f(a)",
     "f:4:8: 'f' is defined in terms of itself: f -> g -> f"},
    {SCALAR "f(a) = a^2\nresidual f(test(u))",
     "f:2:9: a residual must be linear in the test function, but this '^' is not; in 'f', called "
     "at f:3:10"},
    {SCALAR MASS "history h = 0", "f:3:9: the history 'h' needs a statement 'update h = ...'"},
    {SCALAR MASS "update u = 1", "f:3:8: 'u' is not a history"},
    {HISTORY "update h = 2", "f:5:8: 'h' is already updated on line 4"},
    {HISTORY "residual boundary h * test(u)",
     "f:5:19: this uses a history, which only the cells have"},
    {HISTORY "a = grad(h)", "f:5:5: 'grad' cannot differentiate a history"},
    {HISTORY "a = dt(h * u)", "f:5:5: 'dt' cannot differentiate a history"},
    {SCALAR MASS "history h = 0\nupdate h = grad(u)",
     "f:4:12: 'h' is a scalar, but this is a vector of 3"},
    {SCALAR MASS "history h = 0\nupdate h = test(u)", "f:4:12: this uses the test function"},
    {SCALAR MASS "functional a u", "f:3:14: expected '=' and what to integrate"},
    {SCALAR MASS "functional a = test(u)", "f:3:16: this uses the test function"},
    {SCALAR MASS "functional a = u\nfunctional a boundary = normal",
     "f:4:25: this is a vector of 3, but another part of 'a' is a scalar"},
    {SCALAR MASS "a = position[1:4]", "f:3:14: a vector of 3 has no range 1:4"},
    {SCALAR MASS "a = position[1:1]", "f:3:14: a vector of 3 has no range 1:1"},
    {SCALAR MASS "a = [u, position]",
     "f:3:9: this item is a vector of 3, but the first is a scalar; concat joins those"},
    {SCALAR MASS "a = concat(I, u)", "f:3:15: 'concat' needs rows of 3 here, not a scalar"},
    {SCALAR MASS "a = concat(I, I, I, I)", "f:3:5: 'concat' would give more than 9 rows"},
    {SCALAR MASS "a = embed(I, 2)", "f:3:14: 'embed' needs a constant whole number from 3 to 9"},
    {SCALAR MASS "a = zeros(1, 2, 3)", "f:3:5: zeros takes at most 2 arguments, not 3"},
    {SCALAR MASS "param k = diameter",
     "f:3:11: this may depend on position and time alone, not on 'diameter'"},
    {SCALAR MASS "axisymmetric\nhistory e : matrix = 0\nupdate e = I",
     "f:5:12: 'e' would lose its hoop component; declare it as 'matrix 3'"},
    {SCALAR MASS "axisymmetric\nparam a : vector dim + 1",
     "f:4:7: under axisymmetry, the size of 'a' cannot be arithmetic on dim"},
};

#define SOLID VECTOR "F = I + grad(u)\n"

/* What those who know textbooks or other form languages write. */
static const fault of_newcomers[] = {
    {SOLID "C = transpose(F) * F\nresidual inner(F * diff(inner(F, F), C), grad(test(u)))",
     "f:4:25: this is not written in terms of the name 'C', so 'diff' would give 0"},
    {SOLID "s(e) = diff(det(F), e)\nenergy tr(s(F))",
     "f:3:13: this is not written in terms of the name 'e', so 'diff' would give 0; in 's'"},
    {SCALAR "un = max(normal.x, 0)\nresidual interior minus(u * un) * jump(test(u))",
     "f:3:29: this uses 'normal' inside 'minus'"},
    {SCALAR "residual interior u('+')", "f:2:21: found '+' in quotes; the sides of a facet"},
    {SCALAR "residual interior u(\"-\")", "f:2:21: the sides of a facet are written plus(a)"},
    {SOLID "energy tr(F.T * F)", "f:3:13: found '.T'; the transpose of A is transpose(A)"},
    {SOLID "energy tr(F^T * F)", "f:3:13: unknown name 'T'; the transpose of A is"},
    {SOLID "energy F : F", "f:3:10: found ':'; the product A : B is inner(A, B)"},
    {SOLID "energy u[i] * u[i]", "f:3:10: unknown name 'i'; indices are constants"},
    {SOLID "energy u.x * x[1]", "f:3:15: x is a scalar; the vector of x, y and z is 'position'"},
    {SOLID "axisymmetric\nenergy u.x * r", "f:4:14: unknown name 'r'; the radius is x"},
    {SCALAR "residual test(u) * ds(1)", "f:2:20: unknown function 'ds'; leave it out"},
    {SCALAR "residual u * test(u) = test(u)", "f:2:22: a residual is no equation"},
    {SCALAR "residual test(u) on left", "f:2:18: 'on' comes before what is integrated"},
    {"field c, mu : scalar", "f:1:8: each field needs a statement of its own"},
    {"field u : vector, p : scalar", "f:1:17: each field needs a statement of its own"},
    {"field u : scalar degree 2", "f:1:18: expected 'order', 'discontinuous' or the end"},
};

static void test_faults(const fixture *f, const fault *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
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
        {"the deepest calls", "a0 = f0(u)\n", "f@(a) = f$(a)\n", "f@(a) = a", 99, NULL},
        {"one call more", "a0 = f0(u)\n", "f@(a) = f$(a)\n", "f@(a) = a", 100,
         "nest more than 100 deep"},
        {"calls that double", "a0 = f0(u)\n", "f@(a) = f$(f$(a))\n", "f@(a) = a", 90,
         "more than 20000000 steps"},
        {"deep ranges", "a0 = ", "u[:", "", 100000, "nests more than 200 deep"},
        {"many arguments", "f(a", ", a@", ") = 1", 64, "at most 64 arguments"},
        {"a long list", "a0 = [u", ", u", "]", 100000, "more than 64 items"},
        {"many fields", "", "field p@ : scalar\n", "", 16, "at most 16 fields"},
        {"many components", "a0 = u\n", "field p@ : vector 8\n", "", 4, "more than 32 components"},
        {"many parameters", "", "param p@\n", "", 1001, "at most 1000 parameters"},
        {"many integrals", "", "energy on g@ u\n", "", 1000, "at most 1000 integrals"},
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
    test_faults(&f, of_one_field, SMC_LENGTH(of_one_field));
    test_faults(&f, of_coupled_forms, SMC_LENGTH(of_coupled_forms));
    test_faults(&f, of_newcomers, SMC_LENGTH(of_newcomers));
    test_limits(&f);
    fixture_close(&f);
    return tap_done();
}
