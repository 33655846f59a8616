#include "io/gmsh_scanner.h"

#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_QUOTED = 40 };

static const char end_prefix[] = "$End";

static bool is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

static bool is_blank(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool ends_word(const smc_gmsh_scanner *scanner, const char *at)
{
    return is_blank(*at) || at == scanner->end;
}

static smc_gmsh_span word_at(const smc_gmsh_scanner *scanner, const char *start)
{
    const char *at = start;
    while (!ends_word(scanner, at))
        at++;
    return (smc_gmsh_span){start, (size_t)(at - start)};
}

static void skip_blanks(smc_gmsh_scanner *scanner)
{
    const char *at = scanner->next;
    while (is_blank(*at))
        at++;
    scanner->next = at;
}

static void skip_blanks_in_line(smc_gmsh_scanner *scanner)
{
    while (is_blank(*scanner->next) && !is_line_end(*scanner->next))
        scanner->next++;
}

bool smc_gmsh_span_is(smc_gmsh_span span, const char *text)
{
    return span.length == strlen(text) && memcmp(span.start, text, span.length) == 0;
}

/* ---- Failures ---- */

/* The end of the file counts as its last line. */
static size_t line_of(const smc_gmsh_scanner *scanner, const char *place)
{
    size_t line = 1;
    for (const char *at = scanner->begin; at < place && at + 1 < scanner->end; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n' && !scanner->is_binary);
    return line;
}

void smc_gmsh_check(smc_gmsh_scanner *scanner, const char *place, sumac_status status)
{
    if (status == SUMAC_OK || !smc_gmsh_ok(scanner))
        return;
    scanner->status = status;
    if (scanner->in_binary && scanner->has_crlf && status == SUMAC_ERROR_INPUT)
        smc_error_set(scanner->error,
                      "%s; the file has CRLF line ends, so it may have been converted as text, "
                      "which damages binary data",
                      smc_error_message(scanner->error));
    if (scanner->in_binary)
        smc_error_prefix(scanner->error, "%s: byte %td: ", scanner->path, place - scanner->begin);
    else
        smc_error_prefix(scanner->error, "%s:%zu: ", scanner->path, line_of(scanner, place));
    /* With nothing left to read, the functions below need not look at the status. */
    scanner->next = scanner->end;
}

void smc_gmsh_fail(smc_gmsh_scanner *scanner, const char *place, sumac_status status,
                   const char *format, ...)
{
    if (!smc_gmsh_ok(scanner))
        return;
    va_list arguments;
    va_start(arguments, format);
    smc_error_set_list(scanner->error, format, arguments);
    va_end(arguments);
    smc_gmsh_check(scanner, place, status);
}

/* Bytes of a corrupt file must not reach a terminal as they are. */
static void add_printable(smc_text *text, smc_gmsh_span word)
{
    for (size_t i = 0; i < SMC_MIN(word.length, MAX_QUOTED); i++) {
        const unsigned char byte = (unsigned char)word.start[i];
        smc_text_add(text, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    if (word.length > MAX_QUOTED)
        smc_text_add(text, "...");
}

/* Fails on the value at `latest`. */
static void fail_expecting(smc_gmsh_scanner *scanner, const char *what, const char *hint)
{
    if (!smc_gmsh_ok(scanner))
        return;
    if (scanner->in_binary || scanner->latest == scanner->end) {
        smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT,
                      "the file is cut short: expected %s", what);
        return;
    }
    smc_text found = {0};
    add_printable(&found, word_at(scanner, scanner->latest));
    if (*scanner->latest == '$')
        hint = "; the section holds less than its counts announce";
    smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT, "expected %s, found '%s'%s", what,
                  smc_text_string(&found), hint);
    smc_text_release(&found);
}

/* ---- Values ---- */

/* Leaves `value` as it is on failure. */
static inline void take_bytes(smc_gmsh_scanner *scanner, void *value, size_t size, const char *what)
{
    scanner->latest = scanner->next;
    if ((size_t)(scanner->end - scanner->next) < size) {
        fail_expecting(scanner, what, "");
        return;
    }
    if (scanner->is_swapped) {
        for (size_t i = 0; i < size; i++)
            ((char *)value)[i] = scanner->next[size - 1 - i];
    } else {
        memcpy(value, scanner->next, size);
    }
    scanner->next += size;
}

/* Integers are most of a mesh, and strtoll() would double the time that reading takes. */
static int64_t parse_integer(smc_gmsh_scanner *scanner, const char *what)
{
    skip_blanks(scanner);
    const char *at = scanner->latest = scanner->next;
    const bool is_negative = *at == '-';
    if (is_negative || *at == '+')
        at++;
    const char *const digits = at;
    uint64_t value = 0;
    for (; is_digit(*at) && value <= INT64_MAX / 10; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    if (at == digits || value > INT64_MAX || !ends_word(scanner, at)) {
        fail_expecting(scanner, what,
                       is_digit(*at) || value > INT64_MAX ? ", which is too large" : "");
        return 0;
    }
    scanner->next = at;
    return is_negative ? -(int64_t)value : (int64_t)value;
}

int64_t smc_gmsh_int(smc_gmsh_scanner *scanner, const char *what)
{
    if (!scanner->in_binary)
        return parse_integer(scanner, what);
    int32_t value = 0;
    take_bytes(scanner, &value, sizeof value, what);
    return value;
}

static int64_t refuse_negative(smc_gmsh_scanner *scanner, int64_t value, const char *what)
{
    if (value >= 0)
        return value;
    smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT, "expected %s, found %" PRId64, what,
                  value);
    return 0;
}

int64_t smc_gmsh_size(smc_gmsh_scanner *scanner, const char *what)
{
    if (!scanner->in_binary)
        return refuse_negative(scanner, parse_integer(scanner, what), what);
    if (scanner->size_width == sizeof(uint32_t)) {
        uint32_t narrow = 0;
        take_bytes(scanner, &narrow, sizeof narrow, what);
        return narrow;
    }
    int64_t wide = 0;
    take_bytes(scanner, &wide, sizeof wide, what);
    return refuse_negative(scanner, wide, what);
}

double smc_gmsh_real(smc_gmsh_scanner *scanner, const char *what)
{
    double value = 0;
    if (scanner->in_binary) {
        take_bytes(scanner, &value, sizeof value, what);
        return value;
    }
    skip_blanks(scanner);
    scanner->latest = scanner->next;
    char *after;
    value = strtod(scanner->next, &after);
    if (after == scanner->next || !ends_word(scanner, after)) {
        const bool has_comma = *after == ',' && is_digit(after[1]);
        fail_expecting(scanner, what, has_comma ? "; write a decimal point, not a comma" : "");
        return 0;
    }
    scanner->next = after;
    return value;
}

void smc_gmsh_skip_ints(smc_gmsh_scanner *scanner, int64_t count, const char *what)
{
    for (int64_t i = 0; i < count && smc_gmsh_ok(scanner); i++)
        (void)smc_gmsh_int(scanner, what);
}

void smc_gmsh_skip_reals(smc_gmsh_scanner *scanner, int64_t count, const char *what)
{
    for (int64_t i = 0; i < count && smc_gmsh_ok(scanner); i++)
        (void)smc_gmsh_real(scanner, what);
}

static int64_t bound_count(smc_gmsh_scanner *scanner, int64_t count, const char *what)
{
    if (count <= scanner->end - scanner->next)
        return count;
    smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT,
                  "%s is %" PRId64 ", more than the rest of the file can hold: "
                  "the count is wrong or the file is cut short",
                  what, count);
    return 0;
}

int64_t smc_gmsh_count(smc_gmsh_scanner *scanner, const char *what)
{
    return bound_count(scanner, smc_gmsh_size(scanner, what), what);
}

int64_t smc_gmsh_int_count(smc_gmsh_scanner *scanner, const char *what)
{
    return bound_count(scanner, refuse_negative(scanner, smc_gmsh_int(scanner, what), what), what);
}

/* ---- Lines ---- */

const char *smc_gmsh_place(smc_gmsh_scanner *scanner)
{
    if (!scanner->in_binary)
        skip_blanks(scanner);
    return scanner->next;
}

bool smc_gmsh_accept(smc_gmsh_scanner *scanner, const char *bytes, size_t length)
{
    const char *const at = smc_gmsh_place(scanner);
    if ((size_t)(scanner->end - at) < length || memcmp(at, bytes, length) != 0 ||
        (!scanner->in_binary && !ends_word(scanner, at + length)))
        return false;
    scanner->next += length;
    return true;
}

bool smc_gmsh_at_record_end(smc_gmsh_scanner *scanner)
{
    if (scanner->in_binary)
        return true;
    skip_blanks_in_line(scanner);
    return is_line_end(*scanner->next) || scanner->next == scanner->end;
}

smc_gmsh_span smc_gmsh_rest_of_line(smc_gmsh_scanner *scanner)
{
    skip_blanks_in_line(scanner);
    smc_gmsh_span line = {scanner->next, 0};
    for (; scanner->next < scanner->end && !is_line_end(*scanner->next); scanner->next++) {
        if (!is_blank(*scanner->next))
            line.length = (size_t)(scanner->next - line.start) + 1;
    }
    return line;
}

void smc_gmsh_begin_data(smc_gmsh_scanner *scanner)
{
    if (!scanner->is_binary)
        return;
    /* Past the line feed, a byte that looks like a blank is data. */
    while (is_blank(*scanner->next) && *scanner->next != '\n')
        scanner->next++;
    scanner->latest = scanner->next;
    scanner->has_crlf = scanner->next[-1] == '\r';
    if (*scanner->next == '\n')
        scanner->next++;
    else
        fail_expecting(scanner, "the end of the line before binary data", "");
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
        *marker = word_at(scanner, dollar);
        scanner->next = dollar + marker->length;
        const char *before = dollar;
        while (before > scanner->begin && (before[-1] == ' ' || before[-1] == '\t'))
            before--;
        if (before == scanner->begin || is_line_end(before[-1]))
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
    add_printable(&printable, name);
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
    skip_blanks(scanner);
    const smc_gmsh_span word = word_at(scanner, scanner->next);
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
