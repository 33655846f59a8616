/* One JSON object on one line of standard output. */
#ifndef SUMAC_TOOLS_JSON_H
#define SUMAC_TOOLS_JSON_H

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed. */
typedef struct json_writer {
    int depth;
    bool needs_comma;
} json_writer;

/* `key` is NULL for the outermost object and inside an array. */
void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);

/* A byte that is not UTF-8 becomes U+FFFD, the replacement character. */
void json_string(json_writer *json, const char *key, const char *value);
void json_integer(json_writer *json, const char *key, int64_t value);
void json_boolean(json_writer *json, const char *key, bool value);

/* As a string of 16 hexadecimal digits. */
void json_checksum(json_writer *json, const char *key, uint64_t value);

/* Reads back exactly. JSON has no infinity or NaN, so those become null. */
void json_real(json_writer *json, const char *key, double value);
void json_reals(json_writer *json, const char *key, const double *values, int32_t count);

#endif
