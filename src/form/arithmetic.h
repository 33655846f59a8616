/* The graph's operations on the host, with the bits that a device gives in double precision. */
#ifndef SUMAC_FORM_ARITHMETIC_H
#define SUMAC_FORM_ARITHMETIC_H

#include "form/graph.h"

/* For an operation that has operands; those that it does not take are ignored. */
double smc_compute(smc_operation operation, double a, double b, double c);

#endif
