/* Files of values: numbers between white space, perhaps under a Matrix Market header. */
#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "device/context.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { QUOTED_LENGTH = 40 };

static const char white_space[] = " \t\v\f\r\n";
static const char market_banner[] = "%%MatrixMarket";

typedef struct values_reader {
    const char *path;
    smc_error *error;
    const char *word; /* the current one, of `length` characters; empty at the end of the file */
    size_t length, line;
    double *values;
    size_t count, capacity;
} values_reader;

#define REFUSE(reader, ...)                                                                        \
    (smc_error_set((reader)->error, __VA_ARGS__),                                                  \
     smc_error_prefix((reader)->error, "%s:%zu: ", (reader)->path, (reader)->line),                \
     SUMAC_ERROR_INPUT)

static int quoted_length(const values_reader *reader)
{
    return (int)SMC_MIN(reader->length, QUOTED_LENGTH);
}

/* Comments run from % or # to the end of the line. */
static void next_word(values_reader *reader)
{
    const char *at = reader->word + reader->length;
    for (;;) {
        if (*at == '%' || *at == '#')
            at += strcspn(at, "\r\n");
        if (!*at || !strchr(white_space, *at))
            break;
        reader->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
        at++;
    }
    reader->word = at;
    reader->length = strcspn(at, white_space);
}

/* Runs in the C locale, as everything here does. */
static bool word_is(const values_reader *reader, const char *expected)
{
    return reader->length == strlen(expected) &&
           strncasecmp(reader->word, expected, reader->length) == 0;
}

static sumac_status parse_number(const values_reader *reader, double *value)
{
    if (memchr(reader->word, ',', reader->length))
        return REFUSE(reader,
                      "the comma in '%.*s' could be a decimal mark or a separator; write decimal "
                      "points, and separate values with white space",
                      quoted_length(reader), reader->word);
    char *end = NULL;
    *value = strtod(reader->word, &end);
    if (end != reader->word + reader->length)
        return REFUSE(reader, "'%.*s' is not a number", quoted_length(reader), reader->word);
    if (!isfinite(*value))
        return REFUSE(reader, "'%.*s' is not a finite number", quoted_length(reader), reader->word);
    return SUMAC_OK;
}

static sumac_status read_market_size(values_reader *reader, double *size)
{
    next_word(reader);
    if (reader->length == 0)
        return REFUSE(reader, "the file ends before the size of the array");
    SMC_CHECK(parse_number(reader, size));
    if (*size < 1 || *size != floor(*size))
        return REFUSE(reader, "'%.*s' is not a number of rows or columns", quoted_length(reader),
                      reader->word);
    return SUMAC_OK;
}

/* Starts on the banner, and ends on the number of columns. */
static sumac_status read_market_header(values_reader *reader, double *count)
{
    static const char *const choices[][2] = {
        {"matrix", "matrix"}, {"array", "array"}, {"real", "integer"}, {"general", "general"}};
    for (size_t w = 0; w < SMC_LENGTH(choices); w++) {
        next_word(reader);
        if (!word_is(reader, choices[w][0]) && !word_is(reader, choices[w][1]))
            return REFUSE(reader,
                          "values in Matrix Market must be a 'matrix array real general', but "
                          "this header has '%.*s'",
                          quoted_length(reader), reader->word);
    }
    double rows = 0, columns = 0;
    SMC_CHECK(read_market_size(reader, &rows));
    SMC_CHECK(read_market_size(reader, &columns));
    if (rows > 1 && columns > 1)
        return REFUSE(reader, "the array is %.0f by %.0f; values must be one column or one row",
                      rows, columns);
    *count = rows * columns;
    return SUMAC_OK;
}

static sumac_status read_values(values_reader *reader, const char *text, size_t size)
{
    if (memchr(text, '\0', size))
        return SMC_FAIL(reader->error, SUMAC_ERROR_INPUT,
                        "%s: is binary or UTF-16; values must be ASCII or UTF-8 text",
                        reader->path);
    text = smc_skip_byte_order_mark(text);

    /* Past blank lines, lest the banner be taken for a comment and the sizes for values. */
    const char *const first = text + strspn(text, white_space);
    double declared = 0;
    reader->word = text;
    if (strncasecmp(first, market_banner, strlen(market_banner)) == 0) {
        for (; reader->word < first; reader->word++)
            reader->line += *reader->word == '\n';
        reader->length = strlen(market_banner);
        SMC_CHECK(read_market_header(reader, &declared));
    }
    for (next_word(reader); reader->length > 0; next_word(reader)) {
        SMC_CHECK(SMC_RESERVE(reader->error, reader->values, reader->capacity, reader->count + 1));
        SMC_CHECK(parse_number(reader, &reader->values[reader->count++]));
    }
    if (declared > 0 && declared != (double)reader->count)
        return SMC_FAIL(reader->error, SUMAC_ERROR_INPUT,
                        "%s: the header declares %.0f values, but the file has %zu", reader->path,
                        declared, reader->count);
    if (reader->count == 0)
        return SMC_FAIL(reader->error, SUMAC_ERROR_INPUT, "%s: has no values", reader->path);
    return SUMAC_OK;
}

static sumac_status read_file(values_reader *reader)
{
    sumac_status status = SUMAC_OK;
    char *text = NULL;
    size_t size = 0;
    smc_locale_scope scope;
    if (!smc_locale_enter(&scope))
        return SMC_FAIL(reader->error, SUMAC_ERROR_MEMORY, "out of memory");
    SMC_TRY(smc_file_read(reader->path, &text, &size, reader->error));
    SMC_TRY(read_values(reader, text, size));
done:
    free(text);
    smc_locale_leave(&scope);
    return status;
}

sumac_status sumac_values_read(sumac_context *context, const char *path, double **values,
                               int64_t *count)
{
    if (values)
        *values = NULL;
    if (count)
        *count = 0;
    if (!context)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&context->error, path);
    SMC_CHECK_GIVEN(&context->error, values);
    SMC_CHECK_GIVEN(&context->error, count);
    values_reader reader = {.path = path, .error = &context->error, .line = 1};
    smc_context_start_timer(context, "read");
    const sumac_status status = read_file(&reader);
    smc_context_stop_timer(context);
    if (status != SUMAC_OK) {
        free(reader.values);
        return status;
    }
    *values = reader.values;
    *count = (int64_t)reader.count;
    return SUMAC_OK;
}
