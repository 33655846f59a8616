/* The values of an MSH file, one after another, from text or from binary data.
 *
 * The first failure is remembered with its place, and every later read gives zero, so a caller
 * checks once for each record. `what` names the value for that message: "a node number". */
#ifndef SUMAC_IO_GMSH_SCANNER_H
#define SUMAC_IO_GMSH_SCANNER_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Characters of the file, with no NUL after them. */
typedef struct smc_gmsh_span {
    const char *start;
    size_t length;
} smc_gmsh_span;

typedef struct smc_gmsh_scanner {
    const char *path;
    const char *begin, *end; /* `*end` is a NUL */
    const char *next;
    const char *latest; /* where the latest value starts */
    bool is_binary;     /* the file is */
    bool in_binary;     /* the values at `next` are */
    bool is_swapped;    /* its byte order is not the host's */
    bool has_crlf;      /* before its binary data */
    size_t size_width;  /* the bytes of the writer's size_t */
    sumac_status status;
    smc_error *error; /* NULL if failures need no message */
} smc_gmsh_scanner;

static inline bool smc_gmsh_ok(const smc_gmsh_scanner *scanner)
{
    return scanner->status == SUMAC_OK;
}

/* Fails at `place`, which the message gives as a line, or as a byte within binary data. */
void smc_gmsh_fail(smc_gmsh_scanner *scanner, const char *place, sumac_status status,
                   const char *format, ...) SMC_PRINTF(4, 5);

/* Takes the status of a call that shares the scanner's error, and adds the place to a failure. */
void smc_gmsh_check(smc_gmsh_scanner *scanner, const char *place, sumac_status status);

/* Values by their type in binary data; in text, both integers have 64 bits. A size is never
 * negative. Reals need the C locale. */
int64_t smc_gmsh_int(smc_gmsh_scanner *scanner, const char *what);
int64_t smc_gmsh_size(smc_gmsh_scanner *scanner, const char *what);
void smc_gmsh_integers(smc_gmsh_scanner *scanner, bool are_sizes, size_t count, int64_t *values,
                       const char *what);
double smc_gmsh_real(smc_gmsh_scanner *scanner, const char *what);
void smc_gmsh_skip_ints(smc_gmsh_scanner *scanner, int64_t count, const char *what);
void smc_gmsh_skip_reals(smc_gmsh_scanner *scanner, int64_t count, const char *what);

/* A size or an int that counts things to come, so that the rest of the file bounds it. */
int64_t smc_gmsh_count(smc_gmsh_scanner *scanner, const char *what);
int64_t smc_gmsh_int_count(smc_gmsh_scanner *scanner, const char *what);

/* Where the next value starts. */
const char *smc_gmsh_place(smc_gmsh_scanner *scanner);

/* Moves past these bytes if they are the next value. */
bool smc_gmsh_accept(smc_gmsh_scanner *scanner, const char *bytes, size_t length);

/* Whether a record may end here: in binary data, or where a line has no more values. */
bool smc_gmsh_at_record_end(smc_gmsh_scanner *scanner);

/* The rest of the line, without the blanks round it. */
smc_gmsh_span smc_gmsh_rest_of_line(smc_gmsh_scanner *scanner);
bool smc_gmsh_span_is(smc_gmsh_span span, const char *text);

/* In a binary file, moves to the data that start on the next line. */
void smc_gmsh_begin_data(smc_gmsh_scanner *scanner);

/* Moves past the next "$Name" that starts a line. False at the end of the file, or on failure. */
bool smc_gmsh_next_section(smc_gmsh_scanner *scanner, smc_gmsh_span *name);

/* Both move past "$EndName"; the first expects nothing before it. */
void smc_gmsh_end_section(smc_gmsh_scanner *scanner, smc_gmsh_span name);
void smc_gmsh_skip_section(smc_gmsh_scanner *scanner, smc_gmsh_span name);

#endif
