/* A problem's functionals, and which of them its plans are to have. */
#include "assemble/problem.h"

#include "base/memory.h"

#include <string.h>

static size_t index_of(const sumac_problem *problem, const char *name)
{
    size_t k = 0;
    while (k < problem->functional_count && strcmp(problem->functionals[k].name, name) != 0)
        k++;
    return k;
}

sumac_status smc_problem_add_functional(sumac_problem *problem, const smc_functional *statement,
                                        smc_problem_functional **functional)
{
    const size_t index = index_of(problem, statement->name);
    SMC_CHECK(
        SMC_RESERVE(problem->error, problem->functionals, problem->functional_capacity, index + 1));
    *functional = &problem->functionals[index];
    if (index < problem->functional_count)
        return SUMAC_OK;
    problem->functional_count++;
    **functional =
        (smc_problem_functional){.name = statement->name, .shape = statement->value.shape};
    return SMC_NEW(problem->error, (*functional)->parameter_domains,
                   problem->form->parameter_count);
}

uint8_t smc_problem_needs(const sumac_problem *problem, uint32_t parameter)
{
    uint8_t domains = problem->assembly_domains[parameter];
    for (size_t k = 0; k < problem->functional_count; k++)
        if (problem->functionals[k].is_requested)
            domains |= problem->functionals[k].parameter_domains[parameter];
    return domains;
}

const char *sumac_problem_functional_name(const sumac_problem *problem, int32_t index)
{
    return problem && index >= 0 && (size_t)index < problem->functional_count
               ? problem->functionals[index].name
               : NULL;
}

static sumac_status find(const sumac_problem *problem, const char *function, const char *name,
                         size_t *index)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    if (!name)
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT, "%s: the name is NULL", function);
    *index = index_of(problem, name);
    if (*index < problem->functional_count)
        return SUMAC_OK;
    smc_text names = {0};
    for (size_t k = 0; k < problem->functional_count; k++)
        smc_text_add(&names, "%s'%s'", k > 0 ? ", " : "", problem->functionals[k].name);
    smc_error_set(problem->error, "%s: unknown functional '%s'; the form has %s",
                  problem->form->name, name,
                  problem->functional_count > 0 ? smc_text_string(&names) : "none");
    smc_text_release(&names);
    return SUMAC_ERROR_INPUT;
}

sumac_status sumac_problem_functional(const sumac_problem *problem, const char *functional,
                                      int32_t *rank, int32_t *rows, int32_t *columns)
{
    size_t index = 0;
    SMC_CHECK(find(problem, __func__, functional, &index));
    const smc_tensor_shape shape = problem->functionals[index].shape;
    if (rank)
        *rank = (int32_t)shape.rank;
    if (rows)
        *rows = (int32_t)shape.rows;
    if (columns)
        *columns = (int32_t)shape.columns;
    return SUMAC_OK;
}

sumac_status sumac_problem_request(sumac_problem *problem, const char *functional)
{
    size_t index = 0;
    SMC_CHECK(find(problem, __func__, functional, &index));
    problem->functionals[index].is_requested = true;
    return SUMAC_OK;
}
