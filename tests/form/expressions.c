/* Expressions and conditions: grammar, built-in functions and messages. */
#include "fixture.h"

#include <math.h>

#define MATRIX "[[2, x, 1], [y, 3, z], [4, 5, x*y]]"
#define SWAPS "[[0, x, 0, 1], [y, 0, 2, 0], [1, 0, 0, z], [0, 3, 1, 0]]"

static const double x = 0.25, y = 2, z = -3;

static smc_expr lower(const fixture *f, const char *text, uint32_t dimension)
{
    smc_value value = {{SMC_ZERO}};
    tap_require(smc_lower_value(text, smc_space_shape(0, dimension), dimension, SMC_OF_POSITION,
                                f->graph, &value, &f->context->error),
                f->context);
    return value.components[0];
}

static void test_exact_values(const fixture *f)
{
    static const struct {
        const char *text;
        uint32_t dimension;
        double expected;
    } cases[] = {
        {"1 + 2*3 - 4/8", 3, 6.5},
        {"8 - y - 1", 3, 5},
        {"8 / y / 2", 3, 2},
        {"y^3^2", 3, 512},
        {"-y^2", 3, -4},
        {"y**-2 * 3", 3, 0.75},
        {"z^3 + z^0 + +-+z", 3, -23},
        {"y^100 / 2^100", 3, 1},
        {"x^0.5 + x^y", 3, 0.5625},
        {".5 + 1. + 25e-2 + 1E+1", 3, 11.75},
        {"10^-9", 3, 1e-9},
        {"\t1 +\r\n 2  # three\n", 3, 3},
        {"x + y + z + dim", 1, 0.25},
        {"1 + 9*(x > 0)", 3, 10},
        {"if(x < 1, [1, 2], [3, 4]).y + if(x > 1, 10, 20)", 3, 22},
        {"min(x, z) + 2*max(y, z) + abs(z)", 3, 4},
        {"sign(z) + 2*sign(x) + 4*sign(y - 2)", 3, 1},
        {"position[dim - 1]", 2, 2},
        {"tr(I)", 2, 2},
        {"[[1, 2], [3, 4]][1, 0] + 10*[[1, 2], [3, 4]][0][1] + 100*[[1, 2], [3, 4]].yy", 3, 423},
        {"([[1, 2, 3], [4, 5, 6]] * [x, y, z]).y", 3, -7},
        {"([x, y] * [[1, 2, 3], [4, 5, 6]]).z", 3, 12.75},
        {"([[1, 2, 3], [4, 5, 6]] * [[1, 2], [3, 4], [5, 6]]).yx", 3, 49},
        {"transpose([[1, 2, 3], [4, 5, 6]])[2, 0]", 3, 3},
        {"dot([1, 2], [x, y]) + dot(y, z)", 3, -1.75},
        {"inner([[1, 2], [3, 4]], [[1, 0], [y, 1]])", 3, 11},
        {"outer([1, y], [3, 4, 5]).yz", 3, 10},
        {"dot(cross([1, 2, 3], [4, 5, 7]), [1, 10, 100])", 3, -251},
        {"cross([1, 2], [3, 4])", 3, -2},
        {"norm([z, 4]) + norm(z) + norm([[1, y], [y, 4]])", 3, 13},
        {"sym([[1, 2], [6, 4]]).xy + 10*skew([[1, 2], [6, 4]]).xy", 3, -16},
        {"dev([[1, 2], [6, 5]]).xx + dev([[1, 2], [6, 5]]).yx", 3, 4},
        {"det(" MATRIX ")", 3, 27.75},
        {"det(" SWAPS ") + det([[y]])", 3, -5.5},
        {"[1, 2, 3, 4, 5, 6, 7, 8, 9][8]", 3, 9},
        {"grad([x*y, z^2]).xy + grad([x*y, z^2]).yz", 3, -5.75},
        {"div(grad(x^2 + y^3 + z^2))", 2, 14},
        {"div([[x, x], [x*y, y^2]]).y", 2, 6},
        {"dot(curl([y*z, 2*x, x*y]), [1, 10, 100])", 3, 500.25},
        {"curl([-y, x]) + dot(curl(x*y), [1, 10])", 2, -17.75},
    };
    for (size_t i = 0; i < SMC_LENGTH(cases); i++) {
        const double value = fixture_value(f, lower(f, cases[i].text, cases[i].dimension));
        if (!tap_ok(value == cases[i].expected, "expression %zu has its exact value", i))
            tap_note("%s gives %.17g", cases[i].text, value);
    }
}

