/* The terms of a form of one small field, with their Jacobians written out in full. */
#ifndef SUMAC_FORM_KERNEL_TERMS_H
#define SUMAC_FORM_KERNEL_TERMS_H

#include "element/cell.h"
#include "form/terms.h"

enum { SMC_FIELD_SLOTS = 3 * SMC_SLOTS, SMC_JACOBIAN_SIZE = SMC_FIELD_SLOTS * SMC_FIELD_SLOTS };

/* What is integrated by one rule. Slots are counted as in smc_integrand. */
typedef struct smc_term {
    uint32_t degree;
    bool is_lumped;
    smc_expr load[SMC_FIELD_SLOTS];       /* the factors of -R */
    smc_expr jacobian[SMC_JACOBIAN_SIZE]; /* by slot of the test function, then of the field */
} smc_term;

/* Release `terms` with free(). */
typedef struct smc_terms {
    size_t count;
    smc_term *terms;
} smc_terms;

sumac_status smc_terms_create(const smc_rule_terms *sparse, smc_terms *terms, smc_error *error);

/* The kinds of leaf, as in smc_node, that some expressions use. */
uint32_t smc_leaves_of(const smc_graph *graph, const smc_expr *roots, size_t count);
bool smc_all_zero(const smc_expr *roots, size_t count);

#endif
