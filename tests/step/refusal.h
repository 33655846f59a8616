/* Checks a call that failed, once it has left its message in the tests' context. */
#ifndef SUMAC_TESTS_STEP_REFUSAL_H
#define SUMAC_TESTS_STEP_REFUSAL_H

#include "assemble/giving.h"

static inline void check_refusal(sumac_status status, sumac_status expected, const char *part)
{
    tap_fails(status, expected, sumac_context_message(test_context()), part, "refused: %s", part);
}

static inline void check_bad_input(sumac_status status, const char *part)
{
    check_refusal(status, SUMAC_ERROR_INPUT, part);
}

#endif
