/* A problem's form, lowered with each parameter bound to whatever may supply it.
 *
 * Constants become settings, which kernels read from a table, so their values shape no source. What
 * varies in space is compiled in, behind a flag in that table. A default of zero that nothing
 * overrides is a structural zero, and its terms vanish. */
#ifndef SUMAC_ASSEMBLE_BINDING_H
#define SUMAC_ASSEMBLE_BINDING_H

#include "assemble/problem.h"

typedef enum smc_supply_kind {
    SMC_SUPPLY_NONE, /* a parameter with no default */
    SMC_SUPPLY_ZERO,
    SMC_SUPPLY_CONSTANT,
    SMC_SUPPLY_VARYING,
} smc_supply_kind;

/* A parameter's default, or one of its settings. */
typedef struct smc_supply {
    smc_supply_kind kind;
    uint32_t parameter;
    const smc_setting *setting; /* NULL for a default */
    bool is_overridden;         /* everywhere, by a later one */
    smc_value value;            /* if it varies */
    double constants[SMC_MAX_COMPONENTS];
    uint32_t first_nodal; /* its first component among the nodal ones */
} smc_supply;

typedef struct smc_binding {
    const sumac_problem *problem;
    smc_graph *graph;
    smc_lowered_form form;
    uint32_t supply_count;
    smc_supply *supplies;    /* each parameter's default, then the settings in order */
    uint32_t *base_supplies; /* by parameter: the one that holds outside all groups */
    uint32_t nodal_components;
} smc_binding;

sumac_status smc_binding_create(const sumac_problem *problem, smc_binding *binding);
void smc_binding_release(smc_binding *binding);

/* The following take, for each parameter, the supply that holds somewhere. */

/* Evaluates expressions of settings there. */
sumac_status smc_binding_evaluate(const smc_binding *binding, const uint32_t *supplies,
                                  const smc_expr *roots, size_t count, double *values);

/* Simplifies expressions by what is chosen and what is structurally zero there. */
void smc_binding_restrict(const smc_binding *binding, const uint32_t *supplies,
                          const smc_expr *roots, size_t count, smc_expr *results);

#endif
