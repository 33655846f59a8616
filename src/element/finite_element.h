/* The functions that a field has on one reference cell. They need not be the geometry's. */
#ifndef SUMAC_ELEMENT_FINITE_ELEMENT_H
#define SUMAC_ELEMENT_FINITE_ELEMENT_H

#include "base/error.h"
#include "element/cell.h"

/* A family fixes what an unknown means, and how a function is mapped to a cell in space. */
typedef enum smc_family { SMC_LAGRANGE } smc_family;

typedef struct smc_finite_element {
    smc_family family;
    smc_shape shape;
    uint32_t order, function_count;
    /* Whose nodes it has, or else the point: at order 0, whose one node is at the centre, and on
     * prisms of order 3 and 4. */
    sumac_cell_type type;
} smc_finite_element;

/* The one that describes a type's geometry. */
smc_finite_element smc_finite_element_of(sumac_cell_type type);

/* The full Lagrange element, with evenly spaced nodes. Fails if the shape has none of that order.
 */
sumac_status smc_finite_element_lagrange(smc_shape shape, uint32_t order,
                                         smc_finite_element *element, smc_error *error);

/* As smc_basis_evaluate(). */
void smc_finite_element_evaluate(const smc_finite_element *element, const double point[3],
                                 double *values, double (*gradients)[3]);

/* A function's node as a mean of the cell's vertices, with whole weights; returns their sum. Cells
 * that share the node give its vertices the same weights, however they are turned. */
uint32_t smc_finite_element_weights(const smc_finite_element *element, uint32_t function,
                                    uint32_t weights[SMC_MAX_CELL_VERTICES]);
void smc_finite_element_node(const smc_finite_element *element, uint32_t function, double point[3]);

#endif
