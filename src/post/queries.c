/* The names, shapes, nodal values and extremes of results. */
#include "post/results.h"

#include "base/memory.h"
#include "post/components.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

sumac_status smc_results_find(const sumac_results *results, const char *name, uint32_t *index)
{
    for (*index = 0; *index < results->count; ++*index)
        if (strcmp(results->list[*index].name, name) == 0)
            return SUMAC_OK;
    smc_text names = {0};
    for (uint32_t k = 0; k < results->count; k++)
        smc_text_add(&names, "%s'%s'", k > 0 ? ", " : "", results->list[k].name);
    smc_error_set(&results->context->error, "%s: unknown field or output '%s'; the form has %s",
                  results->snapshot.problem->form->name, name, smc_text_string(&names));
    smc_text_release(&names);
    return SUMAC_ERROR_INPUT;
}

static sumac_status find_component(const smc_result *result, const char *suffix,
                                   uint32_t *component, smc_error *error)
{
    const uint32_t width = result->shape.rows * result->shape.columns;
    *component = result->shape.rank > 0 && width > 1 ? SMC_MAGNITUDE : 0;
    if (!*suffix)
        return SUMAC_OK;
    for (*component = 0; *component < width; ++*component)
        if (strcmp(smc_component_suffix(result->shape, *component).text, suffix) == 0)
            return SUMAC_OK;
    const char *const name = result->name;
    if (result->shape.rank == 0)
        return SMC_FAIL(error, SUMAC_ERROR_INPUT, "there is no %s%s: %s is a scalar", name, suffix,
                        name);
    return SMC_FAIL(error, SUMAC_ERROR_INPUT,
                    "there is no %s%s: the components run from %s%s to %s%s", name, suffix, name,
                    smc_component_suffix(result->shape, 0).text, name,
                    smc_component_suffix(result->shape, width - 1).text);
}

sumac_status smc_results_find_quantity(const sumac_results *results, const char *quantity,
                                       uint32_t *index, uint32_t *component)
{
    smc_error *const error = &results->context->error;
    sumac_status status = SUMAC_OK;
    char *name = NULL;
    const size_t length = strcspn(quantity, ".[");
    SMC_TRY(smc_copy_string(error, quantity, &name));
    name[length] = '\0';
    SMC_TRY(smc_results_find(results, name, index));
    SMC_TRY(find_component(&results->list[*index], quantity + length, component, error));
done:
    free(name);
    return status;
}

sumac_status smc_results_check_room(const sumac_results *results, const char *function,
                                    const char *name, const double *values, int64_t count,
                                    uint64_t needed)
{
    smc_error *const error = &results->context->error;
    if (!values)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: values is NULL", function);
    if (count < 0 || (uint64_t)count != needed)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: '%s' has %" PRIu64 " values, but the count is %" PRId64, function,
                        name, needed, count);
    return SUMAC_OK;
}

const char *sumac_results_name(const sumac_results *results, int32_t index)
{
    return results && index >= 0 && (uint32_t)index < results->count ? results->list[index].name
                                                                     : NULL;
}

sumac_status sumac_results_shape(const sumac_results *results, const char *name, int32_t *rank,
                                 int32_t *rows, int32_t *columns)
{
    uint32_t index = 0;
    if (!results)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&results->context->error, name);
    SMC_CHECK(smc_results_find(results, name, &index));
    smc_give_shape(results->list[index].shape, rank, rows, columns);
    return SUMAC_OK;
}

sumac_status sumac_results_check(const sumac_results *results, const char *quantity)
{
    uint32_t index = 0, component = 0;
    if (!results)
        return SUMAC_ERROR_ARGUMENT;
    if (quantity) {
        SMC_CHECK(smc_results_find_quantity(results, quantity, &index, &component));
        return smc_results_check_supplied(results, index);
    }
    for (; index < results->count; index++)
        SMC_CHECK(smc_results_check_supplied(results, index));
    return SUMAC_OK;
}

int64_t sumac_results_node_count(const sumac_results *results)
{
    return results ? results->sampling.space->node_count : 0;
}

sumac_status sumac_results_copy_nodes(const sumac_results *results, int64_t count, int64_t *numbers,
                                      double *coordinates)
{
    if (!results)
        return SUMAC_ERROR_ARGUMENT;
    const smc_space *const space = results->sampling.space;
    if (count != space->node_count)
        return SMC_FAIL(&results->context->error, SUMAC_ERROR_ARGUMENT,
                        "%s: there are %" PRIu32 " nodes, but the count is %" PRId64, __func__,
                        space->node_count, count);
    if (numbers)
        memcpy(numbers, space->node_numbers, (size_t)count * sizeof *numbers);
    if (coordinates)
        memcpy(coordinates, results->sampling.positions, 3 * (size_t)count * sizeof *coordinates);
    return SUMAC_OK;
}

sumac_status sumac_results_copy(sumac_results *results, const char *name, double *values,
                                int64_t count)
{
    uint32_t index = 0;
    const double *found = NULL;
    if (!results)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&results->context->error, name);
    SMC_CHECK(smc_results_find(results, name, &index));
    const uint64_t needed =
        (uint64_t)results->sampling.space->node_count * smc_shape_size(results->list[index].shape);
    SMC_CHECK(smc_results_check_room(results, __func__, name, values, count, needed));
    SMC_CHECK(smc_results_values(results, index, &found));
    memcpy(values, found, needed * sizeof *values);
    return SUMAC_OK;
}

typedef struct extreme {
    double value;
    uint32_t point;
} extreme;

static void give_extreme(const smc_sampling *sampling, extreme found, double *value, double *place)
{
    if (value)
        *value = found.value;
    if (place)
        memcpy(place, sampling->positions + 3 * (size_t)smc_point_node(sampling, found.point),
               3 * sizeof *place);
}

sumac_status sumac_results_extremes(sumac_results *results, const char *quantity, double *least,
                                    double *most, double *least_point, double *most_point)
{
    uint32_t index = 0, component = 0;
    const double *values = NULL;
    extreme low = {HUGE_VAL, 0}, high = {-HUGE_VAL, 0};
    if (!results)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&results->context->error, quantity);
    SMC_CHECK(smc_results_find_quantity(results, quantity, &index, &component));
    SMC_CHECK(smc_results_values(results, index, &values));
    const uint32_t width = smc_shape_size(results->list[index].shape);
    for (uint32_t point = 0; point < results->sampling.point_count; point++, values += width) {
        const double value = smc_component_value(values, width, component);
        if (value < low.value)
            low = (extreme){value, point};
        if (value > high.value)
            high = (extreme){value, point};
    }
    give_extreme(&results->sampling, low, least, least_point);
    give_extreme(&results->sampling, high, most, most_point);
    return SUMAC_OK;
}
