/* Cuts a script into tokens, dropping comments and the line ends inside a statement. */
#ifndef SUMAC_FORM_LEXER_H
#define SUMAC_FORM_LEXER_H

#include "form/script.h"

#include <stdbool.h>

typedef enum smc_token_kind {
    SMC_TOKEN_LINE_END,
    SMC_TOKEN_END,
    SMC_TOKEN_NUMBER,
    SMC_TOKEN_NAME,
    SMC_TOKEN_STRING, /* with its quotes */
    SMC_TOKEN_KEYWORD,
    SMC_TOKEN_PUNCTUATION,
} smc_token_kind;

typedef struct smc_token {
    smc_token_kind kind;
    smc_excerpt span;
    smc_place place;
    double number;
} smc_token;

typedef struct smc_lexer {
    const smc_script *script;
    smc_token token;
    const char *previous_end; /* of the token before */
    const char *next, *line_start;
    uint32_t line, open_brackets;
} smc_lexer;

/* Reads the first token. */
sumac_status smc_lexer_start(smc_lexer *lexer, const smc_script *script);
sumac_status smc_lexer_advance(smc_lexer *lexer);

bool smc_excerpt_is(smc_excerpt span, const char *text);
bool smc_same_excerpt(smc_excerpt a, smc_excerpt b);

static inline smc_excerpt smc_unquoted(smc_excerpt string)
{
    return (smc_excerpt){string.text + 1, string.length - 2};
}

static inline bool smc_lexer_is_at(const smc_lexer *lexer, const char *text)
{
    return smc_excerpt_is(lexer->token.span, text);
}

/* Records "expected WHAT, but found" the current token. */
void smc_lexer_report_expected(const smc_lexer *lexer, const char *what);

#define SMC_EXPECTED(lexer, what) (smc_lexer_report_expected((lexer), (what)), SUMAC_ERROR_INPUT)

/* Advances past `text`, or else fails, having expected `what`. */
sumac_status smc_lexer_pass(smc_lexer *lexer, const char *text, const char *what);

#endif
