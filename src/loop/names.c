#include "loop/names.h"

#include <limits.h>
#include <string.h>

#define DIGITS "0123456789"
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

static const char keywords[] =
    "asm auto bool break case const constant continue default defined do else enum event_t extern "
    "false for generic global goto if image1d_array_t image1d_buffer_t image1d_t image2d_array_t "
    "image2d_t image3d_t inline intptr_t kernel local pipe private ptrdiff_t read_only read_write "
    "real register restrict return sampler_t signed size_t sizeof static struct switch true "
    "typedef typeof uintptr_t union unsigned vec_step void volatile while write_only ";
static const char vector_types[] = "char uchar short ushort int uint long ulong half float double ";

static smc_word word_at(const char *start)
{
    return (smc_word){start, (int)strcspn(start, " ")};
}

smc_word smc_word_of(const char *text)
{
    return (smc_word){text, (int)strlen(text)};
}

smc_word smc_names_first(const smc_text *names)
{
    return word_at(smc_text_string(names));
}

smc_word smc_names_next(smc_word name)
{
    return word_at(name.start + name.length + 1);
}

static bool is_listed(const char *list, smc_word name)
{
    for (smc_word word = word_at(list); word.length; word = smc_names_next(word))
        if (word.length == name.length && memcmp(word.start, name.start, (size_t)name.length) == 0)
            return true;
    return false;
}

bool smc_names_have(const smc_text *names, smc_word name)
{
    return is_listed(smc_text_string(names), name);
}

void smc_names_add(smc_text *names, smc_word name)
{
    if (!smc_names_have(names, name))
        smc_text_add(names, "%.*s ", name.length, name.start);
}

static bool is_keyword(smc_word name)
{
    const smc_word stem = {name.start, (int)strspn(name.start, "abcdefghilnorstu")};
    const smc_word width = {name.start + stem.length, name.length - stem.length};
    return is_listed(keywords, name) ||
           (is_listed(vector_types, stem) && (!width.length || is_listed("2 3 4 8 16 ", width)));
}

static bool is_reserved(smc_word name)
{
    return *name.start == '_' || smc_starts_with(name.start, "sumac_") ||
           smc_starts_with(name.start, "smc_");
}

bool smc_name_is_component(smc_word name)
{
    const size_t length = (size_t)name.length;
    return strspn(name.start, "xyzw") == length || is_listed("lo hi even odd ", name) ||
           (strchr("sS", *name.start) && 1 + strspn(name.start + 1, DIGITS "abcdef") == length);
}

sumac_status smc_name_check(const char *name, const char *function, smc_error *error)
{
    if (!name)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: name is NULL", function);
    const size_t length = strspn(name, WORD_CHARACTERS);
    if (length == 0 || name[length] || length > SMC_LONGEST_NAME || strchr(DIGITS, *name))
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: '%s' is not an identifier of at most %d characters", function, name,
                        SMC_LONGEST_NAME);
    if (is_keyword(smc_word_of(name)))
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: '%s' is a keyword or a type", function,
                        name);
    if (is_reserved(smc_word_of(name)))
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: '%s' is reserved, as are all names that start with _, smc_ or sumac_",
                        function, name);
    return SUMAC_OK;
}

smc_name smc_name_of(const char *name)
{
    smc_name copy = {{0}};
    memcpy(copy.text, name, strnlen(name, SMC_LONGEST_NAME));
    return copy;
}

typedef struct scanner {
    const char *at;
    const char *open_comment; /* one that never ends */
    bool has_conditions;      /* #if, under which braces need not balance */
} scanner;

/* Passes blanks and comments, but not the end of a line. */
static void skip_blanks(scanner *s)
{
    for (;;) {
        s->at += strspn(s->at, " \t\f\v");
        if (smc_starts_with(s->at, "\\\n")) {
            s->at += 2;
        } else if (smc_starts_with(s->at, "//")) {
            while (*s->at && (*s->at != '\n' || s->at[-1] == '\\'))
                s->at++;
        } else if (smc_starts_with(s->at, "/*")) {
            const char *const end = strstr(s->at + 2, "*/");
            if (!end)
                s->open_comment = s->at;
            s->at = end ? end + 2 : s->at + strlen(s->at);
        } else {
            return;
        }
    }
}

