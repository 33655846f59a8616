#include "tools/utf8.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

enum { LONGEST_CHARACTER = 4, LAST_CHARACTER = 0x10FFFF };

size_t character_length(const char *text)
{
    if ((unsigned char)*text < 0x80)
        return 1;
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1)
        return 0;
    char bytes[LONGEST_CHARACTER];
    wchar_t character = 0;
    char *input = bytes, *output = (char *)&character;
    size_t input_left = strnlen(text, sizeof bytes), output_left = sizeof character;
    memcpy(bytes, text, input_left);
    (void)iconv(decoder, &input, &input_left, &output, &output_left);
    (void)iconv_close(decoder);
    return character <= LAST_CHARACTER ? (size_t)(input - bytes) : 0;
}
