/* The operators, functions and values that the language provides. */
#ifndef SUMAC_FORM_BUILTINS_H
#define SUMAC_FORM_BUILTINS_H

#include "form/syntax.h"
#include "form/tensor.h"

/* What the text says of a value. Faults are found from these, so that a parameter that happens to
 * be zero hides none. */
enum {
    /* These pass to whatever uses the value. */
    SMC_USES_TEST = 1U << 0,
    SMC_USES_FIELD = 1U << 1,
    SMC_USES_NORMAL = 1U << 2,
    SMC_USES_PARAMETER = 1U << 3,
    SMC_USES_ANYTHING = SMC_USES_TEST | SMC_USES_FIELD | SMC_USES_NORMAL | SMC_USES_PARAMETER,
    /* These do not. */
    SMC_IS_FIELD = 1U << 4,
    SMC_IS_CONDITION = 1U << 5,
    SMC_IS_ZERO = 1U << 6,
};

typedef struct smc_operand {
    smc_tensor tensor;
    uint32_t traits;
    smc_place start;
} smc_operand;

typedef struct smc_call {
    const smc_script *script;
    smc_graph *graph;
    uint32_t dimension;
    const smc_builtin *builtin;
    smc_place place;
    uint32_t count;
    const smc_operand *arguments;
} smc_call;

/* Which arguments may hold the test function. */
typedef enum smc_linearity {
    SMC_NONLINEAR,
    SMC_LINEAR_IN_ALL,      /* all or none, as in a sum */
    SMC_LINEAR_IN_EACH,     /* any one, as in a product */
    SMC_LINEAR_IN_FIRST,    /* as in a quotient */
    SMC_LINEAR_IN_BRANCHES, /* all but the first, or none */
} smc_linearity;

/* Checks the arguments' shapes, and gives the result. */
typedef sumac_status smc_lowering(const smc_call *call, smc_tensor *result);

/* A function of scalars; `b` is SMC_ZERO if it takes one. */
typedef smc_expr smc_scalar_function(smc_graph *graph, smc_expr a, smc_expr b);

struct smc_builtin {
    const char *name;
    uint32_t argument_count; /* of a function; the grammar settles an operator's */
    smc_linearity linearity;
    smc_lowering *lower;
    /* For a lowering that serves several built-ins. */
    smc_scalar_function *scalar;
    smc_operation operation;
    uint32_t traits; /* that the result gains */
};

/* Each ends with a null name. Among the operators, "[" builds a list and "." indexes. */
extern const smc_builtin smc_operators[], smc_functions[], smc_values[];

/* NULL if the table has no such name. */
const smc_builtin *smc_find_builtin(const smc_builtin *table, smc_excerpt name);

/* Refuses the shapes of the first two arguments, saying what the built-in needs instead. */
void smc_report_shapes(const smc_call *call, const char *needs);

#define SMC_REFUSE_SHAPES(call, needs) (smc_report_shapes((call), (needs)), SUMAC_ERROR_INPUT)

/* builtin_scalars.c. The first applies the built-in's `scalar`, or else its `operation`. */
smc_lowering smc_lower_scalar, smc_lower_logic, smc_lower_if;
smc_scalar_function smc_greater, smc_greater_equal, smc_not_equal, smc_and, smc_or, smc_not;
smc_scalar_function smc_sign, smc_min, smc_max;
smc_scalar_function smc_tan, smc_asin, smc_acos, smc_atan, smc_sinh, smc_cosh;

/* builtin_tensors.c */
smc_lowering smc_lower_sum, smc_lower_product, smc_lower_quotient, smc_lower_list, smc_lower_index;
smc_lowering smc_lower_dot, smc_lower_inner, smc_lower_outer, smc_lower_cross, smc_lower_norm;
smc_lowering smc_lower_transpose, smc_lower_symmetry, smc_lower_dev, smc_lower_tr;
smc_lowering smc_lower_det, smc_lower_inv;

/* builtin_space.c */
smc_lowering smc_lower_coordinate, smc_lower_position, smc_lower_normal, smc_lower_identity;
smc_lowering smc_lower_dim, smc_lower_pi;
smc_lowering smc_lower_test, smc_lower_grad, smc_lower_div, smc_lower_curl;

#endif
