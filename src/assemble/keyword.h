/* A name that takes one of a few words, or else a whole number. */
#ifndef SUMAC_ASSEMBLE_KEYWORD_H
#define SUMAC_ASSEMBLE_KEYWORD_H

#include "base/text.h"

enum { SMC_MAX_KEYWORD_WORDS = 12 };

typedef struct smc_keyword {
    const char *name, *words[SMC_MAX_KEYWORD_WORDS + 1];
    uint32_t least, most;
} smc_keyword;

/* A failure lists the names, and calls each a `noun`. */
sumac_status smc_keyword_find(const smc_keyword *keywords, size_t count, const char *noun,
                              const char *name, size_t *index, smc_error *error);

/* Gives the number, or the index of the word. */
sumac_status smc_keyword_parse(const smc_keyword *keyword, const char *text, uint32_t *value,
                               smc_error *error);

/* Adds " NAME=VALUE". */
void smc_keyword_print(const smc_keyword *keyword, uint32_t value, smc_text *text);

#endif
