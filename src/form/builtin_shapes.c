/* Building vectors and matrices, and taking them apart. */
#include "base/memory.h"
#include "form/builtins.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

sumac_status smc_lower_list(const smc_call *call, smc_tensor *result)
{
    const smc_tensor_shape item = call->arguments[0].tensor.shape;
    if (call->count > SMC_MAX_EXTENT)
        return SMC_REFUSE(call->place, "a list has at most %d items, not %" PRIu32, SMC_MAX_EXTENT,
                          call->count);
    if (item.rank == 2)
        return SMC_REFUSE(call->arguments[0].start,
                          "a list holds scalars or vectors, not matrices");
    for (size_t i = 0; i < call->count; i++) {
        const smc_operand *const next = &call->arguments[i];
        if (!smc_same_shape(next->tensor.shape, item))
            return SMC_REFUSE(next->start, "this item is %s, but the first is %s%s",
                              smc_name_shape(next->tensor.shape).text, smc_name_shape(item).text,
                              next->tensor.shape.rank == item.rank ? "" : "; concat joins those");
        memcpy(&result->entries[i * item.rows], next->tensor.entries, item.rows * sizeof(smc_expr));
    }
    result->shape = (smc_tensor_shape){item.rank + 1, call->count, item.rows};
    return SUMAC_OK;
}

static sumac_status read_index(const smc_call *call, const smc_operand *index, double *number)
{
    *number = smc_whole_number(call->graph, index);
    if (isnan(*number))
        return SMC_REFUSE(index->start, "an index must be a constant whole number");
    return SUMAC_OK;
}

/* An end that is left out is infinite. */
sumac_status smc_lower_range(const smc_call *call, smc_tensor *result)
{
    for (uint32_t i = 0; i < 2; i++) {
        double number = 0;
        SMC_CHECK(read_index(call, &call->arguments[i], &number));
    }
    return smc_lower_list(call, result);
}

/* What an index takes of one axis. A range keeps the axis, even with one entry. */
typedef struct selection {
    uint32_t first, count;
    bool is_kept;
} selection;

static sumac_status narrow(const smc_call *call, const smc_operand *index, selection *axis)
{
    const smc_tensor_shape shape = call->arguments[0].tensor.shape;
    double first = 0;
    if (!(index->traits & SMC_IS_RANGE)) {
        SMC_CHECK(read_index(call, index, &first));
        if (first < 0 || first >= axis->count)
            return SMC_REFUSE(index->start, "%s has no index %g; x, y and z are 0, 1 and 2",
                              smc_name_shape(shape).text, first);
        *axis = (selection){(uint32_t)first, 1, false};
        return SUMAC_OK;
    }
    first = call->graph->nodes[index->tensor.entries[0]].value;
    const double stated = call->graph->nodes[index->tensor.entries[1]].value;
    const double end = stated == INFINITY ? axis->count : stated;
    if (first < 0 || end <= first || end > axis->count)
        return SMC_REFUSE(index->start,
                          "%s has no range %g:%g; a range counts from 0, and leaves out its end",
                          smc_name_shape(shape).text, first, end);
    *axis = (selection){(uint32_t)first, (uint32_t)(end - first), true};
    return SUMAC_OK;
}

