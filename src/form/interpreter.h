/* Runs the steps of a formula, which leaves a tensor of expressions in the graph.
 *
 * Equal expressions are one node, so the graph cannot tell the uses of a name from those of what it
 * stands for. A name that `diff` varies therefore has a *variation*, a leaf of the kind
 * SMC_LEAF_VARIABLE, added to each entry; `diff` differentiates by that, and it ends as 0. */
#ifndef SUMAC_FORM_INTERPRETER_H
#define SUMAC_FORM_INTERPRETER_H

#include "form/builtins.h"

typedef struct smc_interpreter {
    const smc_syntax *syntax;
    smc_graph *graph;
    smc_frame frame;
    bool is_interior;                 /* what has no side is then the mean of the two */
    const smc_operand *symbols;       /* the values of those that the formulas use */
    const smc_tensor *test_functions; /* by field */
    smc_operand *stack;
    size_t stack_capacity;
    uint32_t call_depth, variation_count;
    uint64_t work_limit, node_limit;
} smc_interpreter;

/* Fails unless the dimension is 1, 2 or 3. Release it either way. */
sumac_status smc_interpreter_start(smc_interpreter *interpreter, const smc_syntax *syntax,
                                   smc_frame frame, smc_graph *graph);
void smc_interpreter_release(smc_interpreter *interpreter);

sumac_status smc_interpret(smc_interpreter *interpreter, const smc_formula *formula,
                           smc_operand *result);

/* Adds new variations to a name's value. */
void smc_interpreter_vary(smc_interpreter *interpreter, smc_operand *value);

/* Tags a symbol's value, if the frame asks for that. */
void smc_interpreter_tag(const smc_interpreter *interpreter, uint32_t symbol, smc_tensor *value);

/* The origin of the nodes that a symbol's formula makes. */
static inline uint32_t smc_origin_of_symbol(uint32_t symbol)
{
    return symbol + 1;
}

/* Sets all variations to 0. */
void smc_interpreter_settle(const smc_interpreter *interpreter, smc_expr *exprs, size_t count);

/* Fails if the graph has, or if lowering has taken more time or memory than any sane form. */
sumac_status smc_interpreter_check_limits(const smc_interpreter *interpreter, smc_place place);

/* The size of the space's vectors. */
static inline uint32_t smc_tensor_dimension(smc_frame frame)
{
    return frame.is_axisymmetric ? 3 : frame.dimension;
}

#endif
