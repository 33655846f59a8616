/* The values that a form is written in: position, time, the cell and the test function. */
#include "form/builtins.h"

sumac_status smc_lower_coordinate(const smc_call *call, smc_tensor *result)
{
    const uint32_t axis = (uint32_t)(call->builtin->name[0] - 'x');
    *result = smc_scalar(smc_leaf_of(call->graph, SMC_LEAF_POSITION, axis));
    return SUMAC_OK;
}

static smc_tensor vector_of_leaves(const smc_call *call, smc_leaf leaf)
{
    smc_tensor result = {.shape = smc_vector_shape(call->dimension)};
    for (uint32_t axis = 0; axis < call->frame.dimension; axis++)
        result.entries[axis] = smc_leaf_of(call->graph, leaf, axis);
    return result;
}

sumac_status smc_lower_position(const smc_call *call, smc_tensor *result)
{
    *result = vector_of_leaves(call, SMC_LEAF_POSITION);
    return SUMAC_OK;
}

sumac_status smc_lower_normal(const smc_call *call, smc_tensor *result)
{
    *result = vector_of_leaves(call, SMC_LEAF_NORMAL);
    return SUMAC_OK;
}

sumac_status smc_lower_identity(const smc_call *call, smc_tensor *result)
{
    *result = smc_tensor_identity(call->dimension);
    return SUMAC_OK;
}

sumac_status smc_lower_dim(const smc_call *call, smc_tensor *result)
{
    *result = smc_scalar(smc_constant(call->graph, call->dimension));
    return SUMAC_OK;
}

sumac_status smc_lower_pi(const smc_call *call, smc_tensor *result)
{
    *result = smc_scalar(smc_constant(call->graph, SMC_PI));
    return SUMAC_OK;
}

sumac_status smc_lower_test(const smc_call *call, smc_tensor *result)
{
    const smc_operand *const field = &call->arguments[0];
    if (!(field->traits & SMC_IS_FIELD))
        return SMC_REFUSE(field->start,
                          "'test' needs the name of a field, as in test(u) or test(u).x");
    *result = call->test_functions[field->field];
    return SUMAC_OK;
}

sumac_status smc_lower_time(const smc_call *call, smc_tensor *result)
{
    *result = smc_scalar(smc_leaf_of(call->graph, SMC_LEAF_SETTING, SMC_SETTING_TIME));
    return SUMAC_OK;
}

sumac_status smc_lower_order(const smc_call *call, smc_tensor *result)
{
    *result = smc_scalar(smc_constant(call->graph, call->frame.order));
    return SUMAC_OK;
}

sumac_status smc_lower_diameter(const smc_call *call, smc_tensor *result)
{
    *result = smc_scalar(smc_leaf_of(call->graph, SMC_LEAF_DIAMETER, 0));
    if (call->is_interior)
        smc_combine_sides(call->graph, smc_mean, result);
    return SUMAC_OK;
}
