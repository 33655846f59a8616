/* The shortcuts that a device's compiler may not take, taken here, so that all devices agree. */
#ifndef SUMAC_FORM_KERNEL_CONTRACTION_H
#define SUMAC_FORM_KERNEL_CONTRACTION_H

#include "form/graph.h"

/* Fuses each product that only one sum uses into that sum, and turns several divisions by one
 * number into products with its reciprocal. Conditions, divisors and the arguments of functions
 * stay as written, since one rounding there can pick another branch or leave a domain. After a
 * failure the results are the roots, which they may overwrite. */
sumac_status smc_contract(smc_graph *graph, const smc_expr *roots, size_t count, smc_expr *results,
                          smc_error *error);

#endif
