#include "form/lexer.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* No other word may ever be reserved, or a stored form could break: a new statement is known by the
 * lack of "=" after its first word. */
static const char *const keywords[] = {"and", "or", "not", "boundary", "degree", "interior", "on"};

/* Longer ones first. */
static const char *const punctuation[] = {"**", "<=", ">=", "==", "!=", "+", "-", "*", "/", "^",
                                          "<",  ">",  "=",  "(",  ")",  "[", "]", ",", ":", "."};

/* What arrives by pasting from a document, or by habit from another language. */
static const struct {
    const char *bytes, *description;
} strangers[] = {
    {"\xe2\x88\x92", "a typographic minus (U+2212); write '-'"},
    {"\xe2\x80\x90", "a typographic hyphen (U+2010); write '-'"},
    {"\xe2\x80\x91", "a no-break hyphen (U+2011); write '-'"},
    {"\xe2\x80\x93", "an en dash (U+2013); write '-'"},
    {"\xe2\x80\x94", "an em dash (U+2014); write '-'"},
    {"\xc2\xa0", "a no-break space (U+00A0); write a plain space"},
    {"\xa0", "a no-break space (byte 0xA0); write a plain space"},
    {"\xe2\x80\xaf", "a narrow no-break space (U+202F); write a plain space"},
    {"\xe2\x80\x89", "a thin space (U+2009); write a plain space"},
    {"\xe2\x80\x8b", "a zero-width space (U+200B); delete it"},
    {"\xef\xbb\xbf", "a byte order mark (U+FEFF) inside the text; delete it"},
    {"\xc3\x97", "a multiplication sign (U+00D7); write '*'"},
    {"\xc2\xb7", "a middle dot (U+00B7); write '*' or dot(a, b)"},
    {"\xe2\x80\x9c", "a typographic quote (U+201C); write '\"'"},
    {"\xe2\x80\x9d", "a typographic quote (U+201D); write '\"'"},
    {"\xe2\x80\x9e", "a typographic quote (U+201E); write '\"'"},
    {"'+'", "'+' in quotes; the sides of a facet are written plus(a) and minus(a)"},
    {"'-'", "'-' in quotes; the sides of a facet are written plus(a) and minus(a)"},
    {"'", "a single quote; write '\"' around a text, and transpose(A) for a transpose"},
    {"\xff\xfe", "the mark of UTF-16; save the file as UTF-8"},
    {"\xfe\xff", "the mark of UTF-16; save the file as UTF-8"},
    {"&", "'&'; write 'and'"},
    {"|", "'|'; write 'or', abs(a) or norm(a)"},
    {"!", "'!'; write 'not'"},
    {"\\", "'\\'; a statement continues by itself inside brackets or after an operator"},
};

bool smc_excerpt_is(smc_excerpt span, const char *text)
{
    return strncmp(span.text, text, (size_t)span.length) == 0 && text[span.length] == '\0';
}

