/* The operators, functions and values that the language provides. */
#ifndef SUMAC_FORM_BUILTINS_H
#define SUMAC_FORM_BUILTINS_H

#include "form/syntax.h"
#include "form/tensor.h"

/* What the text says that a value uses, which passes to whatever uses that. Faults are found from
 * these, so that a parameter that happens to be zero hides none. */
typedef enum smc_use {
    SMC_USE_TEST,
    SMC_USE_FIELD,
    SMC_USE_PARAMETER,
    SMC_USE_HISTORY,
    SMC_USE_NORMAL,
    SMC_USE_ELEMENT, /* its diameter or its order */
    SMC_USE_TIME,
    SMC_USE_RATE,
    SMC_USE_SIDES,
    SMC_USE_UNSIDED, /* a field or a test function, outside plus() and its kin */
    SMC_USES,
} smc_use;

#define SMC_USING(use) (1U << SMC_USE_##use)

/* The traits of a value are its uses and these, which do not pass on. */
enum {
    SMC_ANY_USE = (1U << SMC_USES) - 1,
    SMC_IS_FIELD = 1U << SMC_USES,
    SMC_IS_CONDITION = SMC_IS_FIELD << 1,
    SMC_IS_ZERO = SMC_IS_FIELD << 2,
    SMC_IS_RANGE = SMC_IS_FIELD << 3, /* of indices, as the vector [first, end] */
};

#define SMC_PI 0x1.921fb54442d18p+1

typedef struct smc_operand {
    smc_tensor tensor;
    uint32_t traits;
    smc_place start;
    const smc_formula_step *sources[SMC_USES]; /* where the formula first makes each use */
    uint32_t field;                            /* its number, if it is one */
    uint32_t first_variation;                  /* of a name that `diff` varies */
    uint64_t varied_names;                     /* the marks of those that it is written in */
} smc_operand;

/* Names may share a mark, so only a missing one proves anything. */
static inline uint64_t smc_varied_mark(const smc_operand *name)
{
    return UINT64_C(1) << name->first_variation % 64;
}

static inline bool smc_uses(const smc_operand *operand, smc_use use)
{
    return operand->traits >> use & 1U;
}

typedef struct smc_call {
    smc_graph *graph;
    smc_frame frame;
    bool is_interior;                 /* what has no side is then the mean of the two */
    uint32_t dimension;               /* of the space's tensors: 3 under axisymmetry */
    const smc_tensor *test_functions; /* by field */
    const smc_builtin *builtin;
    smc_place place;
    const smc_formula_step *step; /* the one before it completes the last argument */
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
    uint32_t traits;         /* that the result gains */
    uint32_t optional_count; /* of further arguments */
};

/* Each ends with a null name. Among the operators, "[" builds a list, ":" a range, and "."
 * indexes. */
extern const smc_builtin smc_operators[], smc_functions[], smc_values[];

/* NULL if the table has no such name. */
const smc_builtin *smc_find_builtin(const smc_builtin *table, smc_excerpt name);

/* Refuses the shapes of the first two arguments, saying what the built-in needs instead. */
void smc_report_shapes(const smc_call *call, const char *needs);

#define SMC_REFUSE_SHAPES(call, needs) (smc_report_shapes((call), (needs)), SUMAC_ERROR_INPUT)

/* NaN unless the operand is a whole number that no data can change. */
double smc_whole_number(const smc_graph *graph, const smc_operand *operand);

/* traits.c. Checks that the call is linear in the test function, and sets the result's traits and
 * their sources. */
sumac_status smc_infer_traits(const smc_call *call, smc_operand *result);

/* builtin_scalars.c. The first applies the built-in's `scalar`, or else its `operation`. */
smc_lowering smc_lower_scalar, smc_lower_logic, smc_lower_if;
smc_scalar_function smc_greater, smc_greater_equal, smc_not_equal, smc_and, smc_or, smc_not;
smc_scalar_function smc_sign, smc_min, smc_max;
smc_scalar_function smc_tan, smc_asin, smc_acos, smc_atan, smc_sinh, smc_cosh;

/* builtin_tensors.c */
smc_lowering smc_lower_sum, smc_lower_product, smc_lower_quotient;
smc_lowering smc_lower_dot, smc_lower_inner, smc_lower_outer, smc_lower_cross, smc_lower_norm;
smc_lowering smc_lower_transpose, smc_lower_symmetry, smc_lower_dev, smc_lower_tr;
smc_lowering smc_lower_det, smc_lower_inv, smc_lower_cof;

/* builtin_shapes.c */
smc_lowering smc_lower_list, smc_lower_range, smc_lower_index, smc_lower_concat, smc_lower_embed;
smc_lowering smc_lower_zeros, smc_lower_sized_identity;

/* builtin_space.c */
smc_lowering smc_lower_coordinate, smc_lower_position, smc_lower_normal, smc_lower_identity;
smc_lowering smc_lower_dim, smc_lower_pi, smc_lower_time, smc_lower_order, smc_lower_diameter;
smc_lowering smc_lower_test;

/* builtin_derivatives.c */
smc_lowering smc_lower_grad, smc_lower_div, smc_lower_curl, smc_lower_dt, smc_lower_diff;

/* builtin_sides.c. The first applies the built-in's `scalar` to the plus and the minus side. */
smc_lowering smc_lower_sides, smc_lower_upwind;
smc_scalar_function smc_plus_side, smc_minus_side, smc_mean;

/* Applies `combine` to each expression's values on the two sides of an interior facet. */
void smc_combine_sides(smc_graph *graph, smc_scalar_function *combine, smc_tensor *tensor);

#endif
