/* Options that take lists: items between commas, from every time that the option is given. */
#ifndef SUMAC_TOOLS_LIST_H
#define SUMAC_TOOLS_LIST_H

#include "tools/command.h"

/* Both start zeroed, and are released after a failure too: numbers with free(). */
typedef struct word_list {
    char **items;
    size_t count;
} word_list;

typedef struct number_list {
    int32_t *items;
    size_t count;
} number_list;

/* `fallback` stands for an option that was not given, and may be NULL. No item may be empty or
 * come twice. */
exit_status option_words(const invocation *call, size_t option, const char *fallback,
                         word_list *list);
void release_words(word_list *list);

/* An option that was not given has one 0. */
exit_status option_numbers(const invocation *call, size_t option, int32_t least, int32_t most,
                           number_list *list);

#endif
