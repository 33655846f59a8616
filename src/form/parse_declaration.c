/* The statements that declare fields, parameters, histories and functions. */
#include "base/memory.h"
#include "element/finite_element.h"
#include "form/parser.h"

#include <math.h>
#include <string.h>

enum { MAX_EXTENT_STEPS = 32 };

const char *smc_rank_name(uint32_t rank)
{
    return rank == 0 ? "scalar" : rank == 1 ? "vector" : "matrix";
}

static sumac_status parse_new_name(smc_lexer *lexer, smc_symbol_kind kind, smc_symbol *symbol)
{
    if (lexer->token.kind != SMC_TOKEN_NAME)
        return SMC_EXPECTED(lexer, "a name");
    *symbol = smc_symbol_at(&lexer->token, kind);
    return smc_lexer_advance(lexer);
}

/* NaN unless the formula is plain arithmetic on `dim`. */
static double extent_in(const smc_syntax *syntax, const smc_formula *formula, uint32_t dimension)
{
    double stack[MAX_EXTENT_STEPS] = {0};
    uint32_t height = 0;
    if (formula->end - formula->first > MAX_EXTENT_STEPS)
        return NAN;
    for (uint32_t at = formula->first; at < formula->end; at++) {
        const smc_formula_step *const step = &syntax->steps[at];
        const char sign = step->name.text[0];
        if (step->kind == SMC_STEP_NUMBER) {
            stack[height++] = step->number;
        } else if (step->kind == SMC_STEP_NAME && smc_excerpt_is(step->name, "dim")) {
            stack[height++] = dimension;
        } else if (step->count == 2 && height >= 2 && step->name.length == 1 &&
                   strchr("+-*/", sign)) {
            const double b = stack[--height], a = stack[height - 1];
            stack[height - 1] = sign == '+'   ? a + b
                                : sign == '-' ? a - b
                                : sign == '*' ? a * b
                                              : a / b;
        } else {
            return NAN;
        }
    }
    return stack[0];
}

static sumac_status parse_extent(smc_syntax *syntax, smc_lexer *lexer, int highest,
                                 smc_declaration *declared)
{
    const smc_place place = lexer->token.place;
    smc_formula formula;
    SMC_CHECK(smc_parse_arithmetic(syntax, lexer, &formula));
    bool fits_anywhere = false;
    for (uint32_t dimension = 1; dimension <= 3; dimension++) {
        const double extent = extent_in(syntax, &formula, dimension);
        const bool fits = extent == floor(extent) && extent >= 1 && extent <= highest;
        declared->extents[dimension - 1] = (uint8_t)(fits ? extent : 0);
        declared->has_extent |= extent != dimension;
        fits_anywhere |= fits;
    }
    syntax->step_count = formula.first;
    if (!fits_anywhere)
        return SMC_REFUSE(place,
                          "a size must be a whole number from 1 to %d, written with numbers, dim "
                          "and + - * /",
                          highest);
    return SUMAC_OK;
}

/* From the colon. */
static sumac_status parse_shape(smc_syntax *syntax, smc_lexer *lexer, smc_symbol *symbol)
{
    smc_declaration *const declared = &symbol->stated.declared;
    const bool is_field = symbol->kind == SMC_SYMBOL_FIELD;
    SMC_CHECK(smc_lexer_advance(lexer));
    while (!smc_lexer_is_at(lexer, smc_rank_name(declared->rank)))
        if (++declared->rank > (is_field ? 1U : 2U))
            return SMC_EXPECTED(lexer, is_field ? "'scalar' or 'vector'"
                                                : "'scalar', 'vector' or 'matrix'");
    SMC_CHECK(smc_lexer_advance(lexer));
    if (declared->rank > 0 && (lexer->token.kind == SMC_TOKEN_NUMBER ||
                               smc_lexer_is_at(lexer, "dim") || smc_lexer_is_at(lexer, "(")))
        return parse_extent(syntax, lexer,
                            is_field ? (int)SMC_MAX_FIELD_COMPONENTS : (int)SMC_MAX_EXTENT,
                            declared);
    return SUMAC_OK;
}

