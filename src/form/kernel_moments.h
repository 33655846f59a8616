/* The algebra of one block of a cell's matrix.
 *
 * Value (i, j) of block (a, b) sums coefficient (i, s; j, t) times slot s of shape function a times
 * slot t of shape function b. Products that always meet the same coefficients are summed as one
 * "moment", and each distinct coefficient is applied once, so Poisson has one moment and isotropic
 * elasticity three coefficients.
 *
 * Every sum is ordered so that exchanging s with t only exchanges the operands of an addition or a
 * product. A symmetric Jacobian therefore gives blocks that are transposes bit for bit, whichever
 * of the two a schedule computes. */
#ifndef SUMAC_FORM_KERNEL_MOMENTS_H
#define SUMAC_FORM_KERNEL_MOMENTS_H

#include "form/kernel_tangent.h"

enum {
    SMC_SLOT_PAIRS = SMC_TANGENT_SLOTS * SMC_TANGENT_SLOTS,
    SMC_NO_MOMENT = SMC_SLOT_PAIRS,
    SMC_MAX_FACTORS = SMC_JACOBIAN_SIZE + 3 * SMC_FURTHER_SLOTS,
};

typedef struct smc_moments {
    const smc_tangent *tangent;
    /* By pair of slots, SMC_TANGENT_SLOTS * s + t: the pair that names its moment, or
     * SMC_NO_MOMENT. */
    uint32_t moment_of[SMC_SLOT_PAIRS];
    uint32_t slot_count, slots[SMC_TANGENT_SLOTS]; /* those in use, ascending */
    /* The distinct coefficients, and then the rows of the further slots in use. */
    uint32_t coefficient_count, factor_count;
    smc_expr factors[SMC_MAX_FACTORS];
} smc_moments;

void smc_moments_find(const smc_tangent *tangent, smc_moments *moments);

/* The operations of one block at one point, at most. */
uint32_t smc_moments_cost(const smc_moments *moments);

/* Adds one point's products to `sums`, which are indexed by the pair that names each moment. */
void smc_moments_add(const smc_moments *moments, smc_graph *graph, const smc_expr *test,
                     const smc_expr *trial, smc_expr *sums);

/* Adds the coefficients' `values` times the sums to a block. */
void smc_moments_apply(const smc_moments *moments, smc_graph *graph, const smc_expr *values,
                       const smc_expr *sums, uint32_t components, smc_expr *block);

/* Whether it is less work to multiply the test function by the coefficients first, once for all
 * the columns. That has no mirror image, so it serves only unsymmetric Jacobians, such as SUPG's.
 */
bool smc_moments_favour_fluxes(const smc_moments *moments, uint32_t components);

/* That product, for a scalar field: what multiplies each slot of the trial function. */
void smc_moments_find_flux(const smc_moments *moments, smc_graph *graph, const smc_expr *values,
                           const smc_expr *test, smc_expr *flux);

#endif
