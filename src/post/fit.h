/* Carries values from a rule's points to an element's nodes, by a weighted least-squares fit on the
 * reference cell. The fit has the highest order, up to the element's, that the rule determines. */
#ifndef SUMAC_POST_FIT_H
#define SUMAC_POST_FIT_H

#include "element/finite_element.h"
#include "element/quadrature.h"

typedef struct smc_fit_table {
    smc_rule rule;
    double *weights; /* by point, then by node */
} smc_fit_table;

/* Release it after a failure too. */
sumac_status smc_fit_table_create(const smc_finite_element *element, uint32_t degree,
                                  smc_fit_table *fit, smc_error *error);
void smc_fit_table_release(smc_fit_table *fit);

#endif
