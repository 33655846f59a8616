#ifndef SUMAC_TOOLS_UTF8_H
#define SUMAC_TOOLS_UTF8_H

#include <stddef.h>

/* The bytes of the UTF-8 character that `text` starts with, or 0 if it is malformed. */
size_t character_length(const char *text);

#endif
