/* Nodal shape functions on the reference cells. */
#ifndef SUMAC_ELEMENT_BASIS_H
#define SUMAC_ELEMENT_BASIS_H

#include "element/cell.h"

/* A value and a reference gradient for each node; components past the dimension are 0. The
 * gradients of first-order simplices are exactly 0, 1 or -1 at every point. */
void smc_basis_evaluate(sumac_cell_type type, const double point[3], double *values,
                        double (*gradients)[3]);

/* The same for a full element of order 3 or more, which need not be a cell type. */
void smc_basis_evaluate_high_order(smc_shape shape, uint32_t order, const double point[3],
                                   double *values, double (*gradients)[3]);

#endif
