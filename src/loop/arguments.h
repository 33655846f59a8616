/* The caller's named arguments, from a kernel's parameters to the names in the body. */
#ifndef SUMAC_LOOP_ARGUMENTS_H
#define SUMAC_LOOP_ARGUMENTS_H

#include "loop/code.h"

/* Appends code_arguments and the macros that go with it, as code.h lists them. */
void smc_arguments_write_type(const sumac_code *code, bool has_distinct_arrays, smc_text *source);

/* Appends declarations and macros that give a function the arguments in `sumac_arguments`. */
void smc_arguments_write_names(const sumac_code *code, bool knows_unit_strides, smc_text *source);

#endif