static void test_functions(fixture *f)
{
    const struct {
        const char *text;
        double expected;
    } cases[] = {
        {"pi * x", acos(-1) * x},
        {"sqrt(x + y)", 1.5},
        {"exp(x)", exp(x)},
        {"log(x)", log(x)},
        {"pow(x, 1.3)", pow(x, 1.3)},
        {"y^x", pow(y, x)},
        {"x^-7", pow(x, -7)},
        {"sin(x)", sin(x)},
        {"cos(x)", cos(x)},
        {"tan(x)", tan(x)},
        {"asin(-x)", asin(-x)},
        {"acos(-x)", acos(-x)},
        {"atan(x * z)", atan(x * z)},
        {"atan2(x, z)", atan2(x, z)},
        {"sinh(x * z)", sinh(x * z)},
        {"sinh(x * 1e-9)", sinh(x * 1e-9)},
        {"cosh(x)", cosh(x)},
        {"tanh(x)", tanh(x)},
        {"abs(x * z) + abs(x)", 1},
        {"sign(x) * x", x},
        {"min(x^2, y) + max(z, x^3)", x * x + x * x * x},
        {"if(x > y, x, x^2)", x * x},
        {"norm([x, y])", hypot(x, y)},
        {"inv([[x, 1], [2, 3]]).xy", -1 / (3 * x - 2)},
    };
    for (size_t i = 0; i < SMC_LENGTH(cases); i++) {
        const smc_expr expr = lower(f, cases[i].text, 3);
        tap_ok(fabs(fixture_value(f, expr) / cases[i].expected - 1) < 1e-15, "%s", cases[i].text);
        smc_text text = {0};
        smc_text_add(&text, "grad(%s).x", cases[i].text);
        const double slope = fixture_value(f, lower(f, smc_text_string(&text), 3));
        tap_ok(fabs(slope / fixture_slope(f, expr, SMC_LEAF_POSITION, 0) - 1) < 1e-8,
               "%s matches central differences", smc_text_string(&text));
        smc_text_release(&text);
    }
}

static void test_inverses(const fixture *f)
{
    tap_ok(fixture_value(f, lower(f, "norm(inv(" MATRIX ") * " MATRIX " - I)", 3)) < 1e-14,
           "a matrix times its inverse is I");
    tap_ok(fixture_value(
               f, lower(f, "norm(inv(" SWAPS ") * " SWAPS " * [1,2,3,4] - [1,2,3,4])", 3)) < 1e-14,
           "a larger matrix with zeros on its diagonal is inverted");
    tap_ok(lower(f, "norm(skew(inv(sym(" MATRIX "))))", 3) == SMC_ZERO,
           "a symmetric matrix's inverse is symmetric node for node");
}

static void test_conditions(const fixture *f)
{
    static const struct {
        const char *text;
        bool holds;
    } cases[] = {
        {"x<1e-9", false},
        {"y < 2", false},
        {"y <= 2", true},
        {"y > 2", false},
        {"y >= 2", true},
        {"z >= 2", false},
        {"y == 1 + 1", true},
        {"y != 2", false},
        {"x > 0 and z > 0", false},
        {"z > 0 or x > 0", true},
        {"x > 0 or x > 1 and x > 2", true},
        {"not x > 0 and z > 0", false},
        {"not (x > 0 and z > 0)", true},
    };
    for (size_t i = 0; i < SMC_LENGTH(cases); i++) {
        smc_expr condition = SMC_ZERO;
        tap_require(smc_lower_condition(cases[i].text, 2, f->graph, &condition, &f->context->error),
                    f->context);
        tap_ok(fixture_value(f, condition) == cases[i].holds, "%s", cases[i].text);
    }
    smc_expr condition = SMC_ZERO;
    const sumac_status status =
        smc_lower_condition("x - 1", 2, f->graph, &condition, &f->context->error);
    tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(f->context),
              "column 1: expected a condition", "a number is no condition");
}

static void test_ranks(const fixture *f)
{
    static const struct {
        const char *text;
        uint32_t rank;
        double expected[4];
    } cases[] = {
        {"0", 1, {0, 0}},          {"0", 2, {0, 0, 0, 0}},
        {"2*[x, y]", 1, {0.5, 4}}, {"2*[x, y, 0]", 1, {0.5, 4}},
        {"y*I", 2, {2, 0, 0, 2}},  {"[[1, 2, 0], [3, 4, 0], [0, 0, 0]]", 2, {1, 2, 3, 4}},
    };
    for (size_t i = 0; i < SMC_LENGTH(cases); i++) {
        smc_value value = {{SMC_ONE}};
        tap_require(smc_lower_value(cases[i].text, smc_space_shape(cases[i].rank, 2), 2,
                                    SMC_OF_POSITION, f->graph, &value, &f->context->error),
                    f->context);
        bool matches = true;
        for (size_t j = 0; j < 4; j++)
            matches &= fixture_value(f, value.components[j]) == cases[i].expected[j];
        tap_ok(matches, "%s has rank %u in 2D", cases[i].text, cases[i].rank);
    }
}

