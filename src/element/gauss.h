/* Gauss-Jacobi rules on [0, 1], the factors of all product and collapsed rules. */
#ifndef SUMAC_ELEMENT_GAUSS_H
#define SUMAC_ELEMENT_GAUSS_H

#include "element/quadrature.h"

enum { SMC_MAX_GAUSS_POINTS = SMC_MAX_DEGREE / 2 + 1 };

typedef struct smc_gauss_rule {
    uint32_t count;
    double points[SMC_MAX_GAUSS_POINTS], weights[SMC_MAX_GAUSS_POINTS];
} smc_gauss_rule;

/* Integrates (1 - x)^power times any polynomial of that degree; the weights include the factor. */
smc_gauss_rule smc_gauss_rule_of(uint32_t degree, uint32_t power);

#endif
