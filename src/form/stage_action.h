/* K x is the residual's derivative along x, so a stage makes it as it does any load. */
#ifndef SUMAC_FORM_STAGE_ACTION_H
#define SUMAC_FORM_STAGE_ACTION_H

#include "form/terms.h"

/* What a stage makes for a plan without a matrix. x is the direction. */
typedef enum smc_action_part {
    SMC_ACTION_LOAD, /* -R, less K x if there are constraints */
    SMC_ACTION_PRODUCT,
    SMC_ACTION_DIAGONAL,
    SMC_ACTION_PARTS,
} smc_action_part;

typedef struct smc_action_request {
    smc_graph *graph;
    const smc_lowered_form *form;
    bool has_state, has_constraints;
} smc_action_request;

/* Turns terms that were made with a state into those of one part: loads alone, or for the diagonal
 * the couplings of each component with itself. */
sumac_status smc_action_rewrite_terms(const smc_action_request *request, smc_action_part part,
                                      smc_rule_terms *terms, smc_error *error);

/* Adds the slots that the terms use to each field's bits, and says whether they use any. */
bool smc_action_mark_slots(const smc_lowered_form *form, const smc_rule_terms *terms,
                           uint8_t slots[SMC_MAX_FIELDS]);

#endif