static void test_faults(const fixture *f)
{
    static const struct {
        const char *text;
        uint32_t rank;
        const char *message;
    } cases[] = {
        {"", 0, "column 1: expected a number, a name or a bracket, but the text ends"},
        {"1 +", 0, "column 4: expected a number"},
        {"1 2", 0, "column 3: expected an operator, but found '2'"},
        {"2*(1 + x", 0, "column 9: expected an operator, or ')' to close the '(' at column 3"},
        {"[1, 2)", 1, "column 6: expected an operator, or ']'"},
        {"1)", 0, "column 2: expected an operator"},
        {"0,3", 0, "column 2: found a comma"},
        {"2x", 0, "column 1: this number runs into 'x'"},
        {"0x10", 0, "column 1: this number runs into 'x'"},
        {"1e", 0, "column 1: this number runs into 'e'"},
        {"1.2.3", 0, "column 1: this number runs into '.'"},
        {"1e999", 0, "column 1: this number is too large"},
        {"nan", 0, "column 1: unknown name 'nan'; an expression may use x, y, z and pi"},
        {"1 + PI", 0, "column 5: unknown name 'PI'; did you mean 'pi'?"},
        {"ln(2)", 0, "column 1: unknown function 'ln'; did you mean 'log'?"},
        {"sqr(2)", 0, "column 1: unknown function 'sqr'; did you mean 'sqrt'?"},
        {"sin", 0, "column 1: 'sin' is a function"},
        {"x(1)", 0, "column 1: 'x' is not a function"},
        {"min(1)", 0, "column 1: min takes 2 arguments, not 1"},
        {"1 \xe2\x88\x92 x", 0, "column 3: found a typographic minus"},
        {"1\xc2\xa0+ x", 0, "column 2: found a no-break space"},
        {"\xce\xbc", 0, "column 1: found the byte 0xCE"},
        {"1; 2", 0, "column 2: ';' has no meaning"},
        {"x<1 && y<1", 0, "column 5: found '&'; write 'and'"},
        {"x = 1", 0, "column 3: found '=' inside an expression"},
        {"0 < x < 1", 0, "column 7: comparisons do not chain"},
        {"x < 1 and y", 0, "column 11: 'and' needs a condition"},
        {"if(x, 1, 2)", 0, "column 4: 'if' needs a condition"},
        {"if(x < 1, 1, I)", 0, "branches of one shape, not a scalar and a 2-by-2 matrix"},
        {"normal", 1, "column 1: this may depend on position alone"},
        {"test(x)", 0, "column 6: 'test' needs the name of a field"},
        {"5", 1, "column 1: expected a vector of 2, not a scalar"},
        {"5", 2, "multiply by I"},
        {"[1, 2]", 0, "expected a scalar, not a vector of 2"},
        {"[1, 2, 3]", 1, "the space is 2D, so the z components must be 0"},
        {"[1, 2, 0, 0]", 1, "not a vector of 4"},
        {"1 + I", 2, "column 3: '+' needs operands of one shape, not a scalar and a 2-by-2 matrix"},
        {"position * position", 0, "column 10: '*' cannot multiply two vectors"},
        {"I * [1, 2, 3]", 1, "column 3: '*' needs sizes that agree"},
        {"1 / I", 0, "column 3: cannot divide by a 2-by-2 matrix"},
        {"I^2", 2, "'^' needs two scalars"},
        {"sin(position)", 1, "'sin' needs a scalar, not a vector of 2"},
        {"[1, [2]]", 1, "column 5: this item is a vector of 1, but the first is a scalar"},
        {"[I, I]", 1, "not matrices"},
        {"[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]", 1, "at most 9 items"},
        {"position.z", 0, "column 10: a vector of 2 has no index 2"},
        {"position[-1]", 0, "has no index -1"},
        {"position[x]", 0, "column 10: an index must be a constant whole number"},
        {"position[0.5]", 0, "an index must be a constant whole number"},
        {"position.w", 0, "expected a component"},
        {"y[0]", 0, "a scalar cannot take 1 index"},
        {"I[0, 0, 0]", 0, "cannot take 3 indices"},
        {"dot(1, position)", 0, "'dot' needs vectors or matrices"},
        {"inner(I, position)", 0, "'inner' needs arguments of one shape"},
        {"outer(I, I)", 0, "'outer' needs two vectors"},
        {"cross([1, 2], [1, 2, 3])", 0, "'cross' needs two vectors of 3"},
        {"transpose(position)", 0, "'transpose' needs a matrix"},
        {"det([[1, 2]])", 0, "'det' needs a square matrix, not a 1-by-2 matrix"},
        {"grad(I)", 0, "'grad' needs a scalar or a vector"},
        {"div([x, y, z])", 0, "'div' needs a vector"},
        {"curl(I)", 0, "'curl' needs a vector"},
    };
    for (size_t i = 0; i < SMC_LENGTH(cases); i++) {
        smc_value value;
        const sumac_status status =
            smc_lower_value(cases[i].text, smc_space_shape(cases[i].rank, 2), 2, SMC_OF_POSITION,
                            f->graph, &value, &f->context->error);
        tap_fails(status, SUMAC_ERROR_INPUT, sumac_context_message(f->context), cases[i].message,
                  "%s", cases[i].message);
    }
}

int main(void)
{
    fixture f;
    fixture_open(&f);
    f.leaves[SMC_LEAF_POSITION][0] = x;
    f.leaves[SMC_LEAF_POSITION][1] = y;
    f.leaves[SMC_LEAF_POSITION][2] = z;
    test_exact_values(&f);
    test_functions(&f);
    test_inverses(&f);
    test_conditions(&f);
    test_ranks(&f);
    test_faults(&f);
    fixture_close(&f);
    return tap_done();
}
