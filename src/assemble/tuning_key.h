/* What makes two plans alike for tuning. sumac-tuning(5) describes the fields. */
#ifndef SUMAC_ASSEMBLE_TUNING_KEY_H
#define SUMAC_ASSEMBLE_TUNING_KEY_H

#include "base/text.h"

typedef enum smc_key_field {
    SMC_KEY_PLAN,
    SMC_KEY_STRATEGY,
    SMC_KEY_SHAPE,
    SMC_KEY_UNITS,
    SMC_KEY_PRECISION,
    SMC_KEY_RESULTS,
    SMC_KEY_TYPE,
    SMC_KEY_ORDER,
    SMC_KEY_COMPONENTS,
    SMC_KEY_DEGREE,
    SMC_KEY_TERMS,
    SMC_KEY_CELLS,
    SMC_KEY_FIELDS,
} smc_key_field;

/* A value is a number, or the index of a word. A field that is not set matches any plan. */
typedef struct smc_tuning_key {
    uint32_t values[SMC_KEY_FIELDS];
    bool is_set[SMC_KEY_FIELDS];
} smc_tuning_key;

/* The device must be open. `options` may be NULL. */
sumac_status smc_tuning_key_of(const sumac_problem *problem, const sumac_options *options,
                               smc_tuning_key *key);

sumac_status smc_tuning_key_set(smc_tuning_key *key, const char *name, const char *value,
                                smc_error *error);

/* Adds " NAME=VALUE" for each field of a plan's key. */
void smc_tuning_key_print(const smc_tuning_key *key, smc_text *text);

bool smc_tuning_keys_are_equal(const smc_tuning_key *one, const smc_tuning_key *other);

/* How far a plan is from what was tuned: at least 1, and INFINITY if the tuning does not serve. */
double smc_tuning_key_distance(const smc_tuning_key *tuned, const smc_tuning_key *plan);

#endif
