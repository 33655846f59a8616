/* What the scanner's two files share: characters and words. */
#ifndef SUMAC_IO_GMSH_CHARACTERS_H
#define SUMAC_IO_GMSH_CHARACTERS_H

#include "base/text.h"
#include "io/gmsh_scanner.h"

static inline bool smc_gmsh_is_line_end(char character)
{
    return character == '\n' || character == '\r';
}

static inline bool smc_gmsh_is_blank(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static inline bool smc_gmsh_ends_word(const smc_gmsh_scanner *scanner, const char *at)
{
    return smc_gmsh_is_blank(*at) || at == scanner->end;
}

static inline smc_gmsh_span smc_gmsh_word_at(const smc_gmsh_scanner *scanner, const char *start)
{
    const char *at = start;
    while (!smc_gmsh_ends_word(scanner, at))
        at++;
    return (smc_gmsh_span){start, (size_t)(at - start)};
}

static inline void smc_gmsh_skip_blanks(smc_gmsh_scanner *scanner)
{
    const char *at = scanner->next;
    while (smc_gmsh_is_blank(*at))
        at++;
    scanner->next = at;
}

/* Bytes of a corrupt file must not reach a terminal as they are. */
void smc_gmsh_add_printable(smc_text *text, smc_gmsh_span word);

/* Fails on the value at `latest`. */
void smc_gmsh_fail_expecting(smc_gmsh_scanner *scanner, const char *what, const char *hint);

#endif
