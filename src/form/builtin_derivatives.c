/* Derivatives by position, by time and by a name. */
#include "form/builtins.h"
#include "form/transform.h"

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

static sumac_status refuse_use(const smc_call *call, smc_use use, const char *what)
{
    if (smc_uses(&call->arguments[0], use))
        return SMC_REFUSE(call->place, "'%s' cannot differentiate %s", call->builtin->name, what);
    return SUMAC_OK;
}

/* Entry `i` of a vector of 3, turned a quarter about the axis y with its axial part dropped. */
static smc_expr turned(smc_graph *graph, const smc_expr *entries, size_t stride, uint32_t i)
{
    return i == 0 ? smc_negate(graph, entries[2 * stride]) : i == 2 ? entries[0] : SMC_ZERO;
}

/* Around the axis components stay the same, and directions turn. An index of any size but 3 does
 * not run over directions. */
static void find_hoop_derivative(smc_graph *graph, const smc_tensor *a, smc_expr *result)
{
    const size_t rows = a->shape.rows, columns = a->shape.columns;
    const smc_expr radius = smc_leaf_of(graph, SMC_LEAF_POSITION, 0);
    for (uint32_t i = 0; i < rows; i++) {
        for (uint32_t j = 0; j < columns; j++) {
            const smc_expr by_row =
                rows == 3 ? turned(graph, a->entries + j, columns, i) : SMC_ZERO;
            const smc_expr by_column =
                columns == 3 ? turned(graph, a->entries + i * columns, 1, j) : SMC_ZERO;
            result[i * columns + j] = smc_divide(graph, smc_add(graph, by_row, by_column), radius);
        }
    }
}

static sumac_status find_partials(const smc_call *call, partials *result)
{
    const smc_operand *const operand = &call->arguments[0];
    SMC_CHECK(refuse_use(call, SMC_USE_NORMAL, "the normal"));
    SMC_CHECK(refuse_use(call, SMC_USE_HISTORY, "a history"));
    *result = (partials){0};
    if (call->frame.is_axisymmetric)
        find_hoop_derivative(call->graph, &operand->tensor, result->by[2].entries);
    for (uint32_t axis = 0; axis < call->frame.dimension; axis++) {
        direction along = {.graph = call->graph, .axis = axis};
        smc_graph_chain(call->graph, operand->tensor.entries, smc_shape_size(operand->tensor.shape),
                        derive_leaf, &along, result->by[axis].entries);
        if (along.met_points)
            return SMC_REFUSE(call->place,
                              "'%s' cannot differentiate a parameter that is given at quadrature "
                              "points",
                              call->builtin->name);
        if (along.met_derivative)
            return SMC_REFUSE(call->place,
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

typedef struct timeline {
    smc_graph *graph;
    bool met_highest;
} timeline;

static smc_expr rate_of_leaf(void *data, smc_expr self, smc_leaf leaf, uint32_t index)
{
    (void)self;
    timeline *const along = data;
    if (leaf == SMC_LEAF_SETTING && index == SMC_SETTING_TIME)
        return SMC_ONE;
    if (leaf != SMC_LEAF_FIELD)
        return SMC_ZERO;
    along->met_highest |= smc_rate_of(index) == SMC_RATES - 1;
    return smc_leaf_of(along->graph, leaf, index + (1U << SMC_RATE_SHIFT));
}

sumac_status smc_lower_dt(const smc_call *call, smc_tensor *result)
{
    const smc_operand *const operand = &call->arguments[0];
    SMC_CHECK(refuse_use(call, SMC_USE_TEST, "the test function"));
    SMC_CHECK(refuse_use(call, SMC_USE_HISTORY, "a history"));
    timeline along = {.graph = call->graph};
    result->shape = operand->tensor.shape;
    smc_graph_chain(call->graph, operand->tensor.entries, smc_shape_size(result->shape),
                    rate_of_leaf, &along, result->entries);
    if (along.met_highest)
        return SMC_REFUSE(call->place, "'dt' would need a third derivative of a field in time");
    return SUMAC_OK;
}

/* The indices of the result are those of the first argument, then those of the second. */
sumac_status smc_lower_diff(const smc_call *call, smc_tensor *result)
{
    const smc_tensor *const a = &call->arguments[0].tensor;
    const smc_operand *const by = &call->arguments[1];
    const smc_tensor_shape shape = by->tensor.shape;
    if (a->shape.rank + shape.rank > 2)
        return SMC_REFUSE_SHAPES(call, "a scalar and anything, or two vectors");
    const smc_excerpt name = call->step[-1].name;
    if (!(call->arguments[0].varied_names & smc_varied_mark(by)))
        return SMC_REFUSE(call->arguments[0].start,
                          "this is not written in terms of the name '%.*s', so 'diff' would give 0",
                          name.length, name.text);
    result->shape = a->shape.rank == 0 ? shape
                    : shape.rank == 0  ? a->shape
                                       : smc_matrix_shape(a->shape.rows, shape.rows);
    for (uint32_t j = 0; j < smc_shape_size(shape); j++) {
        smc_expr column[SMC_MAX_COMPONENTS];
        const smc_expr variation =
            smc_leaf_of(call->graph, SMC_LEAF_VARIABLE, by->first_variation + j);
        smc_graph_differentiate(call->graph, a->entries, smc_shape_size(a->shape), variation,
                                column);
        for (uint32_t i = 0; i < smc_shape_size(a->shape); i++)
            result->entries[i * smc_shape_size(shape) + j] = column[i];
    }
    return SUMAC_OK;
}
