/* What a caller may ask about a problem's fields and unknowns. */
#include "assemble/problem.h"

#include <inttypes.h>
#include <string.h>

int32_t sumac_problem_order(const sumac_problem *problem)
{
    return problem ? (int32_t)problem->frame.order : -1;
}

int32_t sumac_problem_field_count(const sumac_problem *problem)
{
    return problem ? (int32_t)problem->form->field_count : 0;
}

const char *sumac_problem_field_name(const sumac_problem *problem, int32_t index)
{
    if (index < 0 || index >= sumac_problem_field_count(problem))
        return NULL;
    return problem->form->fields[index].declared.name;
}

sumac_status smc_problem_field_named(const sumac_problem *problem, const char *function,
                                     const char *name, const smc_problem_field **field)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    if (!name)
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT, "%s: field is NULL", function);
    uint32_t index = 0;
    SMC_CHECK(smc_find_field(problem->form, name, strlen(name), &index));
    *field = &problem->fields[index];
    return SUMAC_OK;
}

sumac_status sumac_problem_field(const sumac_problem *problem, const char *field,
                                 int32_t *components, int32_t *order, int32_t *is_discontinuous,
                                 int64_t *first_unknown)
{
    const smc_problem_field *own = NULL;
    SMC_CHECK(smc_problem_field_named(problem, __func__, field, &own));
    if (components)
        *components = (int32_t)own->components;
    if (order)
        *order = (int32_t)own->space->order;
    if (is_discontinuous)
        *is_discontinuous = own->space->is_discontinuous;
    if (first_unknown)
        *first_unknown = own->first_unknown;
    return SUMAC_OK;
}

sumac_status sumac_problem_nodes(const sumac_problem *problem, const char *field, int64_t *count,
                                 const int64_t **numbers, const double **coordinates)
{
    const smc_problem_field *own = NULL;
    SMC_CHECK(smc_problem_field_named(problem, __func__, field, &own));
    if (count)
        *count = own->space->node_count;
    if (numbers)
        *numbers = own->space->node_numbers;
    if (coordinates)
        *coordinates = own->space->positions;
    return SUMAC_OK;
}

sumac_status sumac_problem_copy_cell_nodes(const sumac_problem *problem, const char *field,
                                           sumac_cell_type type, int64_t *nodes, int64_t capacity,
                                           int32_t *nodes_per_cell)
{
    const smc_problem_field *own = NULL;
    if (nodes_per_cell)
        *nodes_per_cell = 0;
    SMC_CHECK(smc_problem_field_named(problem, __func__, field, &own));
    SMC_CHECK(smc_check_cell_type(type, problem->error));
    const uint32_t width = own->space->elements[type].function_count;
    const int64_t count = (int64_t)width * problem->mesh->blocks[type].count;
    if (nodes_per_cell)
        *nodes_per_cell = (int32_t)width;
    if (nodes && capacity < count)
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the %s cells need room for %" PRId64
                        " nodes of '%s', but there is room for %" PRId64,
                        __func__, smc_cell_of(type)->name, count, field, capacity);
    for (int64_t k = 0; nodes && k < count; k++)
        nodes[k] = own->space->cell_nodes[type][k];
    return SUMAC_OK;
}

int64_t sumac_problem_unknown_count(const sumac_problem *problem)
{
    return problem ? problem->unknown_count : 0;
}

smc_unknown smc_problem_unknown(const sumac_problem *problem, uint32_t unknown)
{
    uint32_t f = problem->form->field_count - 1;
    while (unknown < problem->fields[f].first_unknown)
        f--;
    const smc_problem_field *const field = &problem->fields[f];
    const uint32_t node = (unknown - field->first_unknown) / field->components;
    const uint32_t component = (unknown - field->first_unknown) % field->components;
    return (smc_unknown){f, node, component,
                         problem->fixed &&
                             problem->fixed[field->first_node + node] >> component & 1};
}

sumac_status sumac_problem_unknown(const sumac_problem *problem, int64_t unknown,
                                   const char **field, int64_t *node, int32_t *component,
                                   int32_t *is_fixed)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    if (unknown < 0 || unknown >= problem->unknown_count)
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT,
                        "there is no unknown %" PRId64 " among %" PRIu32, unknown,
                        problem->unknown_count);
    const smc_unknown own = smc_problem_unknown(problem, (uint32_t)unknown);
    if (field)
        *field = problem->form->fields[own.field].declared.name;
    if (node)
        *node = own.node;
    if (component)
        *component = (int32_t)own.component;
    if (is_fixed)
        *is_fixed = own.is_fixed;
    return SUMAC_OK;
}
