#include "base/text.h"

#include "base/memory.h"
#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(smc_text *text, size_t extra)
{
    const size_t needed = text->length + extra + 1;
    if (needed <= text->capacity)
        return true;
    char *const grown = realloc(text->characters, 2 * needed);
    if (!grown)
        return false;
    text->characters = grown;
    text->capacity = 2 * needed;
    return true;
}

void smc_text_add_list(smc_text *text, const char *format, va_list arguments)
{
    smc_locale_scope scope;
    if (text->failed || !smc_locale_enter(&scope)) {
        text->failed = true;
        return;
    }
    va_list measured;
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    text->failed = length < 0 || !reserve(text, (size_t)length);
    if (!text->failed) {
        (void)vsnprintf(text->characters + text->length, (size_t)length + 1, format, arguments);
        text->length += (size_t)length;
    }
    smc_locale_leave(&scope);
}

void smc_text_add(smc_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    smc_text_add_list(text, format, arguments);
    va_end(arguments);
}

const char *smc_text_string(const smc_text *text)
{
    return text->characters ? text->characters : "";
}

sumac_status smc_text_status(const smc_text *text, smc_error *error)
{
    return text->failed ? SMC_FAIL(error, SUMAC_ERROR_MEMORY, "out of memory") : SUMAC_OK;
}

void smc_text_release(smc_text *text)
{
    free(text->characters);
    *text = (smc_text){0};
}

bool smc_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

const char *smc_skip_byte_order_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return smc_starts_with(text, mark) ? text + strlen(mark) : text;
}

size_t smc_character_length(const char *start)
{
    const unsigned char *const text = (const unsigned char *)start;
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80)
        return 1;
    size_t length = 0;
    while (length < SMC_LENGTH(least) && (*text & (0x80U >> length)))
        length++;
    if (length == 1 || length == SMC_LENGTH(least))
        return 0;
    uint32_t code = *text & (0x7fU >> length);
    for (size_t b = 1; b < length; b++) {
        if ((text[b] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[b] & 0x3fU);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}
