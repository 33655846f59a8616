/* The statements of a form: telling them apart, and the simple ones. */
#include "base/memory.h"
#include "element/finite_element.h"
#include "form/parser.h"

#include <math.h>
#include <string.h>

sumac_status smc_syntax_add_symbol(smc_syntax *syntax, const smc_symbol *symbol)
{
    SMC_CHECK(SMC_RESERVE(syntax->script.error, syntax->symbols, syntax->symbol_capacity,
                          syntax->symbol_count + 1));
    syntax->symbols[syntax->symbol_count++] = *symbol;
    return SUMAC_OK;
}

smc_symbol smc_symbol_at(const smc_token *token, smc_symbol_kind kind)
{
    smc_symbol symbol = {.kind = kind, .place = token->place};
    memcpy(symbol.name, token->span.text, (size_t)token->span.length);
    return symbol;
}

sumac_status smc_parse_whole_number(smc_lexer *lexer, const char *what, int low, int high,
                                    uint32_t *value)
{
    const double number = lexer->token.number;
    if (lexer->token.kind != SMC_TOKEN_NUMBER || number != floor(number) || number < low ||
        number > high)
        return SMC_REFUSE(lexer->token.place, "the %s must be a whole number from %d to %d", what,
                          low, high);
    *value = (uint32_t)number;
    return smc_lexer_advance(lexer);
}

static sumac_status parse_outputs(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    (void)word;
    for (;;) {
        smc_formula name;
        SMC_CHECK(smc_parse_name(syntax, lexer, "the name of an expression", &name));
        SMC_CHECK(SMC_RESERVE(syntax->script.error, syntax->outputs, syntax->output_capacity,
                              syntax->output_count + 1));
        syntax->outputs[syntax->output_count++] = name;
        if (!smc_lexer_is_at(lexer, ","))
            return SUMAC_OK;
        SMC_CHECK(smc_lexer_advance(lexer));
    }
}

static sumac_status refuse_restated(const smc_token *word, smc_place first)
{
    return SMC_REFUSE(word->place, "the %.*s is already stated on %s", word->span.length,
                      word->span.text, smc_name_line(first, word->place).text);
}

/* Other files may repeat it. */
static sumac_status parse_dimension(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    const smc_stated_number first = syntax->dimension;
    syntax->dimension.place = word->place;
    SMC_CHECK(smc_parse_whole_number(lexer, "dimension", 1, 3, &syntax->dimension.value));
    if (first.place.script == word->place.script ||
        (first.place.script && first.value != syntax->dimension.value))
        return refuse_restated(word, first.place);
    return SUMAC_OK;
}

static bool includes(const smc_script *outer, const smc_script *inner)
{
    for (inner = inner->included_at.script; inner; inner = inner->included_at.script)
        if (inner == outer)
            return true;
    return false;
}

/* A file overrides those that it includes. */
static sumac_status parse_order(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    const smc_stated_number first = syntax->base_order;
    smc_stated_number stated = {.place = word->place};
    SMC_CHECK(smc_parse_whole_number(lexer, "order", 0, SMC_MAX_ORDER, &stated.value));
    if (!first.place.script || includes(stated.place.script, first.place.script))
        syntax->base_order = stated;
    else if (first.place.script == stated.place.script ||
             (first.value != stated.value && !includes(first.place.script, stated.place.script)))
        return refuse_restated(word, first.place);
    return SUMAC_OK;
}

static sumac_status parse_axisymmetry(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    (void)lexer;
    syntax->axisymmetry = word->place;
    return SUMAC_OK;
}

static sumac_status parse_definition(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    smc_symbol symbol = smc_symbol_at(word, SMC_SYMBOL_DEFINITION);
    SMC_CHECK(smc_lexer_advance(lexer));
    SMC_CHECK(smc_parse_expression(syntax, lexer, &symbol.formula));
    return smc_syntax_add_symbol(syntax, &symbol);
}

