/* Runs the steps of a formula, which leaves a tensor of expressions in the graph. */
#ifndef SUMAC_FORM_INTERPRETER_H
#define SUMAC_FORM_INTERPRETER_H

#include "form/builtins.h"

typedef struct smc_interpreter {
    const smc_syntax *syntax;
    smc_graph *graph;
    uint32_t dimension;
    const smc_operand *symbols; /* the values of those that the formulas use */
    smc_operand *stack;
    size_t stack_capacity;
    uint64_t work_limit, node_limit;
} smc_interpreter;

/* Fails unless the dimension is 1, 2 or 3. Release it either way. */
sumac_status smc_interpreter_start(smc_interpreter *interpreter, const smc_syntax *syntax,
                                   uint32_t dimension, smc_graph *graph);
void smc_interpreter_release(smc_interpreter *interpreter);

sumac_status smc_interpret(smc_interpreter *interpreter, const smc_formula *formula,
                           smc_operand *result);

/* Fails if the graph has, or if lowering has taken more time or memory than any sane form. */
sumac_status smc_interpreter_check_limits(const smc_interpreter *interpreter, smc_place place);

#endif
