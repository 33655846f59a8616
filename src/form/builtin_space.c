/* What depends on the space: position, the test function and derivatives by position. */
#include "form/builtins.h"
#include "form/transform.h"

sumac_status smc_lower_coordinate(const smc_call *call, smc_tensor *result)
{
    const uint32_t axis = (uint32_t)(call->builtin->name[0] - 'x');
    *result = smc_scalar(smc_leaf_of(call->graph, SMC_LEAF_POSITION, axis));
    return SUMAC_OK;
}

static smc_tensor vector_of_leaves(const smc_call *call, smc_leaf leaf)
{
    smc_tensor result = {.shape = smc_vector_shape(call->dimension)};
    for (uint32_t axis = 0; axis < call->dimension; axis++)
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
    *result = smc_scalar(smc_constant(call->graph, 0x1.921fb54442d18p+1));
    return SUMAC_OK;
}

sumac_status smc_lower_test(const smc_call *call, smc_tensor *result)
{
    const smc_operand *const field = &call->arguments[0];
    if (!(field->traits & SMC_IS_FIELD))
        return SMC_REFUSE(call->script, field->start,
                          "'test' needs the name of a field, as in test(u) or test(u).x");
    result->shape = field->tensor.shape;
    for (uint32_t i = 0; i < smc_shape_size(result->shape); i++)
        result->entries[i] = smc_leaf_of(call->graph, SMC_LEAF_TEST,
                                         call->graph->nodes[field->tensor.entries[i]].index);
    return SUMAC_OK;
}

typedef struct direction {
    smc_graph *graph;
    uint32_t axis;
    bool met_derivative, met_points;
} direction;

static smc_expr derive_leaf(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)self;
    direction *const along = data;
    if (leaf == SMC_LEAF_POSITION)
        return index == along->axis ? SMC_ONE : SMC_ZERO;
    along->met_points |= leaf == SMC_LEAF_POINT;
    if (leaf != SMC_LEAF_FIELD && leaf != SMC_LEAF_TEST && leaf != SMC_LEAF_NODAL)
        return SMC_ZERO;
    along->met_derivative |= index % SMC_SLOTS != 0;
    return smc_leaf_of(along->graph, leaf, index + 1 + along->axis);
}

/* The derivatives of the argument by x, y and z; zero beyond the dimension. */
typedef struct partials {
    smc_tensor by[3];
} partials;

static sumac_status find_partials(const smc_call *call, partials *result)
{
    const smc_operand *const operand = &call->arguments[0];
    if (operand->traits & SMC_USES_NORMAL)
        return SMC_REFUSE(call->script, call->place, "'%s' cannot differentiate the normal",
                          call->builtin->name);
    *result = (partials){0};
    for (uint32_t axis = 0; axis < call->dimension; axis++) {
        direction along = {.graph = call->graph, .axis = axis};
        smc_graph_chain(call->graph, operand->tensor.entries, smc_shape_size(operand->tensor.shape),
                        derive_leaf, &along, result->by[axis].entries);
        if (along.met_points)
            return SMC_REFUSE(call->script, call->place,
                              "'%s' cannot differentiate a parameter that is given at quadrature "
                              "points",
                              call->builtin->name);
        if (along.met_derivative)
            return SMC_REFUSE(call->script, call->place,
                              "'%s' would need second derivatives of a field, a test function or "
                              "nodal values; integrate by parts",
                              call->builtin->name);
    }
    return SUMAC_OK;
}

sumac_status smc_lower_grad(const smc_call *call, smc_tensor *result)
{
    const smc_tensor_shape shape = call->arguments[0].tensor.shape;
    if (shape.rank == 2)
        return SMC_REFUSE_SHAPES(call, "a scalar or a vector");
    partials d;
    SMC_CHECK(find_partials(call, &d));
    result->shape = shape.rank == 0 ? smc_vector_shape(call->dimension)
                                    : smc_matrix_shape(shape.rows, call->dimension);
    for (uint32_t i = 0; i < shape.rows; i++)
        for (uint32_t axis = 0; axis < call->dimension; axis++)
            result->entries[i * call->dimension + axis] = d.by[axis].entries[i];
    return SUMAC_OK;
}

sumac_status smc_lower_div(const smc_call *call, smc_tensor *result)
{
    const smc_tensor_shape shape = call->arguments[0].tensor.shape;
    if (shape.rank == 0 || (shape.rank == 1 ? shape.rows : shape.columns) != call->dimension)
        return SMC_REFUSE_SHAPES(call, "a vector, or a matrix of rows, of the space's dimension");
    partials d;
    SMC_CHECK(find_partials(call, &d));
    *result = (smc_tensor){.shape = {shape.rank - 1, shape.rank == 1 ? 1 : shape.rows, 1}};
    for (uint32_t i = 0; i < result->shape.rows; i++)
        for (uint32_t axis = 0; axis < call->dimension; axis++)
            result->entries[i] = smc_add(call->graph, result->entries[i],
                                         d.by[axis].entries[i * call->dimension + axis]);
    return SUMAC_OK;
}

static smc_expr rotation(smc_graph *graph, const partials *d, uint32_t i, uint32_t j)
{
    return smc_subtract(graph, d->by[i].entries[j], d->by[j].entries[i]);
}

sumac_status smc_lower_curl(const smc_call *call, smc_tensor *result)
{
    const smc_tensor_shape shape = call->arguments[0].tensor.shape;
    const bool is_spatial = smc_same_shape(shape, smc_vector_shape(3));
    const bool is_planar = call->dimension == 2 && shape.rank < 2 && shape.rows == shape.rank + 1;
    if (!is_spatial && !is_planar)
        return SMC_REFUSE_SHAPES(call,
                                 "a vector of 3 or, in two dimensions, a vector of 2 or a scalar");
    partials d;
    SMC_CHECK(find_partials(call, &d));
    if (is_spatial) {
        result->shape = shape;
        for (uint32_t i = 0; i < 3; i++)
            result->entries[i] = rotation(call->graph, &d, (i + 1) % 3, (i + 2) % 3);
    } else if (shape.rank == 1) {
        *result = smc_scalar(rotation(call->graph, &d, 0, 1));
    } else {
        *result = (smc_tensor){smc_vector_shape(2),
                               {d.by[1].entries[0], smc_negate(call->graph, d.by[0].entries[0])}};
    }
    return SUMAC_OK;
}
