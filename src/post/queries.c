/* The names, shapes and nodal values of results. */
#include "post/results.h"

#include <inttypes.h>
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

int64_t sumac_results_node_count(const sumac_results *results)
{
    return results ? results->sampling.space->node_count : 0;
}

sumac_status sumac_results_copy_nodes(sumac_results *results, int64_t count, int64_t *numbers,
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
