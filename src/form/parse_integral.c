/* The statements that are evaluated at quadrature points: integrals and updates. */
#include "base/memory.h"
#include "element/quadrature.h"
#include "form/parser.h"

#include <stdio.h>
#include <string.h>

/* A name, a text in quotes, a number or DIM:TAG. */
static sumac_status read_group(smc_lexer *lexer, smc_excerpt *group)
{
    const smc_token first = lexer->token;
    if (first.kind != SMC_TOKEN_NAME && first.kind != SMC_TOKEN_STRING &&
        first.kind != SMC_TOKEN_NUMBER)
        return SMC_EXPECTED(lexer, "a group, as a name, a number or a text in quotes");
    SMC_CHECK(smc_lexer_advance(lexer));
    *group = first.kind == SMC_TOKEN_STRING ? smc_unquoted(first.span) : first.span;
    if (first.kind == SMC_TOKEN_NUMBER && smc_lexer_is_at(lexer, ":")) {
        SMC_CHECK(smc_lexer_advance(lexer));
        if (lexer->token.kind != SMC_TOKEN_NUMBER)
            return SMC_EXPECTED(lexer, "the tag of a group");
        SMC_CHECK(smc_lexer_advance(lexer));
        group->length = (int)(lexer->previous_end - group->text);
    }
    /* Else "on left-wall * v" would be the negative of "wall * v", on "left". */
    if (first.kind == SMC_TOKEN_NAME && lexer->token.span.text == lexer->previous_end &&
        (smc_lexer_is_at(lexer, "-") || smc_lexer_is_at(lexer, ".") ||
         smc_lexer_is_at(lexer, "<") || smc_lexer_is_at(lexer, ">")))
        return SMC_REFUSE(first.place, "put this group in quotes, or a space after its name");
    return SUMAC_OK;
}

static sumac_status parse_group(smc_syntax *syntax, smc_lexer *lexer, smc_integral *integral)
{
    smc_symbol symbol = {
        .kind = SMC_SYMBOL_GROUP, .place = lexer->token.place, .stated.declared.has_default = true};
    smc_excerpt group;
    SMC_CHECK(read_group(lexer, &group));
    integral->has_group = true;
    for (uint32_t i = 0; i < syntax->integral_count; i++) {
        integral->group = syntax->integrals[i].group;
        if (syntax->integrals[i].has_group &&
            smc_excerpt_is(group, syntax->symbols[integral->group].group))
            return SUMAC_OK;
    }
    integral->group = syntax->symbol_count;
    (void)snprintf(symbol.name, sizeof symbol.name, "on %.*s", group.length, group.text);
    SMC_CHECK(smc_syntax_add_parameter(syntax, &symbol));
    char **const copy = &syntax->symbols[integral->group].group;
    SMC_CHECK(SMC_NEW(syntax->script.error, *copy, (size_t)group.length + 1));
    memcpy(*copy, group.text, (size_t)group.length);
    return SUMAC_OK;
}

static sumac_status parse_degree(smc_syntax *syntax, smc_lexer *lexer, smc_formula *degree)
{
    if (lexer->token.kind != SMC_TOKEN_NUMBER && !smc_lexer_is_at(lexer, "("))
        return SMC_REFUSE(lexer->token.place,
                          "the degree must be a whole number from 0 to %d, or stand in brackets, "
                          "as (2 * order)",
                          SMC_MAX_DEGREE);
    return smc_parse_atom(syntax, lexer, degree);
}

static sumac_status parse_qualifiers(smc_syntax *syntax, smc_lexer *lexer, smc_integral *integral)
{
    for (;;) {
        const bool is_boundary = smc_lexer_is_at(lexer, "boundary");
        if (integral->domain == SMC_CELLS && (is_boundary || smc_lexer_is_at(lexer, "interior"))) {
            integral->domain = is_boundary ? SMC_BOUNDARY : SMC_INTERIOR;
            SMC_CHECK(smc_lexer_advance(lexer));
        } else if (!integral->has_group && smc_lexer_is_at(lexer, "on")) {
            SMC_CHECK(smc_lexer_advance(lexer));
            SMC_CHECK(parse_group(syntax, lexer, integral));
        } else if (!smc_is_stated(&integral->degree) && smc_lexer_is_at(lexer, "degree")) {
            SMC_CHECK(smc_lexer_advance(lexer));
            SMC_CHECK(parse_degree(syntax, lexer, &integral->degree));
        } else {
            return SUMAC_OK;
        }
    }
}

static sumac_status parse_integrand(smc_syntax *syntax, smc_lexer *lexer, smc_integral *integral)
{
    SMC_CHECK(smc_parse_arithmetic(syntax, lexer, &integral->formula));
    const smc_token *const next = &lexer->token;
    if (integral->kind == SMC_RESIDUAL && smc_lexer_is_at(lexer, "="))
        return SMC_REFUSE(next->place, "a residual is no equation; for a = b, write a - (b)");
    static const char *const qualifiers[] = {"boundary", "interior", "on", "degree"};
    for (size_t i = 0; i < SMC_LENGTH(qualifiers); i++)
        if (smc_lexer_is_at(lexer, qualifiers[i]))
            return SMC_REFUSE(next->place, "'%s' comes before what is integrated", qualifiers[i]);
    return smc_check_expression_end(lexer);
}

sumac_status smc_parse_integral(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    smc_integral integral = {.kind = smc_excerpt_is(word->span, "residual") ? SMC_RESIDUAL
                                     : smc_excerpt_is(word->span, "energy") ? SMC_ENERGY
                                                                            : SMC_FUNCTIONAL,
                             .place = word->place};
    if (syntax->integral_count == SMC_MAX_INTEGRALS)
        return SMC_REFUSE(word->place, "a form has at most %d integrals", SMC_MAX_INTEGRALS);
    if (integral.kind == SMC_FUNCTIONAL) {
        if (lexer->token.kind != SMC_TOKEN_NAME)
            return SMC_EXPECTED(lexer, "the name of the functional");
        memcpy(integral.name, lexer->token.span.text, (size_t)lexer->token.span.length);
        SMC_CHECK(smc_lexer_advance(lexer));
    }
    SMC_CHECK(parse_qualifiers(syntax, lexer, &integral));
    if (integral.kind == SMC_FUNCTIONAL)
        SMC_CHECK(smc_lexer_pass(lexer, "=", "'=' and what to integrate"));
    SMC_CHECK(parse_integrand(syntax, lexer, &integral));
    SMC_CHECK(SMC_RESERVE(syntax->script.error, syntax->integrals, syntax->integral_capacity,
                          syntax->integral_count + 1));
    syntax->integrals[syntax->integral_count++] = integral;
    return SUMAC_OK;
}

sumac_status smc_parse_update(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    (void)word;
    smc_update_statement update;
    SMC_CHECK(smc_parse_name(syntax, lexer, "the name of a history", &update.history));
    SMC_CHECK(smc_lexer_pass(lexer, "=", "'=' and the new value"));
    SMC_CHECK(smc_parse_expression(syntax, lexer, &update.formula));
    SMC_CHECK(SMC_RESERVE(syntax->script.error, syntax->updates, syntax->update_capacity,
                          syntax->update_count + 1));
    syntax->updates[syntax->update_count++] = update;
    return SUMAC_OK;
}
