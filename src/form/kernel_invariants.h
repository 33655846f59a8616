/* The numbers in a stress that no rotation of F = I + grad u, on either side, changes. They are
 * known by their residues, so their spelling does not matter. */
#ifndef SUMAC_FORM_KERNEL_INVARIANTS_H
#define SUMAC_FORM_KERNEL_INVARIANTS_H

#include "form/tensor.h"

enum { SMC_MAX_INVARIANTS = 32 };

typedef struct smc_invariant_request {
    smc_graph *graph;
    const smc_tensor *gradient, *deformation, *stress; /* 3 by 3; the first is of leaves */
    const smc_expr *roots;                             /* the expressions to look in */
    size_t root_count;
} smc_invariant_request;

typedef struct smc_invariants {
    /* The least ones, which have an operand that is not invariant. There are none if the stress is
     * not isotropic, or would lose digits by being written in them. */
    uint32_t count;
    smc_expr nodes[SMC_MAX_INVARIANTS];
    bool is_singular_if_flat; /* some root is not finite where det F = 0 */
} smc_invariants;

sumac_status smc_invariants_find(const smc_invariant_request *request, smc_invariants *invariants,
                                 smc_error *error);

#endif
