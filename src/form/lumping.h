/* Finds the terms of a residual that lumping takes at the nodes. */
#ifndef SUMAC_FORM_LUMPING_H
#define SUMAC_FORM_LUMPING_H

#include "form/form.h"

/* Moves from an integrand's `factors` to `lumped` the summands in which a field's test function
 * meets that field's rates, both with no gradient. In a form with no rates, the field itself stands
 * for them. Says whether there were any. A failure is remembered in the graph. */
bool smc_take_lumped_terms(smc_graph *graph, const smc_lowered_form *form, uint32_t field,
                           smc_expr factors[SMC_TEST_SLOTS], smc_expr lumped[SMC_TEST_SLOTS]);

#endif