/* A word, a quoted literal or a single character. */
static smc_word next_token(scanner *s)
{
    skip_blanks(s);
    const char *const start = s->at;
    s->at += strspn(start, WORD_CHARACTERS);
    if (s->at == start && *start) {
        s->at++;
        if (*start == '"' || *start == '\'') {
            while (*s->at && *s->at != *start && *s->at != '\n')
                s->at += *s->at == '\\' && s->at[1] ? 2 : 1;
            s->at += *s->at == *start;
        }
    }
    return (smc_word){start, (int)(s->at - start)};
}

smc_word smc_first_token(const char *text)
{
    return next_token(&(scanner){.at = text});
}

static bool is_identifier(smc_word token)
{
    return token.length && strchr(WORD_CHARACTERS, *token.start) && !strchr(DIGITS, *token.start);
}

/* The next token outside the preprocessor's lines. */
static smc_word next_in_program(scanner *s, smc_text *macros)
{
    for (;;) {
        smc_word token = next_token(s);
        if (*token.start == '#') {
            token = next_token(s);
            s->has_conditions |= smc_starts_with(token.start, "if");
            if (is_listed("define undef ", token)) {
                token = next_token(s);
                if (is_identifier(token))
                    smc_names_add(macros, token);
            }
            while (token.length && *token.start != '\n')
                token = next_token(s);
        }
        if (*token.start != '\n')
            return token;
    }
}

typedef struct place {
    int braces, brackets;
    bool is_in_value; /* after an = */
    bool is_in_enum;
    const char *outermost_brace;
} place;

/* Whether an identifier just before `token` is being declared for the whole program. */
static bool ends_declarator(const place *p, smc_word token)
{
    return p->braces == (p->is_in_enum && p->outermost_brace) && p->brackets == 0 &&
           !p->is_in_value &&
           (strchr("(;=[,{}", *token.start) || is_listed("__attribute__ ", token));
}

static void advance(place *p, smc_word token)
{
    const char c = *token.start;
    p->brackets += (c == '(' || c == '[') - (c == ')' || c == ']');
    p->braces += (c == '{') - (c == '}');
    if (c == '{' && p->braces == 1)
        p->outermost_brace = token.start;
    if (p->brackets == 0 && p->braces <= p->is_in_enum && strchr("=,;}", c))
        p->is_in_value = c == '=';
    if (p->braces == 0) {
        p->outermost_brace = NULL;
        p->is_in_enum = is_listed("enum ", token) || (p->is_in_enum && is_identifier(token));
    }
}

static sumac_status fail_at(const char *text, const char *at, const char *label, const char *cause,
                            smc_error *error)
{
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return SMC_FAIL(error, SUMAC_ERROR_INPUT, "%s:%zu: %s", label, line, cause);
}

sumac_status smc_names_find(const char *text, const char *label, smc_text *macros,
                            smc_text *declared, smc_error *error)
{
    if (strlen(text) > INT_MAX)
        return SMC_FAIL(error, SUMAC_ERROR_INPUT, "%s: the text is longer than 2 GiB", label);
    scanner s = {.at = text};
    place p = {0};
    smc_word last = {text, 0};
    for (smc_word token; (token = next_in_program(&s, macros)).length; last = token) {
        if (declared && is_identifier(last) && ends_declarator(&p, token) && !is_keyword(last) &&
            !is_reserved(last))
            smc_names_add(declared, last);
        advance(&p, token);
        if (p.braces < 0 && !s.has_conditions)
            return fail_at(text, token.start, label, "this } closes nothing", error);
    }
    if (s.open_comment)
        return fail_at(text, s.open_comment, label, "this comment never ends", error);
    if (p.braces > 0 && !s.has_conditions)
        return fail_at(text, p.outermost_brace, label, "this { is never closed", error);
    SMC_CHECK(smc_text_status(macros, error));
    return declared ? smc_text_status(declared, error) : SUMAC_OK;
}
