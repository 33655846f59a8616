/* What a user may have meant by an unknown name. */
#include "base/memory.h"
#include "form/builtins.h"
#include "form/parser.h"

#include <string.h>

static bool differ_in_more_than_case(char a, char b)
{
    return (a | ('a' - 'A')) != (b | ('a' - 'A'));
}

/* The insertions, deletions, changes and swaps of neighbours between two names, ignoring case. */
static int edit_distance(smc_excerpt a, const char *b)
{
    const int b_length = (int)strlen(b);
    int rows[3][SMC_MAX_NAME_LENGTH + 1] = {{0}};
    for (int j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (int i = 1; i <= a.length; i++) {
        int *const row = rows[i % 3];
        const int *const above = rows[(i + 2) % 3], *const two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            const int change = above[j - 1] + differ_in_more_than_case(a.text[i - 1], b[j - 1]);
            const int gap = SMC_MIN(above[j], row[j - 1]) + 1;
            row[j] = SMC_MIN(change, gap);
            if (i > 1 && j > 1 && a.text[i - 1] == b[j - 2] && a.text[i - 2] == b[j - 1])
                row[j] = SMC_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.length % 3][b_length];
}

typedef struct suggestion {
    const char *name;
    int distance;
} suggestion;

static void consider(suggestion *best, smc_excerpt unknown, const char *name)
{
    const int distance = edit_distance(unknown, name);
    if (distance < best->distance)
        *best = (suggestion){name, distance};
}

/* What users bring from textbooks and other form languages. */
static const struct {
    const char *name;
    bool is_call;
    const char *advice;
} habits[] = {
    {"ln", true, "did you mean 'log'?"},
    {"Identity", true, "the identity matrix is 'I', or identity(N)"},
    {"conditional", true, "did you mean 'if'?"},
    {"dx", false, "leave it out, since an integral is over the cells unless it says 'boundary'"},
    {"ds", false, "leave it out, and start the integral with 'boundary'"},
    {"dS", false, "leave it out, and start the integral with 'interior'"},
    {"cofac", true, "did you mean 'cof'?"},
    {"variable", true, "leave it out, since 'diff' differentiates by any name"},
    {"as_vector", true, "a vector is a list, such as [a, b, c]"},
    {"as_matrix", true, "a matrix is a list of rows, such as [[a, b], [c, d]]"},
    {"as_tensor", true, "a matrix is a list of rows, such as [[a, b], [c, d]]"},
    {"dx", true, "leave it out, and start the integral with 'on GROUP'"},
    {"ds", true, "leave it out, and start the integral with 'boundary on GROUP'"},
    {"dS", true, "leave it out, and start the integral with 'interior on GROUP'"},
    {"trace", true, "did you mean 'tr'?"},
    {"max_value", true, "did you mean 'max'?"},
    {"min_value", true, "did you mean 'min'?"},
    {"lt", true, "write a < b"},
    {"le", true, "write a <= b"},
    {"gt", true, "write a > b"},
    {"ge", true, "write a >= b"},
    {"Dx", true, "a derivative along one axis is an entry of the gradient, such as grad(a).x"},
    {"nabla_grad", true, "for a vector, that is transpose(grad(a))"},
    {"dtt", true, "the second derivative in time is dt(dt(a))"},
    {"TestFunction", true, "the test function of a field u is test(u)"},
    {"TrialFunction", true,
     "write the field itself, since the matrix is the residual's derivative"},
    {"trial", true, "write the field itself, since the matrix is the residual's derivative"},
    {"Constant", true, "write the number itself, or declare a 'param'"},
    {"FacetNormal", true, "the outward normal is 'normal'"},
    {"CellDiameter", true, "the size of a cell is 'diameter'"},
    {"SpatialCoordinate", true, "the coordinates are x, y and z, and their vector is 'position'"},
    {"i", false, "indices are constants; sum with dot, inner or a product"},
    {"h", false, "the size of a cell is 'diameter'"},
    {"n", false, "the outward normal is 'normal'"},
};

static const char *nearest_name(const smc_syntax *syntax, const smc_formula_step *step)
{
    const bool is_call = step->kind == SMC_STEP_CALL;
    suggestion best = {NULL, step->name.length / 3 + 1};
    for (uint32_t i = 0; i < syntax->symbol_count; i++) {
        const smc_symbol *const symbol = &syntax->symbols[i];
        if (symbol->kind != SMC_SYMBOL_GROUP && (symbol->kind == SMC_SYMBOL_FUNCTION) == is_call)
            consider(&best, step->name, symbol->name);
    }
    for (const smc_builtin *b = is_call ? smc_functions : smc_values; b->name; b++)
        consider(&best, step->name, b->name);
    return best.name;
}

static bool is_exponent(const smc_syntax *syntax, const smc_formula_step *step)
{
    return step + 1 < syntax->steps + syntax->step_count && smc_excerpt_is(step[1].name, "^");
}

void smc_report_unknown(const smc_syntax *syntax, const smc_formula_step *step)
{
    const smc_excerpt name = step->name;
    const bool is_call = step->kind == SMC_STEP_CALL, is_lone = !syntax->script.file;
    const char *const kind = is_call ? "function" : "name";
    const char *const nearest = nearest_name(syntax, step);
    const char *advice = NULL;
    for (size_t i = 0; i < SMC_LENGTH(habits); i++)
        if (habits[i].is_call == is_call && smc_excerpt_is(name, habits[i].name) &&
            (is_call || !is_lone))
            advice = habits[i].advice;
    if (smc_excerpt_is(name, "T") && is_exponent(syntax, step))
        advice = "the transpose of A is transpose(A)";
    if (!is_call && smc_excerpt_is(name, "r") && syntax->axisymmetry.script)
        advice = "the radius is x, and every integral has the factor 2 pi x already";
    if (!advice && !nearest && !is_call && is_lone)
        advice = "an expression may use x, y, z and pi";
    if (!advice && nearest)
        (void)SMC_REFUSE(step->place, "unknown %s '%.*s'; did you mean '%s'?", kind, name.length,
                         name.text, nearest);
    else
        (void)SMC_REFUSE(step->place, "unknown %s '%.*s'%s%s", kind, name.length, name.text,
                         advice ? "; " : "", advice ? advice : "");
}
