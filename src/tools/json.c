#include "tools/json.h"

#include "tools/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void print_quoted(const char *text)
{
    printf("\"");
    while (*text) {
        const unsigned char byte = (unsigned char)*text;
        const size_t length = character_length(text);
        if (length == 0)
            printf("\\ufffd");
        else if (byte < ' ')
            printf("\\u%04x", byte);
        else
            printf("%s%.*s", byte == '"' || byte == '\\' ? "\\" : "", (int)length, text);
        text += length > 0 ? length : 1;
    }
    printf("\"");
}

static void begin_value(json_writer *json, const char *key)
{
    if (json->needs_comma)
        printf(", ");
    json->needs_comma = true;
    if (key) {
        print_quoted(key);
        printf(": ");
    }
}

static void begin_container(json_writer *json, const char *key, char bracket)
{
    begin_value(json, key);
    printf("%c", bracket);
    json->depth++;
    json->needs_comma = false;
}

static void end_container(json_writer *json, char bracket)
{
    printf("%c%s", bracket, --json->depth == 0 ? "\n" : "");
    json->needs_comma = true;
}

void json_begin_object(json_writer *json, const char *key)
{
    begin_container(json, key, '{');
}

void json_end_object(json_writer *json)
{
    end_container(json, '}');
}

void json_begin_array(json_writer *json, const char *key)
{
    begin_container(json, key, '[');
}

void json_end_array(json_writer *json)
{
    end_container(json, ']');
}

void json_string(json_writer *json, const char *key, const char *value)
{
    begin_value(json, key);
    print_quoted(value);
}

void json_integer(json_writer *json, const char *key, int64_t value)
{
    begin_value(json, key);
    printf("%" PRId64, value);
}

void json_boolean(json_writer *json, const char *key, bool value)
{
    begin_value(json, key);
    printf("%s", value ? "true" : "false");
}

void json_checksum(json_writer *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    printf("\"%016" PRIx64 "\"", value);
}

void json_real(json_writer *json, const char *key, double value)
{
    begin_value(json, key);
    if (isfinite(value))
        printf("%.17g", value);
    else
        printf("null");
}

void json_reals(json_writer *json, const char *key, const double *values, int32_t count)
{
    json_begin_array(json, key);
    for (int32_t k = 0; k < count; k++)
        json_real(json, NULL, values[k]);
    json_end_array(json);
}
