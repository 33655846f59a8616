#include "io/gmsh_scanner.h"

#include "base/memory.h"
#include "io/gmsh_characters.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_QUOTED = 40 };

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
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
    /* With nothing left to read, the functions below need not look at the status. */
    scanner->next = scanner->end;
    if (!scanner->error)
        return;
    if (scanner->in_binary && scanner->has_crlf && status == SUMAC_ERROR_INPUT)
        smc_error_set(scanner->error,
                      "%s; the file has CRLF line ends, so it may have been converted as text, "
                      "which damages binary data",
                      smc_error_message(scanner->error));
    if (scanner->in_binary)
        smc_error_prefix(scanner->error, "%s: byte %td: ", scanner->path, place - scanner->begin);
    else
        smc_error_prefix(scanner->error, "%s:%zu: ", scanner->path, line_of(scanner, place));
}

void smc_gmsh_fail(smc_gmsh_scanner *scanner, const char *place, sumac_status status,
                   const char *format, ...)
{
    if (!smc_gmsh_ok(scanner))
        return;
    va_list arguments;
    va_start(arguments, format);
    if (scanner->error)
        smc_error_set_list(scanner->error, format, arguments);
    va_end(arguments);
    smc_gmsh_check(scanner, place, status);
}

void smc_gmsh_add_printable(smc_text *text, smc_gmsh_span word)
{
    for (size_t i = 0; i < SMC_MIN(word.length, MAX_QUOTED); i++) {
        const unsigned char byte = (unsigned char)word.start[i];
        smc_text_add(text, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    if (word.length > MAX_QUOTED)
        smc_text_add(text, "...");
}

void smc_gmsh_fail_expecting(smc_gmsh_scanner *scanner, const char *what, const char *hint)
{
    if (!smc_gmsh_ok(scanner))
        return;
    if (scanner->in_binary || scanner->latest == scanner->end || !scanner->error) {
        smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT,
                      "the file is cut short: expected %s", what);
        return;
    }
    smc_text found = {0};
    smc_gmsh_add_printable(&found, smc_gmsh_word_at(scanner, scanner->latest));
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
        smc_gmsh_fail_expecting(scanner, what, "");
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
static inline int64_t parse_integer(smc_gmsh_scanner *scanner, const char *what)
{
    smc_gmsh_skip_blanks(scanner);
    const char *at = scanner->latest = scanner->next;
    const bool is_negative = *at == '-';
    if (is_negative || *at == '+')
        at++;
    const char *const digits = at;
    uint64_t value = 0;
    for (; is_digit(*at) && value <= INT64_MAX / 10; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    if (at == digits || value > INT64_MAX || !smc_gmsh_ends_word(scanner, at)) {
        smc_gmsh_fail_expecting(scanner, what,
                                is_digit(*at) || value > INT64_MAX ? ", which is too large" : "");
        return 0;
    }
    scanner->next = at;
    return is_negative ? -(int64_t)value : (int64_t)value;
}

static inline int64_t read_int(smc_gmsh_scanner *scanner, const char *what)
{
    if (!scanner->in_binary)
        return parse_integer(scanner, what);
    int32_t value = 0;
    take_bytes(scanner, &value, sizeof value, what);
    return value;
}

static inline int64_t refuse_negative(smc_gmsh_scanner *scanner, int64_t value, const char *what)
{
    if (value >= 0)
        return value;
    smc_gmsh_fail(scanner, scanner->latest, SUMAC_ERROR_INPUT, "expected %s, found %" PRId64, what,
                  value);
    return 0;
}

static inline int64_t read_size(smc_gmsh_scanner *scanner, const char *what)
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

int64_t smc_gmsh_int(smc_gmsh_scanner *scanner, const char *what)
{
    return read_int(scanner, what);
}

int64_t smc_gmsh_size(smc_gmsh_scanner *scanner, const char *what)
{
    return read_size(scanner, what);
}

void smc_gmsh_integers(smc_gmsh_scanner *scanner, bool are_sizes, size_t count, int64_t *values,
                       const char *what)
{
    for (size_t k = 0; are_sizes && k < count; k++)
        values[k] = read_size(scanner, what);
    for (size_t k = 0; !are_sizes && k < count; k++)
        values[k] = read_int(scanner, what);
}

double smc_gmsh_real(smc_gmsh_scanner *scanner, const char *what)
{
    double value = 0;
    if (scanner->in_binary) {
        take_bytes(scanner, &value, sizeof value, what);
        return value;
    }
    smc_gmsh_skip_blanks(scanner);
    scanner->latest = scanner->next;
    char *after;
    value = strtod(scanner->next, &after);
    if (after == scanner->next || !smc_gmsh_ends_word(scanner, after)) {
        const bool has_comma = *after == ',' && is_digit(after[1]);
        smc_gmsh_fail_expecting(scanner, what,
                                has_comma ? "; write a decimal point, not a comma" : "");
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
