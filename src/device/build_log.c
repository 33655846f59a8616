#include "device/build_log.h"

#include <stdlib.h>
#include <string.h>

static const char unnamed_file[] = "<kernel>";

typedef struct place {
    const char *name; /* as in the directive, from just after its first quotation mark */
    unsigned long line;
} place;

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Gives the place of the line that follows `line`. */
static place advance(place at, const char *line)
{
    at.line++;
    line = skip_blanks(line);
    if (*line != '#' || !smc_starts_with(skip_blanks(line + 1), "line"))
        return at;
    const char *const number = skip_blanks(skip_blanks(line + 1) + strlen("line"));
    if (!is_digit(*number))
        return at;
    char *end = NULL;
    at.line = strtoul(number, &end, 10);
    if (*skip_blanks(end) == '"')
        at.name = skip_blanks(end) + 1;
    return at;
}

/* A lone carriage return ends a line too. */
static const char *next_line(const char *text)
{
    text += strcspn(text, "\r\n");
    text += *text == '\r';
    return text + (*text == '\n');
}

static void add_place(smc_text *text, const char *source, unsigned long line)
{
    place at = {unnamed_file, 1};
    for (unsigned long passed = 1; passed < line && *source; passed++) {
        at = advance(at, source);
        source = next_line(source);
    }
    for (const char *name = at.name; !strchr("\"\r\n", *name); name++) {
        name += *name == '\\' && (name[1] == '\\' || name[1] == '"');
        smc_text_add(text, "%c", *name);
    }
    smc_text_add(text, ":%lu", at.line);
}

void smc_build_log_add(smc_text *text, const char *log, const char *source)
{
    const size_t length = strlen(unnamed_file);
    while (*log) {
        if (smc_starts_with(log, unnamed_file) && log[length] == ':' && is_digit(log[length + 1])) {
            char *end = NULL;
            add_place(text, source, strtoul(log + length + 1, &end, 10));
            log = end;
        }
        const char *const next = next_line(log);
        smc_text_add(text, "%.*s", (int)(next - log), log);
        log = next;
    }
}
