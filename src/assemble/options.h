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
    bool lumps, states_mass;
    bool is_never_fused;
    bool is_vector_only; /* a form's plan has no K */
    bool is_matrix_free; /* nor has this one, which can apply K instead */
    bool ignores_tuning;
    smc_state_kind state;
    uint32_t workset_size; /* in rows of blocks; 0 for worksets only if need be */
    int32_t quadrature;    /* or -1 for the form's */
} smc_choices;

/* NULL gives the defaults, in any context. */
sumac_status smc_options_check(const sumac_options *options, sumac_context *context);
smc_choices smc_options_choices(const sumac_options *options);
const char *smc_strategy_name(smc_strategy strategy);

/* Options for a plan of F alone, with the arithmetic that a plan of these choices has. */
sumac_status smc_options_create_for_vector(sumac_context *context, const smc_choices *choices,
                                           sumac_options **options);

/* Values for the options that change nothing but speed, the shape first. Starts zeroed. */
enum { SMC_TUNABLES = 6 };
typedef struct smc_tuned {
    uint32_t values[SMC_TUNABLES];
    bool is_set[SMC_TUNABLES];
} smc_tuned;

sumac_status smc_tuned_set(smc_tuned *tuned, const char *name, const char *value, smc_error *error);

/* Adds " NAME=VALUE" for each that is set. */
void smc_tuned_print(const smc_tuned *tuned, smc_text *text);

/* Whether its sizes are for another shape than the options ask for. Those may be NULL, here and
 * below. */
bool smc_tuned_is_overruled(const smc_tuned *tuned, const sumac_options *options);

/* What remains of it when the options have had their say. */
smc_tuned smc_tuned_without(const smc_tuned *tuned, const sumac_options *options);
sumac_status smc_options_create_tuned(sumac_context *context, const sumac_options *options,
                                      const smc_tuned *tuned, sumac_options **joined);

#endif
