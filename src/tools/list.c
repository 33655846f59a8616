#include "tools/list.h"

#include <stdlib.h>
#include <string.h>

static exit_status add_word(const invocation *call, size_t option, const char *start, size_t length,
                            word_list *list)
{
    const char *const name = call->command->options[option].name;
    if (length == 0)
        return misuse(call, "--%s has an empty item", name);
    char **const items = realloc(list->items, (list->count + 1) * sizeof *items);
    if (!items)
        return fail("out of memory");
    list->items = items;
    char *const word = items[list->count++] = strndup(start, length);
    if (!word)
        return fail("out of memory");
    for (size_t w = 0; w + 1 < list->count; w++)
        if (strcmp(items[w], word) == 0)
            return misuse(call, "--%s has '%s' twice", name, word);
    return SUCCEEDED;
}

static exit_status add_words(const invocation *call, size_t option, const char *text,
                             word_list *list)
{
    do {
        const size_t length = strcspn(text, ",");
        CHECK(add_word(call, option, text, length, list));
        text += length;
    } while (*text++);
    return SUCCEEDED;
}

exit_status option_words(const invocation *call, size_t option, const char *fallback,
                         word_list *list)
{
    for (size_t g = 0; g < call->given_count; g++)
        if (call->given[g].option == option)
            CHECK(add_words(call, option, call->given[g].value, list));
    return list->count == 0 && fallback ? add_words(call, option, fallback, list) : SUCCEEDED;
}

void release_words(word_list *list)
{
    for (size_t w = 0; w < list->count; w++)
        free(list->items[w]);
    free(list->items);
}

static exit_status parse_numbers(const invocation *call, size_t option, const word_list *words,
                                 int32_t least, int32_t most, number_list *list)
{
    list->count = words->count > 0 ? words->count : 1;
    list->items = calloc(list->count, sizeof *list->items);
    if (!list->items)
        return fail("out of memory");
    for (size_t w = 0; w < words->count; w++)
        CHECK(parse_integer(call, option, words->items[w], least, most, &list->items[w]));
    return SUCCEEDED;
}

exit_status option_numbers(const invocation *call, size_t option, int32_t least, int32_t most,
                           number_list *list)
{
    word_list words = {0};
    exit_status status = option_words(call, option, NULL, &words);
    if (status == SUCCEEDED)
        status = parse_numbers(call, option, &words, least, most, list);
    release_words(&words);
    return status;
}
