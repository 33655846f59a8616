/* The caller's OpenCL C, as a part of a kernel that a loop or a plan composes. */
#ifndef SUMAC_LOOP_CODE_H
#define SUMAC_LOOP_CODE_H

#include "device/program.h"

/* Returns its argument; sumac_code_destroy() drops the reference. */
sumac_code *smc_code_retain(sumac_code *code);
sumac_context *smc_code_context(const sumac_code *code);
const char *smc_code_name(const sumac_code *code);

/* Changes whenever smc_code_write() would write something else: not with the arguments' values. */
uint64_t smc_code_revision(const sumac_code *code);

/* Appends the caller's definitions, and the body as an always-inlined function `code_body`, whose
 * parameters are CODE_PARAMETERS and then `parameters`, which may be "". It defines:
 *
 *   CODE_PARAMETERS  kernel parameters that carry the arguments; there is at least one
 *   code_arguments   a type that holds them, which CODE_ARGUMENTS makes from those parameters
 *   CODE_UNPACK(a)   the arguments of code_body, from a code_arguments
 *
 * `macros` are defined for the body alone, and may be "". Needs kernels/real.cl before it: real
 * arguments have the type `real`. */
void smc_code_write(const sumac_code *code, const char *parameters, const char *macros,
                    smc_text *source);

/* Sets CODE_PARAMETERS, from `*index` on, to the present values, and advances `*index` past them.
 * Allocates nothing. */
sumac_status smc_code_bind(const sumac_code *code, smc_precision precision,
                           const smc_kernel *kernel, uint32_t *index);

#endif
