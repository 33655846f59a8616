/* A growing string, formatted in the C locale whatever the host program has set; and prefixes. */
#ifndef SUMAC_BASE_TEXT_H
#define SUMAC_BASE_TEXT_H

#include "base/error.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. A failed allocation is remembered, so that a writer checks once, at the end. */
typedef struct smc_text {
    char *characters;
    size_t length, capacity;
    bool failed;
} smc_text;

void smc_text_add(smc_text *text, const char *format, ...) SMC_PRINTF(2, 3);
void smc_text_add_list(smc_text *text, const char *format, va_list arguments) SMC_PRINTF(2, 0);

/* Never NULL. */
const char *smc_text_string(const smc_text *text);
sumac_status smc_text_status(const smc_text *text, smc_error *error);
void smc_text_release(smc_text *text);

bool smc_starts_with(const char *text, const char *start);

/* The text without the UTF-8 mark that some editors put before it. */
const char *smc_skip_byte_order_mark(const char *text);

/* The bytes of the well-formed UTF-8 character that starts here (RFC 3629), or 0. */
size_t smc_character_length(const char *start);

#endif
