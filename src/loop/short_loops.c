#include "loop/short_loops.h"

#include "loop/names.h"

#include <string.h>

static smc_word after(smc_word token)
{
    do
        token = smc_first_token(token.start + token.length);
    while (*token.start == '\n');
    return token;
}

static bool is(smc_word token, const char *word)
{
    return (size_t)token.length == strlen(word) && smc_starts_with(token.start, word);
}

/* Unrolling the loops over a hexahedron's 8 nodes too makes its code slower, and its build long. */
static bool is_small(smc_word token)
{
    return is(token, "2") || is(token, "3") || is(token, "4");
}

void smc_short_loops_find_bounds(const char *text, smc_text *bounds)
{
    smc_word last = {text, 0};
    for (smc_word name; (name = after(last)).length; last = name) {
        const smc_word next = after(name), value = is(next, "=") ? after(next) : next;
        if (!is_small(value) || strchr("\"'", *name.start))
            continue;
        const char end = *smc_first_token(value.start + value.length).start;
        if (is(next, "=") ? strchr(";,}\n", end) : is(last, "define") ? strchr("\n", end) : NULL)
            smc_names_add(bounds, name);
    }
}

/* Whether the head of the loop at `token` has the form (...; i < bound; ...), or the same with <=.
 */
static bool is_short(smc_word token, const smc_text *bounds)
{
    while (token.length && !is(token, ";"))
        token = after(token);
    token = after(after(token));
    if (!is(token, "<"))
        return false;
    token = after(token);
    if (is(token, "="))
        token = after(token);
    return (is_small(token) || smc_names_have(bounds, token)) && is(after(token), ";");
}

void smc_short_loops_mark(const char *text, const smc_text *bounds, smc_text *source)
{
    for (smc_word token = {text, 0}; (token = after(token)).length;) {
        if (!is(token, "for") || !is_short(token, bounds))
            continue;
        smc_text_add(source, "%.*s" SMC_SHORT_FOR, (int)(token.start - text), text);
        text = token.start + token.length;
    }
    smc_text_add(source, "%s", text);
}
