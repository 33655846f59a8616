/* The Test Anything Protocol for C tests. Descriptions are printf formats. */
#ifndef SUMAC_TESTS_TAP_H
#define SUMAC_TESTS_TAP_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Each reports one test and returns whether it passed. */
bool tap_ok(bool passed, const char *format, ...) SMC_PRINTF(2, 3);
bool tap_near(double value, double expected, double tolerance, const char *format, ...)
    SMC_PRINTF(4, 5);

/* Passes if the call failed with `expected` and the message contains `part`. */
bool tap_fails(sumac_status status, sumac_status expected, const char *message, const char *part,
               const char *format, ...) SMC_PRINTF(5, 6);
void tap_skip(const char *reason, const char *format, ...) SMC_PRINTF(2, 3);
void tap_note(const char *format, ...) SMC_PRINTF(1, 2);

/* Ends the whole program if a step that the tests build on fails. */
void tap_require(sumac_status status, const sumac_context *context);

/* Whether this is `make check-full`. */
bool tap_is_full(void);

/* A path in the source tree, such as "tests/oracle/tet4.msh", valid until the next call. */
const char *tap_source_path(const char *format, ...) SMC_PRINTF(1, 2);

/* A path in a temporary folder that is removed at exit, valid until the next call. */
const char *tap_scratch_path(const char *name);

/* Makes a file of these bytes and returns `path`, or ends the program. */
const char *tap_write_file(const char *path, const void *bytes, size_t size);

/* Gives the program a locale with a decimal comma. Where there is none, skips the test of that
 * description and returns false. */
bool tap_use_comma_locale(const char *description);

/* Prints the plan, and gives main() its result. */
int tap_done(void);

#endif
