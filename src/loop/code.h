/* The caller's OpenCL C, as a part of a kernel that a loop or a plan composes. */
#ifndef SUMAC_LOOP_CODE_H
#define SUMAC_LOOP_CODE_H

#include "device/program.h"

/* The caller's text with no byte-order mark, and with lines that end in a bare newline, so that
 * every compiler and Sumac agree on where they end and on which a backslash continues. */
sumac_status smc_code_copy_text(smc_error *error, const char *text, char **copy);

/* Returns its argument; sumac_code_destroy() drops the reference. */
sumac_code *smc_code_retain(sumac_code *code);
sumac_context *smc_code_context(const sumac_code *code);
const char *smc_code_name(const sumac_code *code);

/* Changes whenever smc_code_write() would write something else: not with the arguments' values. */
uint64_t smc_code_revision(const sumac_code *code);

/* Starts a program with the caller's definitions, and the body as an always-inlined function
 * `code_body`, whose parameters are CODE_UNPACK(a) and then `parameters`, which may be "". Defines:
 *
 *   CODE_PARAMETERS  kernel parameters that carry the arguments; there is at least one
 *   code_arguments   a type that holds them, which CODE_ARGUMENTS makes from those parameters
 *   CODE_UNPACK(a)   the first argument of code_body, from a code_arguments
 *
 * `macros` are #define lines for the body alone, and may be "". They and `parameters` may use
 * OpenCL's types and `real`; names that the body should not see start with sumac_. Fails if the
 * caller has taken a name that they give. `unrolls` asks the compiler to unroll short loops.
 *
 * No name of the caller's reaches the text that follows. Text that comes before must keep to names
 * that start with smc_ or sumac_, so kernels/real.cl and all sizes come after. */
sumac_status smc_code_write(const sumac_code *code, smc_precision precision, bool unrolls,
                            const char *parameters, const char *macros, smc_text *source);

/* Statements of the caller's, as a function like code_body. A NULL `text` stands for the body. */
typedef struct smc_code_function {
    const char *name, *parameters, *macros;
    const char *label, *text;
    bool hides_arguments; /* it has `parameters` alone */
} smc_code_function;

/* The same for several functions. It also tells the compiler which strides are 1, so the program
 * serves only until smc_code_layout_revision() changes; and, if asked, that no arrays overlap. */
sumac_status smc_code_write_functions(const sumac_code *code, smc_precision precision,
                                      bool has_distinct_arrays, const smc_code_function *functions,
                                      size_t count, smc_text *source);
uint64_t smc_code_layout_revision(const sumac_code *code);
bool smc_code_arrays_may_overlap(const sumac_code *code);

/* Defines CODE_PREFETCH(a, item), for a code_arguments `a`, as statements PREFETCH(pointer) for
 * what the body is likely to read for one of `item_count` items. */
void smc_code_write_prefetch(const sumac_code *code, uint64_t item_count, smc_text *source);

/* Whether more of the arrays are contiguous in their first dimension than in their last. */
bool smc_code_is_column_major(const sumac_code *code);

/* Fails unless a kernel on this device can take CODE_PARAMETERS and `other_bytes` more. */
sumac_status smc_code_check_room(const sumac_code *code, size_t other_bytes);

/* Sets CODE_PARAMETERS, from `*index` on, to the present values, and advances `*index` past them.
 * Allocates nothing. */
sumac_status smc_code_bind(const sumac_code *code, smc_precision precision,
                           const smc_kernel *kernel, uint32_t *index);

/* Under sumac_code_set_checked(), waits, and fails if an index was out of range since last asked.
 */
sumac_status smc_code_check_indices(const sumac_code *code);

#endif
