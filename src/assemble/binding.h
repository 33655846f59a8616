/* A problem's form, lowered with each parameter bound to whatever may supply it.
 *
 * Constants become settings, which kernels read from a table, so their values shape no source. What
 * varies in space is compiled in, behind a flag in that table. A default of zero that nothing
 * overrides is a structural zero, and its terms vanish. */
#ifndef SUMAC_ASSEMBLE_BINDING_H
#define SUMAC_ASSEMBLE_BINDING_H

#include "assemble/problem.h"
#include "assemble/supplies.h"

typedef struct smc_binding {
    const sumac_problem *problem;
    smc_supplies *supplies;
    smc_graph *graph;
    smc_lowered_form form;
    smc_value *values;       /* by supply, if it varies */
    uint32_t *base_supplies; /* by parameter: the one that holds outside all groups */
    smc_expr *first_history; /* by column: what the history starts as */
} smc_binding;

/* Fills in `supplies`, which the caller releases, even after a failure. */
sumac_status smc_binding_create(const sumac_problem *problem, smc_supplies *supplies,
                                smc_binding *binding);
void smc_binding_release(smc_binding *binding);

/* NULL for a default. */
static inline const smc_setting *smc_setting_of(const smc_binding *binding, uint32_t supply)
{
    const uint32_t defaults = binding->problem->form->parameter_count;
    return supply < defaults ? NULL : &binding->problem->settings[supply - defaults];
}

bool smc_binding_has_integral(const smc_binding *binding, smc_domain domain);

/* Simplifies expressions by what is chosen, and what is structurally zero, where each parameter
 * comes from its entry in `chosen`: the first for a cell or a plus side, the second for a minus
 * side. */
void smc_binding_restrict(const smc_binding *binding, const uint32_t *const chosen[2],
                          const smc_expr *roots, size_t count, smc_expr *results);

#endif
