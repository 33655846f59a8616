/* The two sides of an interior facet. */
#include "form/builtins.h"
#include "form/transform.h"

/* Position, the normal and the time are the same on both. */
static bool has_sides(smc_leaf leaf, uint32_t index)
{
    if (leaf == SMC_LEAF_SETTING)
        return smc_unmarked(index) >= SMC_FIRST_PARAMETER_SETTING;
    return leaf != SMC_LEAF_POSITION && leaf != SMC_LEAF_NORMAL && leaf != SMC_LEAF_VARIABLE;
}

typedef struct side {
    smc_graph *graph;
    uint32_t mark;
} side;

static smc_expr move_leaf(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    const side *const to = data;
    if (!has_sides(leaf, index))
        return self;
    return smc_leaf_of(to->graph, leaf, (index & ~(uint32_t)SMC_MINUS_SIDE) | to->mark);
}

/* The mean of the sides, which a parameter stands for, becomes that of two equals: the side's. */
static smc_tensor on_side(smc_graph *graph, const smc_tensor *tensor, uint32_t mark)
{
    smc_tensor result = {.shape = tensor->shape};
    side to = {graph, mark};
    smc_graph_substitute(graph, tensor->entries, smc_shape_size(tensor->shape), move_leaf, &to,
                         result.entries);
    return result;
}

void smc_combine_sides(smc_graph *graph, smc_scalar_function *combine, smc_tensor *tensor)
{
    const smc_tensor plus = on_side(graph, tensor, 0);
    const smc_tensor minus = on_side(graph, tensor, SMC_MINUS_SIDE);
    for (uint32_t i = 0; i < smc_shape_size(tensor->shape); i++)
        tensor->entries[i] = combine(graph, plus.entries[i], minus.entries[i]);
}

smc_expr smc_plus_side(smc_graph *graph, smc_expr a, smc_expr b)
{
    (void)graph;
    (void)b;
    return a;
}

smc_expr smc_minus_side(smc_graph *graph, smc_expr a, smc_expr b)
{
    (void)graph;
    (void)a;
    return b;
}

smc_expr smc_mean(smc_graph *graph, smc_expr a, smc_expr b)
{
    const smc_expr sum = smc_add(graph, a, b);
    return smc_multiply(graph, smc_constant(graph, 0.5), sum);
}

static sumac_status require_no_side(const smc_call *call)
{
    if (!smc_uses(&call->arguments[0], SMC_USE_SIDES))
        return SUMAC_OK;
    const smc_formula_step *const source = call->arguments[0].sources[SMC_USE_SIDES];
    return SMC_REFUSE(call->place, "'%s' cannot take the sides of '%.*s', which has taken them",
                      call->builtin->name, source->name.length, source->name.text);
}

sumac_status smc_lower_sides(const smc_call *call, smc_tensor *result)
{
    SMC_CHECK(require_no_side(call));
    /* Many texts, and UFL, reverse the normal on the minus side, so either reading would mislead.
     */
    if (call->builtin->scalar == smc_minus_side && smc_uses(&call->arguments[0], SMC_USE_NORMAL))
        return SMC_REFUSE(call->arguments[0].sources[SMC_USE_NORMAL]->place,
                          "this uses 'normal' inside 'minus'; a facet has one normal, from plus to "
                          "minus, so use it outside, as in dot(minus(a), normal)");
    *result = call->arguments[0].tensor;
    smc_combine_sides(call->graph, call->builtin->scalar, result);
    return SUMAC_OK;
}

sumac_status smc_lower_upwind(const smc_call *call, smc_tensor *result)
{
    smc_graph *const graph = call->graph;
    const smc_operand *const given = &call->arguments[1];
    SMC_CHECK(require_no_side(call));
    smc_tensor normal, velocity = given->tensor;
    SMC_CHECK(smc_lower_normal(call, &normal));
    if (!smc_same_shape(velocity.shape, normal.shape))
        return SMC_REFUSE(given->start, "'upwind' needs a velocity here, which is %s, not %s",
                          smc_name_shape(normal.shape).text, smc_name_shape(velocity.shape).text);
    if (!smc_uses(given, SMC_USE_SIDES))
        smc_combine_sides(graph, smc_mean, &velocity);
    const smc_expr leaves_plus =
        smc_greater_equal(graph, smc_tensor_inner(graph, &velocity, &normal), SMC_ZERO);
    const smc_tensor minus = on_side(graph, &call->arguments[0].tensor, SMC_MINUS_SIDE);
    *result = on_side(graph, &call->arguments[0].tensor, 0);
    for (uint32_t i = 0; i < smc_shape_size(result->shape); i++)
        result->entries[i] =
            smc_apply(graph, SMC_OP_SELECT, leaves_plus, result->entries[i], minus.entries[i]);
    return SUMAC_OK;
}
