/* A term's Jacobian, in the form that costs a cell least.
 *
 * Beside its value and gradient, a shape function may have further slots: its gradient times some
 * matrices. A neo-Hookean solid's 45 coefficients become four, given the cofactors of F times it.
 */
#ifndef SUMAC_FORM_KERNEL_TANGENT_H
#define SUMAC_FORM_KERNEL_TANGENT_H

#include "form/kernel_isotropy.h"

enum {
    SMC_FURTHER_SLOTS = 3 * SMC_STRESS_MATRICES,
    SMC_TANGENT_SLOTS = SMC_SLOTS + SMC_FURTHER_SLOTS,
};

typedef struct smc_tangent {
    /* By component and slot of the test function, then of the field. At most SMC_JACOBIAN_SIZE of
     * them differ. */
    smc_expr entries[3][SMC_TANGENT_SLOTS][3][SMC_TANGENT_SLOTS];
    /* What multiplies the gradient in each further slot. */
    smc_expr rows[SMC_FURTHER_SLOTS][3];
} smc_tangent;

/* The choice depends on the term and the cell alone, since it changes the bits. */
sumac_status smc_tangent_choose(smc_graph *graph, const smc_term *term, const smc_cell *cell,
                                smc_tangent *tangent, smc_error *error);

/* Node for node. */
bool smc_tangent_is_symmetric(const smc_tangent *tangent);

#endif
