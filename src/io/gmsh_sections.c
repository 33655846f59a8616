/* The scanner's lines and sections. Its values are in gmsh_scanner.c. */
#include "io/gmsh_characters.h"

#include <string.h>

static const char end_prefix[] = "$End";

static void skip_blanks_in_line(smc_gmsh_scanner *scanner)
{
    while (smc_gmsh_is_blank(*scanner->next) && !smc_gmsh_is_line_end(*scanner->next))
        scanner->next++;
}

bool smc_gmsh_span_is(smc_gmsh_span span, const char *text)
{
    return span.length == strlen(text) && memcmp(span.start, text, span.length) == 0;
}

/* ---- Lines ---- */

const char *smc_gmsh_place(smc_gmsh_scanner *scanner)
{
    if (!scanner->in_binary)
        smc_gmsh_skip_blanks(scanner);
    return scanner->next;
}

bool smc_gmsh_accept(smc_gmsh_scanner *scanner, const char *bytes, size_t length)
{
    const char *const at = smc_gmsh_place(scanner);
    if ((size_t)(scanner->end - at) < length || memcmp(at, bytes, length) != 0 ||
        (!scanner->in_binary && !smc_gmsh_ends_word(scanner, at + length)))
        return false;
    scanner->next += length;
    return true;
}

bool smc_gmsh_at_record_end(smc_gmsh_scanner *scanner)
{
    if (scanner->in_binary)
        return true;
    skip_blanks_in_line(scanner);
    return smc_gmsh_is_line_end(*scanner->next) || scanner->next == scanner->end;
}

smc_gmsh_span smc_gmsh_rest_of_line(smc_gmsh_scanner *scanner)
{
    skip_blanks_in_line(scanner);
    smc_gmsh_span line = {scanner->next, 0};
    for (; scanner->next < scanner->end && !smc_gmsh_is_line_end(*scanner->next); scanner->next++) {
        if (!smc_gmsh_is_blank(*scanner->next))
            line.length = (size_t)(scanner->next - line.start) + 1;
    }
    return line;
}

void smc_gmsh_begin_data(smc_gmsh_scanner *scanner)
{
    if (!scanner->is_binary)
        return;
    /* Past the line feed, a byte that looks like a blank is data. */
    while (smc_gmsh_is_blank(*scanner->next) && *scanner->next != '\n')
        scanner->next++;
    scanner->latest = scanner->next;
    scanner->has_crlf = scanner->next[-1] == '\r';
    if (*scanner->next == '\n')
        scanner->next++;
    else
        smc_gmsh_fail_expecting(scanner, "the end of the line before binary data", "");
    scanner->in_binary = true;
}

/* ---- Sections ---- */

/* Moves past the next word that starts its line with a dollar sign. */
static bool next_marker(smc_gmsh_scanner *scanner, smc_gmsh_span *marker)
{
    for (;;) {
        const char *const dollar =
            memchr(scanner->next, '$', (size_t)(scanner->end - scanner->next));
        if (!dollar)
            return false;
        *marker = smc_gmsh_word_at(scanner, dollar);
        scanner->next = dollar + marker->length;
        const char *before = dollar;
        while (before > scanner->begin && (before[-1] == ' ' || before[-1] == '\t'))
            before--;
        if (before == scanner->begin || smc_gmsh_is_line_end(before[-1]))
            return true;
    }
}

static bool is_end_marker(smc_gmsh_span word)
{
    return smc_starts_with(word.start, end_prefix);
}

static bool closes(smc_gmsh_span word, smc_gmsh_span name)
{
    return word.length == strlen(end_prefix) + name.length && is_end_marker(word) &&
           memcmp(word.start + strlen(end_prefix), name.start, name.length) == 0;
}

static void fail_on_marker(smc_gmsh_scanner *scanner, smc_gmsh_span name, const char *cause)
{
    smc_text printable = {0};
    smc_gmsh_add_printable(&printable, name);
    smc_gmsh_fail(scanner, name.start, SUMAC_ERROR_INPUT, "$%s %s", smc_text_string(&printable),
                  cause);
    smc_text_release(&printable);
}

bool smc_gmsh_next_section(smc_gmsh_scanner *scanner, smc_gmsh_span *name)
{
    smc_gmsh_span marker;
    if (!next_marker(scanner, &marker))
        return false;
    *name = (smc_gmsh_span){marker.start + 1, marker.length - 1};
    /* Text between sections is ignored, so this is the only trace of a damaged heading. */
    if (is_end_marker(marker))
        fail_on_marker(scanner, *name, "ends a section that never began");
    return smc_gmsh_ok(scanner);
}

void smc_gmsh_skip_section(smc_gmsh_scanner *scanner, smc_gmsh_span name)
{
    smc_gmsh_span marker;
    while (next_marker(scanner, &marker)) {
        if (closes(marker, name))
            return;
    }
    fail_on_marker(scanner, name, "has no end: the file is cut short or corrupt");
}

void smc_gmsh_end_section(smc_gmsh_scanner *scanner, smc_gmsh_span name)
{
    smc_gmsh_skip_blanks(scanner);
    const smc_gmsh_span word = smc_gmsh_word_at(scanner, scanner->next);
    const int length = (int)name.length;
    if (closes(word, name))
        scanner->next += word.length;
    else if (word.start == scanner->end ||
             (*word.start == '$' && word.start + word.length == scanner->end))
        smc_gmsh_fail(scanner, word.start, SUMAC_ERROR_INPUT,
                      "the file is cut short: expected $End%.*s", length, name.start);
    else
        smc_gmsh_fail(
            scanner, word.start, SUMAC_ERROR_INPUT, "expected $End%.*s%s", length, name.start,
            *word.start == '$' ? "" : "; the section holds more than its counts announce");
    scanner->in_binary = false;
}
