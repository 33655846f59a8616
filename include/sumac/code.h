/* The caller's OpenCL C and its named arguments, for a loop or an element: see sumac_code(3). */
#ifndef SUMAC_CODE_H
#define SUMAC_CODE_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

/* `body` holds statements. `name` stands for it in build errors and timers. */
SUMAC_API sumac_status sumac_code_create(sumac_context *context, const char *name, const char *body,
                                         sumac_code **code);
SUMAC_API void sumac_code_destroy(sumac_code *code);

/* Adds functions, types and macros that the body uses. */
SUMAC_API sumac_status sumac_code_add_definitions(sumac_code *code, const char *name,
                                                  const char *text);

/* These declare an argument, or give it a new value for the runs that follow. The body indexes a
 * device array as x(i, j), and has sumac_extent(x, 0). A new value of the same type and rank builds
 * nothing, except that a loop builds once more when arrays first overlap or stop being contiguous.
 */
SUMAC_API sumac_status sumac_code_set_array(sumac_code *code, const char *name, sumac_array *array);
SUMAC_API sumac_status sumac_code_set_real(sumac_code *code, const char *name, double value);
SUMAC_API sumac_status sumac_code_set_integer(sumac_code *code, const char *name, int64_t value);

/* While `is_checked` is not 0, an index outside its array touches nothing and fails the run. */
SUMAC_API sumac_status sumac_code_set_checked(sumac_code *code, int32_t is_checked);

SUMAC_END_DECLARATIONS

#endif
