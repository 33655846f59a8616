/* The text of a form, of a file that it includes or of a lone expression, and messages that point
 * into it. */
#ifndef SUMAC_FORM_SCRIPT_H
#define SUMAC_FORM_SCRIPT_H

#include "base/error.h"

#include <stddef.h>

/* sumac-form(5) states these. */
enum {
    SMC_MAX_SCRIPT_BYTES = 1 << 20, /* with those that it includes */
    SMC_MAX_NAME_LENGTH = 63,
    SMC_MAX_NESTING = 200,
};

typedef struct smc_script smc_script;

typedef struct smc_place {
    const smc_script *script;
    uint32_t line, column; /* from 1 */
} smc_place;

struct smc_script {
    const char *file; /* NULL for a lone expression, which is all one line */
    const char *text; /* a NUL follows it, and its comments may hold others */
    size_t size;
    smc_error *error;
    smc_place included_at; /* zeroed in the form's own text */
};

/* A stretch of the text. Print it with "%.*s". */
typedef struct smc_excerpt {
    const char *text;
    int length;
} smc_excerpt;

/* Puts "FILE:LINE:COLUMN: " or "column N: " before the message, and after it where the file was
 * included. */
void smc_locate(smc_place place);

/* Records a fault of the text, and yields its status. */
#define SMC_REFUSE(place, ...)                                                                     \
    (smc_error_set((place).script->error, __VA_ARGS__), smc_locate(place), SUMAC_ERROR_INPUT)

/* "line 3", or "line 3 of FILE" if that is not the file of `here`. */
typedef struct smc_line_name {
    char text[300];
} smc_line_name;

smc_line_name smc_name_line(smc_place place, smc_place here);

#endif
