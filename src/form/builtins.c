#include "form/builtins.h"

#include <math.h>

#define SCALAR(count, ...) (count), SMC_NONLINEAR, smc_lower_scalar, __VA_ARGS__
#define COMPARISON(...) SCALAR(2, __VA_ARGS__), .traits = SMC_IS_CONDITION
#define SIDES(combine) 1, SMC_LINEAR_IN_EACH, smc_lower_sides, (combine), .traits = SMC_USING(SIDES)

const smc_builtin smc_operators[] = {
    {"+", 0, SMC_LINEAR_IN_ALL, smc_lower_sum, .operation = SMC_OP_ADD},
    {"-", 0, SMC_LINEAR_IN_ALL, smc_lower_sum, .operation = SMC_OP_SUBTRACT},
    {"*", 0, SMC_LINEAR_IN_EACH, .lower = smc_lower_product},
    {"/", 0, SMC_LINEAR_IN_FIRST, .lower = smc_lower_quotient},
    {"[", 0, SMC_LINEAR_IN_ALL, .lower = smc_lower_list},
    {":", 0, SMC_NONLINEAR, smc_lower_range, .traits = SMC_IS_RANGE},
    {".", 0, SMC_LINEAR_IN_FIRST, .lower = smc_lower_index},
    {"^", SCALAR(2, .operation = SMC_OP_POW)},
    {"**", SCALAR(2, .operation = SMC_OP_POW)},
    {"<", COMPARISON(.operation = SMC_OP_LESS)},
    {"<=", COMPARISON(.operation = SMC_OP_LESS_EQUAL)},
    {"==", COMPARISON(.operation = SMC_OP_EQUAL)},
    {">", COMPARISON(.scalar = smc_greater)},
    {">=", COMPARISON(.scalar = smc_greater_equal)},
    {"!=", COMPARISON(.scalar = smc_not_equal)},
    {"and", 0, SMC_NONLINEAR, smc_lower_logic, smc_and, .traits = SMC_IS_CONDITION},
    {"or", 0, SMC_NONLINEAR, smc_lower_logic, smc_or, .traits = SMC_IS_CONDITION},
    {"not", 0, SMC_NONLINEAR, smc_lower_logic, smc_not, .traits = SMC_IS_CONDITION},
    {0},
};

