/* The text of a form or of a lone expression, and messages that point into it. */
#ifndef SUMAC_FORM_SCRIPT_H
#define SUMAC_FORM_SCRIPT_H

#include "base/error.h"

#include <stddef.h>

/* sumac-form(5) states these. */
enum {
    SMC_MAX_SCRIPT_BYTES = 1 << 20,
    SMC_MAX_NAME_LENGTH = 63,
    SMC_MAX_NESTING = 200,
};

typedef struct smc_script {
    const char *file; /* NULL for a lone expression, which is all one line */
    const char *text; /* a NUL follows it, and its comments may hold others */
    size_t size;
    smc_error *error;
} smc_script;

/* Both count from 1. */
typedef struct smc_place {
    uint32_t line, column;
} smc_place;

/* A stretch of the text. Print it with "%.*s". */
typedef struct smc_excerpt {
    const char *text;
    int length;
} smc_excerpt;

/* Puts "FILE:LINE:COLUMN: " or "column N: " before the message. */
void smc_script_locate(const smc_script *script, smc_place place);

/* Records a fault of the text, and yields its status. */
#define SMC_REFUSE(script, place, ...)                                                             \
    (smc_error_set((script)->error, __VA_ARGS__), smc_script_locate((script), (place)),            \
     SUMAC_ERROR_INPUT)

#endif