static const struct {
    const char *word;
    smc_statement_parser *parse;
} statements[] = {
    {"field", smc_parse_field},         {"param", smc_parse_parameters},
    {"history", smc_parse_parameters},  {"update", smc_parse_update},
    {"residual", smc_parse_integral},   {"energy", smc_parse_integral},
    {"functional", smc_parse_integral}, {"output", parse_outputs},
    {"include", smc_parse_include},     {"order", parse_order},
    {"dimension", parse_dimension},     {"axisymmetric", parse_axisymmetry},
};

static sumac_status parse_statement(smc_syntax *syntax, smc_lexer *lexer)
{
    const smc_token word = lexer->token;
    if (word.kind == SMC_TOKEN_PUNCTUATION && strchr("+-*/^", word.span.text[0]))
        return SMC_REFUSE(word.place,
                          "a statement cannot start with '%.*s'; to continue the one above, put "
                          "the operator at the end of its line",
                          word.span.length, word.span.text);
    if (word.kind != SMC_TOKEN_NAME)
        return SMC_EXPECTED(lexer, "a statement or a name to define");
    SMC_CHECK(smc_lexer_advance(lexer));
    if (smc_lexer_is_at(lexer, "="))
        return parse_definition(syntax, lexer, &word);
    if (!smc_is_at_arguments(lexer))
        for (size_t i = 0; i < SMC_LENGTH(statements); i++)
            if (smc_excerpt_is(word.span, statements[i].word))
                return statements[i].parse(syntax, lexer, &word);
    if (smc_lexer_is_at(lexer, "("))
        return smc_parse_function(syntax, lexer, &word);
    return SMC_REFUSE(word.place,
                      "'%.*s' starts no statement; expected NAME = EXPRESSION, field, param, "
                      "history, update, residual, energy, functional, output, include, order, "
                      "dimension or axisymmetric",
                      word.span.length, word.span.text);
}

sumac_status smc_parse_script(smc_syntax *syntax, const smc_script *script)
{
    smc_lexer lexer;
    SMC_CHECK(smc_lexer_start(&lexer, script));
    while (lexer.token.kind != SMC_TOKEN_END) {
        if (lexer.token.kind != SMC_TOKEN_LINE_END)
            SMC_CHECK(parse_statement(syntax, &lexer));
        if (lexer.token.kind != SMC_TOKEN_LINE_END && lexer.token.kind != SMC_TOKEN_END)
            return SMC_EXPECTED(&lexer, "the end of the statement");
        SMC_CHECK(smc_lexer_advance(&lexer));
    }
    return SUMAC_OK;
}

static bool has_residual(const smc_syntax *syntax)
{
    for (uint32_t i = 0; i < syntax->integral_count; i++)
        if (syntax->integrals[i].kind != SMC_FUNCTIONAL)
            return true;
    return false;
}

sumac_status smc_parse_form(smc_syntax *syntax)
{
    SMC_CHECK(smc_parse_script(syntax, &syntax->script));
    const smc_place top = {&syntax->script, 1, 1};
    if (syntax->field_count == 0)
        return SMC_REFUSE(top, "the form has no field; declare one as 'field u : scalar'");
    if (!has_residual(syntax))
        return SMC_REFUSE(top, "the form has no residual or energy");
    SMC_CHECK(smc_resolve_names(syntax));
    return smc_order_symbols(syntax);
}

void smc_syntax_release(smc_syntax *syntax)
{
    for (uint32_t i = 0; i < syntax->symbol_count; i++)
        free(syntax->symbols[i].group);
    smc_inclusions_release(syntax->inclusions);
    free(syntax->steps);
    free(syntax->symbols);
    free(syntax->arguments);
    free(syntax->integrals);
    free(syntax->updates);
    free(syntax->outputs);
    free(syntax->order);
    *syntax = (smc_syntax){0};
}