bool smc_same_excerpt(smc_excerpt a, smc_excerpt b)
{
    return a.length == b.length && memcmp(a.text, b.text, (size_t)a.length) == 0;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static const char *skip_digits(const char *text)
{
    while (is_digit(*text))
        text++;
    return text;
}

static bool is_exhausted(const smc_lexer *lexer)
{
    return lexer->next == lexer->script->text + lexer->script->size;
}

static void pass_line_end(smc_lexer *lexer)
{
    lexer->next += smc_starts_with(lexer->next, "\r\n") ? 2 : 1;
    if (lexer->script->file) {
        lexer->line++;
        lexer->line_start = lexer->next;
    }
}

/* Whether the statement cannot end after the current token. */
static bool must_continue(const smc_lexer *lexer)
{
    if (!lexer->script->file || lexer->open_brackets > 0)
        return true;
    if (lexer->token.kind == SMC_TOKEN_PUNCTUATION)
        return !smc_lexer_is_at(lexer, ")") && !smc_lexer_is_at(lexer, "]");
    return smc_lexer_is_at(lexer, "and") || smc_lexer_is_at(lexer, "or") ||
           smc_lexer_is_at(lexer, "not");
}

static void skip_blanks(smc_lexer *lexer)
{
    bool is_in_comment = false;
    while (!is_exhausted(lexer)) {
        const char c = *lexer->next;
        if (is_line_end(c)) {
            if (!must_continue(lexer))
                return;
            pass_line_end(lexer);
            is_in_comment = false;
        } else if (is_in_comment || c == '#' || c == ' ' || c == '\t' || c == '\f') {
            is_in_comment |= c == '#';
            lexer->next++;
        } else {
            return;
        }
    }
}

static void take(smc_lexer *lexer, smc_token_kind kind, const char *end)
{
    lexer->token.kind = kind;
    lexer->token.span.length = (int)(end - lexer->next);
    lexer->next = end;
}

static sumac_status read_number(smc_lexer *lexer)
{
    smc_token *const token = &lexer->token;
    const char *end = skip_digits(lexer->next);
    if (*end == '.')
        end = skip_digits(end + 1);
    if (*end == 'e' || *end == 'E') {
        const char *const exponent = end + (end[1] == '+' || end[1] == '-' ? 2 : 1);
        if (is_digit(*exponent))
            end = skip_digits(exponent);
    }
    if (is_letter(*end) || *end == '.')
        return SMC_REFUSE(token->place,
                          "this number runs into '%c'; write numbers as 2.5e-3 and products as 2*x",
                          *end);
    smc_locale_scope scope;
    if (!smc_locale_enter(&scope))
        return SMC_FAIL(lexer->script->error, SUMAC_ERROR_MEMORY, "out of memory");
    token->number = strtod(lexer->next, NULL);
    smc_locale_leave(&scope);
    if (isinf(token->number))
        return SMC_REFUSE(token->place, "this number is too large");
    take(lexer, SMC_TOKEN_NUMBER, end);
    return SUMAC_OK;
}

static sumac_status read_word(smc_lexer *lexer)
{
    const char *end = lexer->next;
    while (is_letter(*end) || is_digit(*end))
        end++;
    take(lexer, SMC_TOKEN_NAME, end);
    if (lexer->token.span.length > SMC_MAX_NAME_LENGTH)
        return SMC_REFUSE(lexer->token.place, "this name is longer than %d characters",
                          SMC_MAX_NAME_LENGTH);
    for (size_t i = 0; i < SMC_LENGTH(keywords); i++)
        if (smc_lexer_is_at(lexer, keywords[i]))
            lexer->token.kind = SMC_TOKEN_KEYWORD;
    return SUMAC_OK;
}

/* There are no escapes. Bytes beyond ASCII pass, since files and groups have such names. */
static sumac_status read_string(smc_lexer *lexer)
{
    const char *end = lexer->next + 1;
    while (*end != '"' && (unsigned char)*end >= ' ')
        end++;
    if (*end != '"')
        return SMC_REFUSE(lexer->token.place, "this '\"' is not closed on its line");
    if (end == lexer->next + 1)
        return SMC_REFUSE(lexer->token.place, "there is nothing between these quotes");
    take(lexer, SMC_TOKEN_STRING, end + 1);
    return SUMAC_OK;
}

static sumac_status refuse_character(const smc_lexer *lexer)
{
    const smc_place place = lexer->token.place;
    for (size_t i = 0; i < SMC_LENGTH(strangers); i++)
        if (smc_starts_with(lexer->next, strangers[i].bytes))
            return SMC_REFUSE(place, "found %s", strangers[i].description);
    const unsigned char byte = (unsigned char)*lexer->next;
    if (byte > ' ' && byte <= '~')
        return SMC_REFUSE(place, "'%c' has no meaning here", byte);
    return SMC_REFUSE(place, "found the byte 0x%02X; outside comments, use printable ASCII only",
                      byte);
}

static sumac_status read_punctuation(smc_lexer *lexer)
{
    const char c = *lexer->next;
    if (c == '(' || c == '[')
        lexer->open_brackets++;
    if ((c == ')' || c == ']') && lexer->open_brackets > 0)
        lexer->open_brackets--;
    for (size_t i = 0; i < SMC_LENGTH(punctuation); i++) {
        if (smc_starts_with(lexer->next, punctuation[i])) {
            take(lexer, SMC_TOKEN_PUNCTUATION, lexer->next + strlen(punctuation[i]));
            return SUMAC_OK;
        }
    }
    return refuse_character(lexer);
}

sumac_status smc_lexer_advance(smc_lexer *lexer)
{
    lexer->previous_end = lexer->next;
    skip_blanks(lexer);
    const char *const next = lexer->next;
    lexer->token = (smc_token){
        .kind = SMC_TOKEN_END,
        .span = {next, 0},
        .place = {lexer->script, lexer->line, (uint32_t)(next - lexer->line_start) + 1},
    };
    if (is_exhausted(lexer))
        return SUMAC_OK;
    if (is_line_end(*next)) {
        lexer->token.kind = SMC_TOKEN_LINE_END;
        pass_line_end(lexer);
        return SUMAC_OK;
    }
    if (is_digit(*next) || (*next == '.' && is_digit(next[1])))
        return read_number(lexer);
    if (*next == '"')
        return read_string(lexer);
    return is_letter(*next) ? read_word(lexer) : read_punctuation(lexer);
}

sumac_status smc_lexer_start(smc_lexer *lexer, const smc_script *script)
{
    const char *const start = smc_skip_byte_order_mark(script->text);
    *lexer = (smc_lexer){
        .script = script, .token.span = {start, 0}, .next = start, .line_start = start, .line = 1};
    const smc_place top = {script, 1, 1};
    if (script->size > SMC_MAX_SCRIPT_BYTES)
        return SMC_REFUSE(top, "the text is longer than the limit of %d bytes",
                          SMC_MAX_SCRIPT_BYTES);
    return smc_lexer_advance(lexer);
}

void smc_lexer_report_expected(const smc_lexer *lexer, const char *what)
{
    const smc_token *const token = &lexer->token;
    if (token->kind == SMC_TOKEN_END || token->kind == SMC_TOKEN_LINE_END)
        smc_error_set(lexer->script->error, "expected %s, but the %s ends", what,
                      token->kind == SMC_TOKEN_END ? "text" : "line");
    else
        smc_error_set(lexer->script->error, "expected %s, but found %s'%.*s'", what,
                      token->kind == SMC_TOKEN_KEYWORD ? "the keyword " : "",
                      SMC_MIN(token->span.length, SMC_MAX_NAME_LENGTH), token->span.text);
    smc_locate(token->place);
}

sumac_status smc_lexer_pass(smc_lexer *lexer, const char *text, const char *what)
{
    if (!smc_lexer_is_at(lexer, text))
        return SMC_EXPECTED(lexer, what);
    return smc_lexer_advance(lexer);
}
