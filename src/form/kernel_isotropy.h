/* Recovers the tensors of an isotropic solid from a term's scalar graph, however it was written.
 *
 * With F = I + grad u, such a solid's stress is a sum of scalars times three matrices: F, its
 * cofactors, and F F' F. The scalars depend on F only through numbers that no rotation changes, and
 * the derivatives of those are sums of the same three matrices. So a dozen scalars give the whole
 * tangent. What is found is a guess, which the caller must compare with the term's Jacobian. */
#ifndef SUMAC_FORM_KERNEL_ISOTROPY_H
#define SUMAC_FORM_KERNEL_ISOTROPY_H

#include "form/kernel_terms.h"

enum { SMC_DEFORMATION, SMC_COFACTORS, SMC_CUBE, SMC_STRESS_MATRICES };

typedef struct smc_isotropic_solid {
    smc_expr matrices[SMC_STRESS_MATRICES][3][3];
    smc_expr determinant, left_stretch[3][3]; /* of F, and F F' */
    /* What multiplies each matrix in the stress, and in the derivative of each of those by F. */
    smc_expr stress[SMC_STRESS_MATRICES], stiffness[SMC_STRESS_MATRICES][SMC_STRESS_MATRICES];
    bool is_singular_if_flat; /* the stress as written is not finite where det F = 0 */
} smc_isotropic_solid;

/* For a field of three components in three dimensions. */
sumac_status smc_guess_isotropic_solid(smc_graph *graph, const smc_term *term,
                                       smc_isotropic_solid *solid, bool *is_found,
                                       smc_error *error);

#endif