/* From the word "order". */
static sumac_status parse_field_order(smc_lexer *lexer, smc_field *field)
{
    SMC_CHECK(smc_lexer_advance(lexer));
    const bool is_below = smc_lexer_is_at(lexer, "-");
    field->has_own_order = !is_below && !smc_lexer_is_at(lexer, "+");
    if (!field->has_own_order)
        SMC_CHECK(smc_lexer_advance(lexer));
    uint32_t number = 0;
    SMC_CHECK(smc_parse_whole_number(lexer, "order", 0, SMC_MAX_ORDER, &number));
    field->order = is_below ? -(int32_t)number : (int32_t)number;
    return SUMAC_OK;
}

static sumac_status refuse_second_field(const smc_lexer *lexer)
{
    if (smc_lexer_is_at(lexer, ","))
        return SMC_REFUSE(lexer->token.place, "each field needs a statement of its own");
    return SUMAC_OK;
}

sumac_status smc_parse_field(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    (void)word;
    smc_symbol symbol;
    smc_field *const field = &symbol.stated;
    SMC_CHECK(parse_new_name(lexer, SMC_SYMBOL_FIELD, &symbol));
    if (syntax->field_count == SMC_MAX_FIELDS)
        return SMC_REFUSE(symbol.place, "a form has at most %d fields", SMC_MAX_FIELDS);
    SMC_CHECK(refuse_second_field(lexer));
    if (!smc_lexer_is_at(lexer, ":"))
        return SMC_EXPECTED(lexer, "': scalar' or ': vector'");
    SMC_CHECK(parse_shape(syntax, lexer, &symbol));
    for (bool has_order = false;;) {
        if (!has_order && smc_lexer_is_at(lexer, "order")) {
            has_order = true;
            SMC_CHECK(parse_field_order(lexer, field));
        } else if (!field->is_discontinuous && smc_lexer_is_at(lexer, "discontinuous")) {
            field->is_discontinuous = true;
            SMC_CHECK(smc_lexer_advance(lexer));
        } else {
            break;
        }
    }
    SMC_CHECK(refuse_second_field(lexer));
    if (lexer->token.kind == SMC_TOKEN_NAME || smc_lexer_is_at(lexer, "degree"))
        return SMC_EXPECTED(lexer, "'order', 'discontinuous' or the end of the statement");
    if (field->has_own_order && field->order == 0 && !field->is_discontinuous)
        return SMC_REFUSE(symbol.place, "'%s' has order 0, and so must be 'discontinuous'",
                          symbol.name);
    symbol.number = syntax->field_count++;
    return smc_syntax_add_symbol(syntax, &symbol);
}

sumac_status smc_syntax_add_parameter(smc_syntax *syntax, smc_symbol *symbol)
{
    if (syntax->parameter_count == SMC_MAX_PARAMETERS)
        return SMC_REFUSE(symbol->place, "a form has at most %d parameters, histories and groups",
                          SMC_MAX_PARAMETERS);
    symbol->number = syntax->parameter_count++;
    return smc_syntax_add_symbol(syntax, symbol);
}

sumac_status smc_parse_parameters(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    for (bool follows_bare_name = false;;) {
        smc_symbol symbol;
        smc_declaration *const declared = &symbol.stated.declared;
        SMC_CHECK(parse_new_name(lexer, SMC_SYMBOL_PARAMETER, &symbol));
        declared->is_history = smc_excerpt_is(word->span, "history");
        const bool has_shape = smc_lexer_is_at(lexer, ":");
        if (has_shape)
            SMC_CHECK(parse_shape(syntax, lexer, &symbol));
        if (declared->rank > 0 && follows_bare_name)
            return SMC_REFUSE(symbol.place,
                              "': %s' would apply to '%s' alone; give each name its own shape",
                              smc_rank_name(declared->rank), symbol.name);
        declared->has_default = smc_lexer_is_at(lexer, "=");
        if (declared->has_default) {
            SMC_CHECK(smc_lexer_advance(lexer));
            SMC_CHECK(smc_parse_expression(syntax, lexer, &symbol.formula));
        }
        SMC_CHECK(smc_syntax_add_parameter(syntax, &symbol));
        if (!smc_lexer_is_at(lexer, ","))
            return SUMAC_OK;
        SMC_CHECK(smc_lexer_advance(lexer));
        follows_bare_name = !has_shape && !declared->has_default;
    }
}