const smc_builtin smc_functions[] = {
    {"test", 1, SMC_NONLINEAR, smc_lower_test, .traits = SMC_USING(TEST) | SMC_USING(UNSIDED)},
    {"grad", 1, SMC_LINEAR_IN_EACH, .lower = smc_lower_grad},
    {"div", 1, SMC_LINEAR_IN_EACH, .lower = smc_lower_div},
    {"curl", 1, SMC_LINEAR_IN_EACH, .lower = smc_lower_curl},
    {"dt", 1, SMC_LINEAR_IN_EACH, smc_lower_dt, .traits = SMC_USING(RATE)},
    {"diff", 2, SMC_LINEAR_IN_FIRST, .lower = smc_lower_diff},
    {"plus", SIDES(smc_plus_side)},
    {"minus", SIDES(smc_minus_side)},
    {"jump", SIDES(smc_subtract)},
    {"avg", SIDES(smc_mean)},
    {"upwind", 2, SMC_LINEAR_IN_FIRST, smc_lower_upwind, .traits = SMC_USING(SIDES)},
    {"concat", 2, SMC_LINEAR_IN_ALL, smc_lower_concat, .optional_count = SMC_MAX_EXTENT - 2},
    {"embed", 2, SMC_LINEAR_IN_FIRST, .lower = smc_lower_embed},
    {"zeros", 1, SMC_NONLINEAR, smc_lower_zeros, .traits = SMC_IS_ZERO, .optional_count = 1},
    {"identity", 1, SMC_NONLINEAR, .lower = smc_lower_sized_identity},
    {"if", 3, SMC_LINEAR_IN_BRANCHES, .lower = smc_lower_if},
    {"dot", 2, SMC_LINEAR_IN_EACH, .lower = smc_lower_dot},
    {"inner", 2, SMC_LINEAR_IN_EACH, .lower = smc_lower_inner},
    {"outer", 2, SMC_LINEAR_IN_EACH, .lower = smc_lower_outer},
    {"cross", 2, SMC_LINEAR_IN_EACH, .lower = smc_lower_cross},
    {"transpose", 1, SMC_LINEAR_IN_EACH, .lower = smc_lower_transpose},
    {"sym", 1, SMC_LINEAR_IN_EACH, smc_lower_symmetry, .operation = SMC_OP_ADD},
    {"skew", 1, SMC_LINEAR_IN_EACH, smc_lower_symmetry, .operation = SMC_OP_SUBTRACT},
    {"dev", 1, SMC_LINEAR_IN_EACH, .lower = smc_lower_dev},
    {"tr", 1, SMC_LINEAR_IN_EACH, .lower = smc_lower_tr},
    {"det", 1, SMC_NONLINEAR, .lower = smc_lower_det},
    {"inv", 1, SMC_NONLINEAR, .lower = smc_lower_inv},
    {"cof", 1, SMC_NONLINEAR, .lower = smc_lower_cof},
    {"norm", 1, SMC_NONLINEAR, .lower = smc_lower_norm},
    {"sqrt", SCALAR(1, .operation = SMC_OP_SQRT)},
    {"abs", SCALAR(1, .operation = SMC_OP_ABS)},
    {"exp", SCALAR(1, .operation = SMC_OP_EXP)},
    {"log", SCALAR(1, .operation = SMC_OP_LOG)},
    {"pow", SCALAR(2, .operation = SMC_OP_POW)},
    {"sin", SCALAR(1, .operation = SMC_OP_SIN)},
    {"cos", SCALAR(1, .operation = SMC_OP_COS)},
    {"tanh", SCALAR(1, .operation = SMC_OP_TANH)},
    {"atan2", SCALAR(2, .operation = SMC_OP_ATAN2)},
    {"sign", SCALAR(1, .scalar = smc_sign)},
    {"min", SCALAR(2, .scalar = smc_min)},
    {"max", SCALAR(2, .scalar = smc_max)},
    {"tan", SCALAR(1, .scalar = smc_tan)},
    {"asin", SCALAR(1, .scalar = smc_asin)},
    {"acos", SCALAR(1, .scalar = smc_acos)},
    {"atan", SCALAR(1, .scalar = smc_atan)},
    {"sinh", SCALAR(1, .scalar = smc_sinh)},
    {"cosh", SCALAR(1, .scalar = smc_cosh)},
    {0},
};

const smc_builtin smc_values[] = {
    {"x", .lower = smc_lower_coordinate},
    {"y", .lower = smc_lower_coordinate},
    {"z", .lower = smc_lower_coordinate},
    {"pi", .lower = smc_lower_pi},
    {"position", .lower = smc_lower_position},
    {"normal", .lower = smc_lower_normal, .traits = SMC_USING(NORMAL)},
    {"diameter", .lower = smc_lower_diameter, .traits = SMC_USING(ELEMENT)},
    {"order", .lower = smc_lower_order, .traits = SMC_USING(ELEMENT)},
    {"t", .lower = smc_lower_time, .traits = SMC_USING(TIME)},
    {"I", .lower = smc_lower_identity},
    {"dim", .lower = smc_lower_dim},
    {0},
};

const smc_builtin *smc_find_builtin(const smc_builtin *table, smc_excerpt name)
{
    for (; table->name; table++)
        if (smc_excerpt_is(name, table->name))
            return table;
    return NULL;
}

void smc_report_shapes(const smc_call *call, const char *needs)
{
    const bool has_two = call->count > 1;
    const smc_shape_name first = smc_name_shape(call->arguments[0].tensor.shape);
    const smc_shape_name second = smc_name_shape(call->arguments[has_two].tensor.shape);
    (void)SMC_REFUSE(call->place, "'%s' needs %s, not %s%s%s", call->builtin->name, needs,
                     first.text, has_two ? " and " : "", has_two ? second.text : "");
}

double smc_whole_number(const smc_graph *graph, const smc_operand *operand)
{
    const uint32_t data = SMC_USING(TEST) | SMC_USING(FIELD) | SMC_USING(PARAMETER);
    const smc_node *const node = &graph->nodes[operand->tensor.entries[0]];
    const bool is_fixed = operand->tensor.shape.rank == 0 && !(operand->traits & data) &&
                          node->operation == SMC_OP_CONSTANT;
    return is_fixed && node->value == floor(node->value) ? node->value : NAN;
}
