/* The statements of a form. */
#include "base/memory.h"
#include "element/quadrature.h"
#include "form/syntax.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *smc_rank_name(uint32_t rank)
{
    return rank == 0 ? "scalar" : rank == 1 ? "vector" : "matrix";
}

static const smc_symbol *find_field(const smc_syntax *syntax)
{
    for (uint32_t i = 0; i < syntax->symbol_count; i++)
        if (syntax->symbols[i].kind == SMC_SYMBOL_FIELD)
            return &syntax->symbols[i];
    return NULL;
}

static sumac_status add_symbol(smc_syntax *syntax, const smc_symbol *symbol)
{
    SMC_CHECK(SMC_RESERVE(syntax->script.error, syntax->symbols, syntax->symbol_capacity,
                          syntax->symbol_count + 1));
    syntax->symbols[syntax->symbol_count++] = *symbol;
    return SUMAC_OK;
}

static smc_symbol symbol_at(const smc_token *token, smc_symbol_kind kind)
{
    smc_symbol symbol = {.kind = kind, .place = token->place};
    memcpy(symbol.name, token->span.text, (size_t)token->span.length);
    return symbol;
}

static sumac_status parse_new_name(smc_lexer *lexer, smc_symbol_kind kind, smc_symbol *symbol)
{
    if (lexer->token.kind != SMC_TOKEN_NAME)
        return SMC_EXPECTED(lexer, "a name");
    *symbol = symbol_at(&lexer->token, kind);
    return smc_lexer_advance(lexer);
}

/* From the colon. */
static sumac_status parse_rank(smc_lexer *lexer, uint32_t highest, uint32_t *rank)
{
    SMC_CHECK(smc_lexer_advance(lexer));
    for (*rank = 0; *rank <= highest; ++*rank)
        if (smc_lexer_is_at(lexer, smc_rank_name(*rank)))
            return smc_lexer_advance(lexer);
    return SMC_EXPECTED(lexer,
                        highest == 1 ? "'scalar' or 'vector'" : "'scalar', 'vector' or 'matrix'");
}

static sumac_status parse_whole_number(smc_lexer *lexer, const char *what, int low, int high,
                                       uint32_t *value)
{
    const double number = lexer->token.number;
    if (lexer->token.kind != SMC_TOKEN_NUMBER || number != floor(number) || number < low ||
        number > high)
        return SMC_REFUSE(lexer->script, lexer->token.place,
                          "the %s must be a whole number from %d to %d", what, low, high);
    *value = (uint32_t)number;
    return smc_lexer_advance(lexer);
}

/* Each statement's parser starts after its first word. */

static sumac_status parse_field(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    (void)word;
    smc_symbol symbol;
    SMC_CHECK(parse_new_name(lexer, SMC_SYMBOL_FIELD, &symbol));
    const smc_symbol *const first = find_field(syntax);
    if (first) {
        (void)SMC_REFUSE(&syntax->script, symbol.place,
                         "'%s' is a second field, after '%s'; a form has only one", symbol.name,
                         first->name);
        return SUMAC_ERROR_UNSUPPORTED;
    }
    if (!smc_lexer_is_at(lexer, ":"))
        return SMC_EXPECTED(lexer, "': scalar' or ': vector'");
    SMC_CHECK(parse_rank(lexer, 1, &symbol.rank));
    return add_symbol(syntax, &symbol);
}

static sumac_status parse_parameters(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    (void)word;
    for (bool follows_bare_name = false;;) {
        smc_symbol symbol;
        SMC_CHECK(parse_new_name(lexer, SMC_SYMBOL_PARAMETER, &symbol));
        const bool has_rank = smc_lexer_is_at(lexer, ":");
        if (has_rank)
            SMC_CHECK(parse_rank(lexer, 2, &symbol.rank));
        if (symbol.rank > 0 && follows_bare_name)
            return SMC_REFUSE(&syntax->script, symbol.place,
                              "': %s' would apply to '%s' alone; give each name its own shape",
                              smc_rank_name(symbol.rank), symbol.name);
        const bool has_default = smc_lexer_is_at(lexer, "=");
        if (has_default) {
            SMC_CHECK(smc_lexer_advance(lexer));
            SMC_CHECK(smc_parse_expression(syntax, lexer, &symbol.formula));
        }
        symbol.parameter = syntax->parameter_count++;
        SMC_CHECK(add_symbol(syntax, &symbol));
        if (!smc_lexer_is_at(lexer, ","))
            return SUMAC_OK;
        SMC_CHECK(smc_lexer_advance(lexer));
        follows_bare_name = !has_rank && !has_default;
    }
}