sumac_status smc_lower_index(const smc_call *call, smc_tensor *result)
{
    const smc_tensor *const whole = &call->arguments[0].tensor;
    const smc_tensor_shape shape = whole->shape;
    if (shape.rank == 0 && whole->entries[0] == smc_leaf_of(call->graph, SMC_LEAF_POSITION, 0))
        return SMC_REFUSE(call->place, "x is a scalar; the vector of x, y and z is 'position'");
    if (call->count - 1 > shape.rank)
        return SMC_REFUSE(call->place, "%s cannot take %" PRIu32 " %s", smc_name_shape(shape).text,
                          call->count - 1, call->count == 2 ? "index" : "indices");
    selection rows = {0, shape.rows, true}, columns = {0, shape.columns, shape.rank == 2};
    for (uint32_t i = 1; i < call->count; i++)
        SMC_CHECK(narrow(call, &call->arguments[i], i == 1 ? &rows : &columns));
    for (uint32_t i = 0; i < rows.count; i++)
        for (uint32_t j = 0; j < columns.count; j++)
            result->entries[i * columns.count + j] =
                whole->entries[(rows.first + i) * shape.columns + columns.first + j];
    const uint32_t rank = (uint32_t)rows.is_kept + columns.is_kept;
    result->shape = rank == 2 ? smc_matrix_shape(rows.count, columns.count)
                              : smc_space_shape(rank, rows.count * columns.count);
    return SUMAC_OK;
}

sumac_status smc_lower_concat(const smc_call *call, smc_tensor *result)
{
    smc_tensor_shape shape = smc_vector_shape(0);
    for (uint32_t i = 0; i < call->count && shape.rank < 2; i++)
        if (call->arguments[i].tensor.shape.rank == 2)
            shape = smc_matrix_shape(0, call->arguments[i].tensor.shape.columns);
    for (uint32_t i = 0; i < call->count; i++) {
        const smc_operand *const part = &call->arguments[i];
        const smc_tensor_shape given = part->tensor.shape;
        const uint32_t size = smc_shape_size(given);
        if (shape.rank == 2 &&
            (given.rank == 0 || (given.rank == 1 ? given.rows : given.columns) != shape.columns))
            return SMC_REFUSE(part->start, "'concat' needs rows of %" PRIu32 " here, not %s",
                              shape.columns, smc_name_shape(given).text);
        if (shape.rows + size / shape.columns > SMC_MAX_EXTENT)
            return SMC_REFUSE(call->place, "'concat' would give more than %d %s", SMC_MAX_EXTENT,
                              shape.rank == 2 ? "rows" : "entries");
        memcpy(&result->entries[smc_shape_size(shape)], part->tensor.entries,
               size * sizeof(smc_expr));
        shape.rows += size / shape.columns;
    }
    result->shape = shape;
    return SUMAC_OK;
}

static sumac_status read_size(const smc_call *call, uint32_t argument, uint32_t least,
                              uint32_t *size)
{
    const double number = smc_whole_number(call->graph, &call->arguments[argument]);
    if (!(number >= least && number <= SMC_MAX_EXTENT))
        return SMC_REFUSE(call->arguments[argument].start,
                          "'%s' needs a constant whole number from %" PRIu32 " to %d here",
                          call->builtin->name, least, SMC_MAX_EXTENT);
    *size = (uint32_t)number;
    return SUMAC_OK;
}

sumac_status smc_lower_embed(const smc_call *call, smc_tensor *result)
{
    const smc_tensor *const part = &call->arguments[0].tensor;
    uint32_t size = 0;
    if (part->shape.rank == 0)
        return SMC_REFUSE_SHAPES(call, "a vector or a matrix, and a size");
    SMC_CHECK(read_size(call, 1, SMC_MAX(part->shape.rows, part->shape.columns), &size));
    *result = smc_tensor_resize(part, smc_space_shape(part->shape.rank, size));
    return SUMAC_OK;
}

sumac_status smc_lower_zeros(const smc_call *call, smc_tensor *result)
{
    *result = (smc_tensor){.shape = {call->count, 1, 1}};
    SMC_CHECK(read_size(call, 0, 1, &result->shape.rows));
    return call->count == 2 ? read_size(call, 1, 1, &result->shape.columns) : SUMAC_OK;
}

sumac_status smc_lower_sized_identity(const smc_call *call, smc_tensor *result)
{
    uint32_t size = 0;
    SMC_CHECK(read_size(call, 0, 1, &size));
    *result = smc_tensor_identity(size);
    return SUMAC_OK;
}
