/* PoCL unrolls a loop only if a pragma asks it to, so arrays that short loops index stay in memory.
 * This finds the loops that other compilers would unroll. A wrong guess costs only time. */
#ifndef SUMAC_LOOP_SHORT_LOOPS_H
#define SUMAC_LOOP_SHORT_LOOPS_H

#include "base/text.h"

/* Takes the place of a short loop's `for`, and is as long, so that messages keep their columns. */
#define SMC_SHORT_FOR "_Uf"

/* Adds to a set of names those that `text` defines as, or sets to, the bound of a short loop. */
void smc_short_loops_find_bounds(const char *text, smc_text *bounds);

/* Copies `text` to `source`, with SMC_SHORT_FOR in each loop that counts up to a small number or to
 * one of `bounds`. */
void smc_short_loops_mark(const char *text, const smc_text *bounds, smc_text *source);

#endif
