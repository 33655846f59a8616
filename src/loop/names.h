/* The names in the caller's OpenCL C, found without parsing it. */
#ifndef SUMAC_LOOP_NAMES_H
#define SUMAC_LOOP_NAMES_H

#include "base/text.h"

/* Characters of a longer text. An empty one ends a list. */
typedef struct smc_word {
    const char *start;
    int length;
} smc_word;

/* A set of names is a text in which a blank follows each. */
bool smc_names_have(const smc_text *names, smc_word name);
void smc_names_add(smc_text *names, smc_word name);
smc_word smc_names_first(const smc_text *names);
smc_word smc_names_next(smc_word name);
smc_word smc_word_of(const char *text);

enum { SMC_LONGEST_NAME = 63 };

typedef struct smc_name {
    char text[SMC_LONGEST_NAME + 1];
} smc_name;

/* Fails, in the name of `function`, unless `name` is an identifier that neither OpenCL C nor Sumac
 * keeps for itself. */
sumac_status smc_name_check(const char *name, const char *function, smc_error *error);

/* Of a name that has been checked. */
smc_name smc_name_of(const char *name);

/* Adds the macros that `text` defines to `macros` and, unless `declared` is NULL, the names that it
 * declares outside any braces to that. Fails, at a line of `label`, on an open comment or a stray
 * brace, which a compiler would blame on the text that follows. Lines end as
 * smc_code_copy_text() leaves them. */
sumac_status smc_names_find(const char *text, const char *label, smc_text *macros,
                            smc_text *declared, smc_error *error);

/* The first word, quoted literal or other character of `text`, after any blanks and comments. The
 * end of a line counts as one. */
smc_word smc_first_token(const char *text);

/* Whether `name` could pick the components of an OpenCL vector, as in v.xy. */
bool smc_name_is_component(smc_word name);

#endif