bool smc_is_at_arguments(const smc_lexer *lexer)
{
    /* A fault that lies ahead is reported when the parser gets there. */
    smc_error unread = {0};
    smc_script script = *lexer->script;
    smc_lexer ahead = *lexer;
    script.error = &unread;
    ahead.script = &script;
    bool matches = smc_lexer_is_at(&ahead, "(");
    do
        matches = matches && smc_lexer_advance(&ahead) == SUMAC_OK &&
                  ahead.token.kind == SMC_TOKEN_NAME && smc_lexer_advance(&ahead) == SUMAC_OK;
    while (matches && smc_lexer_is_at(&ahead, ","));
    matches = matches && smc_lexer_is_at(&ahead, ")") && smc_lexer_advance(&ahead) == SUMAC_OK &&
              smc_lexer_is_at(&ahead, "=");
    smc_error_release(&unread);
    return matches;
}

/* The number of the function's argument that has the name, or else one past its last. */
static uint32_t find_argument(const smc_syntax *syntax, const smc_symbol *function,
                              smc_excerpt name)
{
    uint32_t at = function->first_argument;
    while (at < syntax->argument_count && !smc_same_excerpt(syntax->arguments[at].name, name))
        at++;
    return at;
}

static sumac_status parse_argument(smc_syntax *syntax, smc_lexer *lexer, smc_symbol *function)
{
    const smc_token name = lexer->token;
    if (name.kind != SMC_TOKEN_NAME)
        return SMC_EXPECTED(lexer, "the name of an argument");
    if (find_argument(syntax, function, name.span) < syntax->argument_count)
        return SMC_REFUSE(name.place, "'%s' has two arguments named '%.*s'", function->name,
                          name.span.length, name.span.text);
    if (++function->argument_count > SMC_MAX_ARGUMENTS)
        return SMC_REFUSE(name.place, "a function has at most %d arguments", SMC_MAX_ARGUMENTS);
    SMC_CHECK(SMC_RESERVE(syntax->script.error, syntax->arguments, syntax->argument_capacity,
                          syntax->argument_count + 1));
    syntax->arguments[syntax->argument_count++] = (smc_argument){.name = name.span};
    return smc_lexer_advance(lexer);
}

sumac_status smc_parse_function(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    smc_symbol function = smc_symbol_at(word, SMC_SYMBOL_FUNCTION);
    function.first_argument = syntax->argument_count;
    do {
        SMC_CHECK(smc_lexer_advance(lexer));
        SMC_CHECK(parse_argument(syntax, lexer, &function));
    } while (smc_lexer_is_at(lexer, ","));
    SMC_CHECK(smc_lexer_pass(lexer, ")", "',' or ')' in the arguments of a function"));
    SMC_CHECK(smc_lexer_pass(lexer, "=", "'=' and the function's value"));
    SMC_CHECK(smc_parse_expression(syntax, lexer, &function.formula));
    for (uint32_t at = function.formula.first; at < function.formula.end; at++) {
        smc_formula_step *const step = &syntax->steps[at];
        if (step->kind != SMC_STEP_NAME)
            continue;
        step->argument = find_argument(syntax, &function, step->name);
        if (step->argument < syntax->argument_count)
            step->kind = SMC_STEP_ARGUMENT;
    }
    return smc_syntax_add_symbol(syntax, &function);
}
