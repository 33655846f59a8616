/* Rules whose points are an element's nodes, under which its mass matrix is diagonal. */
#ifndef SUMAC_ELEMENT_LUMPED_RULE_H
#define SUMAC_ELEMENT_LUMPED_RULE_H

#include "element/finite_element.h"
#include "element/quadrature.h"

/* Replaces a rule over the reference cell or a facet, of twice the element's order, by one at the
 * nodes there. They share the measure as the squares of their functions do (Hinton, Rock and
 * Zienkiewicz), so every weight is positive. A failure leaves the rule as it was. */
sumac_status smc_rule_lump(const smc_finite_element *element, smc_rule *rule, smc_error *error);

/* Makes the values of functions at such a point exactly 0 or 1, where only round-off keeps them
 * from it: a node at a third of an edge has no exact coordinates. */
void smc_round_nodal_values(double *values, uint32_t count);

#endif
