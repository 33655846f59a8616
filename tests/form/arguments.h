/* Arguments at which to try the elementary functions. */
#ifndef SUMAC_TESTS_FORM_ARGUMENTS_H
#define SUMAC_TESTS_FORM_ARGUMENTS_H

#include "form/arithmetic.h"

/* All pairs of special values come first, then moderate, arbitrary and hard ones in turn. */
void choose_arguments(smc_operation operation, size_t index, uint64_t *seed, double pair[2]);

/* Whether the manual promises a NaN in place of the value. */
bool is_out_of_range(smc_operation operation, double argument);

#endif
