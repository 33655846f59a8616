/* What the host computes from a plan's constant parameters: the tables of settings that kernels
 * read, and the coefficients that must be finite. Computing them again allocates nothing. */
#ifndef SUMAC_ASSEMBLE_CONSTANTS_H
#define SUMAC_ASSEMBLE_CONSTANTS_H

#include "assemble/binding.h"
#include "device/buffer.h"

typedef struct smc_constant_table smc_constant_table;

typedef struct smc_constants {
    const smc_supplies *supplies;
    smc_precision precision;
    uint32_t dimension;
    bool has_state;
    double *leaves;
    smc_constant_table *tables;
    size_t table_count, table_capacity;
    /* The form's named expressions, to blame. */
    size_t named_count;
    smc_named_value *named;
    smc_evaluator *named_evaluator;
    double *named_values;
} smc_constants;

/* Release it after a failure too. */
sumac_status smc_constants_create(const smc_binding *binding, smc_precision precision,
                                  smc_constants *constants);
void smc_constants_release(smc_constants *constants);

/* Some expressions of settings, in each of some regions. */
typedef struct smc_constant_request {
    const smc_graph *graph;
    const smc_expr *roots;
    size_t root_count;
    uint32_t region_count;
    const uint32_t *chosen; /* by region, then by parameter: its supply */
    const bool *is_used;    /* by region; NULL if all are */
} smc_constant_request;

/* Fails unless the expressions are finite, now and at every update. */
sumac_status smc_constants_watch(smc_constants *constants, const smc_constant_request *request);

/* Creates a buffer of their values, which must stay where it is, and which updates rewrite. */
sumac_status smc_constants_tabulate(smc_constants *constants, const smc_constant_request *request,
                                    smc_buffer *buffer);

/* Follows a change in the supplies. If the check of the new values fails, nothing is written. */
sumac_status smc_constants_update(smc_constants *constants);

#endif
