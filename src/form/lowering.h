/* What the parts of a form's lowering share. */
#ifndef SUMAC_FORM_LOWERING_H
#define SUMAC_FORM_LOWERING_H

#include "form/interpreter.h"

typedef struct smc_lowerer {
    const sumac_form *form;
    const smc_syntax *syntax;
    smc_graph *graph;
    smc_interpreter interpreter;
    smc_operand *symbols; /* as the cells see them, or else the interior facets */
    smc_tensor test_functions[SMC_MAX_FIELDS];
    smc_lowered_form *lowered;
} smc_lowerer;

/* Lowers the integrals over the interior facets, or else all the others. */
sumac_status smc_lower_integrals(smc_lowerer *l, bool is_interior);
sumac_status smc_lower_updates(smc_lowerer *l);
sumac_status smc_lower_outputs(smc_lowerer *l);

#endif