static sumac_status parse_integral(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    smc_integral integral = {
        .place = word->place, .degree = -1, .is_energy = smc_excerpt_is(word->span, "energy")};
    for (;;) {
        if (integral.domain == SMC_CELLS && smc_lexer_is_at(lexer, "boundary")) {
            integral.domain = SMC_BOUNDARY;
            SMC_CHECK(smc_lexer_advance(lexer));
        } else if (integral.degree < 0 && smc_lexer_is_at(lexer, "degree")) {
            uint32_t degree = 0;
            SMC_CHECK(smc_lexer_advance(lexer));
            SMC_CHECK(parse_whole_number(lexer, "degree", 0, SMC_MAX_DEGREE, &degree));
            integral.degree = (int32_t)degree;
        } else {
            break;
        }
    }
    SMC_CHECK(smc_parse_expression(syntax, lexer, &integral.formula));
    SMC_CHECK(SMC_RESERVE(syntax->script.error, syntax->integrals, syntax->integral_capacity,
                          syntax->integral_count + 1));
    syntax->integrals[syntax->integral_count++] = integral;
    return SUMAC_OK;
}

static sumac_status parse_outputs(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    (void)word;
    for (;;) {
        const smc_token name = lexer->token;
        if (name.kind != SMC_TOKEN_NAME)
            return SMC_EXPECTED(lexer, "the name of an expression");
        const smc_formula_step step = {
            .kind = SMC_STEP_NAME, .name = name.span, .place = name.place, .start = name.place};
        SMC_CHECK(smc_syntax_add_step(syntax, &step));
        SMC_CHECK(SMC_RESERVE(syntax->script.error, syntax->outputs, syntax->output_capacity,
                              syntax->output_count + 1));
        syntax->outputs[syntax->output_count++] =
            (smc_formula){syntax->step_count - 1, syntax->step_count, name.span};
        SMC_CHECK(smc_lexer_advance(lexer));
        if (!smc_lexer_is_at(lexer, ","))
            return SUMAC_OK;
        SMC_CHECK(smc_lexer_advance(lexer));
    }
}

static sumac_status parse_dimension(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    if (syntax->dimension != 0)
        return SMC_REFUSE(&syntax->script, word->place,
                          "the dimension is already stated on line %" PRIu32,
                          syntax->dimension_place.line);
    syntax->dimension_place = word->place;
    return parse_whole_number(lexer, "dimension", 1, 3, &syntax->dimension);
}

static sumac_status parse_definition(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    smc_symbol symbol = symbol_at(word, SMC_SYMBOL_DEFINITION);
    SMC_CHECK(smc_lexer_advance(lexer));
    SMC_CHECK(smc_parse_expression(syntax, lexer, &symbol.formula));
    return add_symbol(syntax, &symbol);
}

static const struct {
    const char *word;
    sumac_status (*parse)(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word);
} statements[] = {
    {"field", parse_field},     {"param", parse_parameters}, {"residual", parse_integral},
    {"energy", parse_integral}, {"output", parse_outputs},   {"dimension", parse_dimension},
};

static sumac_status parse_statement(smc_syntax *syntax, smc_lexer *lexer)
{
    const smc_token word = lexer->token;
    if (word.kind == SMC_TOKEN_PUNCTUATION && strchr("+-*/^", word.span.text[0]))
        return SMC_REFUSE(&syntax->script, word.place,
                          "a statement cannot start with '%.*s'; to continue the one above, put "
                          "the operator at the end of its line",
                          word.span.length, word.span.text);
    if (word.kind != SMC_TOKEN_NAME)
        return SMC_EXPECTED(lexer, "a statement or a name to define");
    SMC_CHECK(smc_lexer_advance(lexer));
    if (smc_lexer_is_at(lexer, "="))
        return parse_definition(syntax, lexer, &word);
    for (size_t i = 0; i < SMC_LENGTH(statements); i++)
        if (smc_excerpt_is(word.span, statements[i].word))
            return statements[i].parse(syntax, lexer, &word);
    return SMC_REFUSE(&syntax->script, word.place,
                      "'%.*s' starts no statement; expected NAME = EXPRESSION, field, param, "
                      "residual, energy, output or dimension",
                      word.span.length, word.span.text);
}

sumac_status smc_parse_form(smc_syntax *syntax)
{
    smc_lexer lexer;
    SMC_CHECK(smc_lexer_start(&lexer, &syntax->script));
    while (lexer.token.kind != SMC_TOKEN_END) {
        if (lexer.token.kind != SMC_TOKEN_LINE_END)
            SMC_CHECK(parse_statement(syntax, &lexer));
        if (lexer.token.kind != SMC_TOKEN_LINE_END && lexer.token.kind != SMC_TOKEN_END)
            return SMC_EXPECTED(&lexer, "the end of the statement");
        SMC_CHECK(smc_lexer_advance(&lexer));
    }
    const smc_place top = {1, 1};
    if (!find_field(syntax))
        return SMC_REFUSE(&syntax->script, top,
                          "the form has no field; declare one as 'field u : scalar'");
    if (syntax->integral_count == 0)
        return SMC_REFUSE(&syntax->script, top, "the form has no residual or energy");
    SMC_CHECK(smc_resolve_names(syntax));
    return smc_order_symbols(syntax);
}

void smc_syntax_release(smc_syntax *syntax)
{
    free(syntax->steps);
    free(syntax->symbols);
    free(syntax->integrals);
    free(syntax->outputs);
    free(syntax->order);
    *syntax = (smc_syntax){0};
}
