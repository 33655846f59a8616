#include "assemble/keyword.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

sumac_status smc_keyword_find(const smc_keyword *keywords, size_t count, const char *noun,
                              const char *name, size_t *index, smc_error *error)
{
    for (*index = 0; *index < count; ++*index)
        if (strcmp(keywords[*index].name, name) == 0)
            return SUMAC_OK;
    smc_text names = {0};
    for (size_t k = 0; k < count; k++)
        smc_text_add(&names, "%s%s", k > 0 ? ", " : "", keywords[k].name);
    smc_error_set(error, "unknown %s '%s'; the %ss are %s", noun, name, noun,
                  smc_text_string(&names));
    smc_text_release(&names);
    return SUMAC_ERROR_ARGUMENT;
}

static sumac_status parse_word(const smc_keyword *keyword, const char *text, uint32_t *value,
                               smc_error *error)
{
    const char *const *const words = keyword->words;
    for (*value = 0; words[*value]; ++*value)
        if (strcmp(words[*value], text) == 0)
            return SUMAC_OK;
    smc_text list = {0};
    for (size_t k = 0; words[k]; k++)
        smc_text_add(&list, "%s%s", k == 0 ? "" : words[k + 1] ? ", " : " or ", words[k]);
    smc_error_set(error, "%s must be %s, not '%s'", keyword->name, smc_text_string(&list), text);
    smc_text_release(&list);
    return SUMAC_ERROR_ARGUMENT;
}

sumac_status smc_keyword_parse(const smc_keyword *keyword, const char *text, uint32_t *value,
                               smc_error *error)
{
    if (keyword->words[0])
        return parse_word(keyword, text, value, error);
    const size_t digits = strspn(text, "0123456789");
    const unsigned long long number = strtoull(text, NULL, 10);
    if (digits == 0 || text[digits] != '\0' || number < keyword->least || number > keyword->most)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s must be a whole number from %" PRIu32 " to %" PRIu32 ", not '%s'",
                        keyword->name, keyword->least, keyword->most, text);
    *value = (uint32_t)number;
    return SUMAC_OK;
}

void smc_keyword_print(const smc_keyword *keyword, uint32_t value, smc_text *text)
{
    if (keyword->words[0])
        smc_text_add(text, " %s=%s", keyword->name, keyword->words[value]);
    else
        smc_text_add(text, " %s=%" PRIu32, keyword->name, value);
}
