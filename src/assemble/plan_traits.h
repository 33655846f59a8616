/* What a solver may assume of a plan's K and R. It follows from the form and from which parameters
 * are structural zeros, never from their values. */
#ifndef SUMAC_ASSEMBLE_PLAN_TRAITS_H
#define SUMAC_ASSEMBLE_PLAN_TRAITS_H

#include "assemble/form_data.h"

/* Of dR/du, or of the derivative by one rate. */
typedef struct smc_rate_traits {
    uint16_t blocks[SMC_MAX_FIELDS];      /* by test field, a bit for each trial field it meets */
    uint16_t unsymmetric[SMC_MAX_FIELDS]; /* those that are not their mirror image's transpose */
    bool depends_on_state, depends_on_time, depends_on_history;
    bool reaches_out; /* from a point: through a gradient, or across a facet */
} smc_rate_traits;

typedef struct smc_form_traits {
    bool is_linear, depends_on_time;
    smc_rate_traits rates[SMC_RATES];
} smc_form_traits;

/* Comes last in planning, since it adds to the graph, whose numbers shape the kernels. */
sumac_status smc_planner_find_traits(smc_planner *planner);

/* All false and zero for a plan with no form, or for NULL. */
typedef struct smc_plan_traits {
    bool has_form;
    bool is_linear; /* R is, in the state and its rates, at a given history */
    bool residual_depends_on_time;
    /* The rest is of K, at the weights. */
    bool is_symmetric, is_saddle_point;
    bool matrix_depends_on_state, matrix_depends_on_time, matrix_depends_on_history;
    uint32_t field_count;
    uint16_t zero_diagonals; /* a bit for each field that has no diagonal block */
    uint16_t blocks[SMC_MAX_FIELDS], unsymmetric[SMC_MAX_FIELDS];
    uint16_t reaches[SMC_MAX_FIELDS]; /* itself, and the fields that a chain of blocks leads to */
} smc_plan_traits;

/* At the plan's present weights, and at others. */
smc_plan_traits smc_traits_of(const sumac_plan *plan);
smc_plan_traits smc_traits_at(const sumac_plan *plan, const double weights[SMC_RATES]);

#endif
