/* The choices that a plan is made with. */
#ifndef SUMAC_ASSEMBLE_OPTIONS_H
#define SUMAC_ASSEMBLE_OPTIONS_H

#include "sum/pass.h"

/* Whether a cell's state holds its mapped shape functions or only the mappings. */
typedef enum smc_state_kind { SMC_STATE_AUTO, SMC_STATE_FULL, SMC_STATE_COMPACT } smc_state_kind;

typedef struct smc_choices {
    smc_schedule schedule;
    smc_layout layout;
    bool renumbers; /* K and F are in the order of the schedule, not in the caller's */
    bool fixes_coordinates;
    bool lumps;
    bool is_never_fused;
    bool is_vector_only; /* a form's plan has no K */
    smc_state_kind state;
    int32_t quadrature; /* or -1 for the form's */
} smc_choices;

/* NULL gives the defaults, in any context. */
sumac_status smc_options_check(const sumac_options *options, sumac_context *context);
smc_choices smc_options_choices(const sumac_options *options);
const char *smc_strategy_name(smc_strategy strategy);

#endif
