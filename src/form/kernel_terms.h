/* A form's integral over one domain, sorted by quadrature degree and differentiated. */
#ifndef SUMAC_FORM_KERNEL_TERMS_H
#define SUMAC_FORM_KERNEL_TERMS_H

#include "element/cell.h"
#include "form/form.h"

enum { SMC_FIELD_SLOTS = 3 * SMC_SLOTS, SMC_JACOBIAN_SIZE = SMC_FIELD_SLOTS * SMC_FIELD_SLOTS };

/* What is integrated by one rule. Slots are counted as in smc_integrand. */
typedef struct smc_term {
    uint32_t degree;
    smc_expr load[SMC_FIELD_SLOTS];       /* the factors of -R */
    smc_expr jacobian[SMC_JACOBIAN_SIZE]; /* by slot of the test function, then of the field */
} smc_term;

/* Release `terms` with free(). */
typedef struct smc_terms {
    size_t count;
    smc_term *terms;
} smc_terms;

typedef struct smc_term_choices {
    smc_domain domain;
    const smc_cell *cell;
    int32_t degree; /* overrides the form's, or -1 */
    bool has_state; /* else the field is zero */
} smc_term_choices;

sumac_status smc_terms_create(smc_graph *graph, const smc_lowered_form *form,
                              const smc_term_choices *choices, smc_terms *terms, smc_error *error);

/* The kinds of leaf, as in smc_node, that some expressions use. */
uint32_t smc_leaves_of(const smc_graph *graph, const smc_expr *roots, size_t count);
bool smc_all_zero(const smc_expr *roots, size_t count);

#endif
