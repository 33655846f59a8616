/* A problem's functionals and outputs, and which of them its plans are to have. */
#include "assemble/problem.h"

#include "base/memory.h"

#include <string.h>

static const char *const words[SMC_REQUEST_KINDS] = {"functional", "output"};

static size_t index_of(const smc_requestables *all, const char *name)
{
    size_t k = 0;
    while (k < all->count && strcmp(all->list[k].name, name) != 0)
        k++;
    return k;
}

sumac_status smc_problem_offer(sumac_problem *problem, smc_request_kind kind, const char *name,
                               smc_tensor_shape shape, smc_requestable **offered)
{
    smc_requestables *const all = &problem->requestables[kind];
    const size_t index = index_of(all, name);
    SMC_CHECK(SMC_RESERVE(problem->error, all->list, all->capacity, index + 1));
    *offered = &all->list[index];
    if (index < all->count)
        return SUMAC_OK;
    all->count++;
    **offered = (smc_requestable){.name = name, .shape = shape};
    return SMC_NEW(problem->error, (*offered)->parameter_domains, problem->form->parameter_count);
}

void smc_problem_keep_requests(sumac_problem *problem, const sumac_problem *earlier)
{
    for (smc_request_kind kind = 0; kind < SMC_REQUEST_KINDS; kind++) {
        const smc_requestables *const from = &earlier->requestables[kind];
        const smc_requestables *const to = &problem->requestables[kind];
        for (size_t k = 0; k < SMC_MIN(from->count, to->count); k++)
            to->list[k].is_requested = from->list[k].is_requested;
    }
}

void smc_problem_release_requests(sumac_problem *problem)
{
    for (smc_request_kind kind = 0; kind < SMC_REQUEST_KINDS; kind++) {
        const smc_requestables *const all = &problem->requestables[kind];
        for (size_t k = 0; k < all->count; k++)
            free(all->list[k].parameter_domains);
        free(all->list);
    }
}

bool smc_problem_wants_outputs(const sumac_problem *problem)
{
    const smc_requestables *const all = &problem->requestables[SMC_OUTPUTS];
    for (size_t k = 0; k < all->count; k++)
        if (all->list[k].is_requested)
            return true;
    return false;
}

uint8_t smc_problem_needs(const sumac_problem *problem, uint32_t parameter)
{
    uint8_t domains = problem->assembly_domains[parameter];
    for (smc_request_kind kind = 0; kind < SMC_REQUEST_KINDS; kind++) {
        const smc_requestables *const all = &problem->requestables[kind];
        for (size_t k = 0; k < all->count; k++)
            if (all->list[k].is_requested)
                domains |= all->list[k].parameter_domains[parameter];
    }
    return domains;
}

static const char *name_at(const sumac_problem *problem, smc_request_kind kind, int32_t index)
{
    return problem && index >= 0 && (size_t)index < problem->requestables[kind].count
               ? problem->requestables[kind].list[index].name
               : NULL;
}

static sumac_status find(const sumac_problem *problem, const char *function, smc_request_kind kind,
                         const char *name, size_t *index)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    if (!name)
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT, "%s: the name is NULL", function);
    const smc_requestables *const all = &problem->requestables[kind];
    *index = index_of(all, name);
    if (*index < all->count)
        return SUMAC_OK;
    smc_text names = {0};
    for (size_t k = 0; k < all->count; k++)
        smc_text_add(&names, "%s'%s'", k > 0 ? ", " : "", all->list[k].name);
    smc_error_set(problem->error, "%s: unknown %s '%s'; the form has %s", problem->form->name,
                  words[kind], name, all->count > 0 ? smc_text_string(&names) : "none");
    smc_text_release(&names);
    return SUMAC_ERROR_INPUT;
}

void smc_give_shape(smc_tensor_shape shape, int32_t *rank, int32_t *rows, int32_t *columns)
{
    if (rank)
        *rank = (int32_t)shape.rank;
    if (rows)
        *rows = (int32_t)shape.rows;
    if (columns)
        *columns = (int32_t)shape.columns;
}

const char *sumac_problem_functional_name(const sumac_problem *problem, int32_t index)
{
    return name_at(problem, SMC_FUNCTIONALS, index);
}

const char *sumac_problem_output_name(const sumac_problem *problem, int32_t index)
{
    return name_at(problem, SMC_OUTPUTS, index);
}

sumac_status sumac_problem_functional(const sumac_problem *problem, const char *functional,
                                      int32_t *rank, int32_t *rows, int32_t *columns)
{
    size_t index = 0;
    SMC_CHECK(find(problem, __func__, SMC_FUNCTIONALS, functional, &index));
    smc_give_shape(problem->requestables[SMC_FUNCTIONALS].list[index].shape, rank, rows, columns);
    return SUMAC_OK;
}

sumac_status sumac_problem_output(const sumac_problem *problem, const char *output, int32_t *rank,
                                  int32_t *rows, int32_t *columns)
{
    size_t index = 0;
    SMC_CHECK(find(problem, __func__, SMC_OUTPUTS, output, &index));
    smc_give_shape(problem->requestables[SMC_OUTPUTS].list[index].shape, rank, rows, columns);
    return SUMAC_OK;
}

sumac_status sumac_problem_request(sumac_problem *problem, const char *functional)
{
    size_t index = 0;
    SMC_CHECK(find(problem, __func__, SMC_FUNCTIONALS, functional, &index));
    problem->requestables[SMC_FUNCTIONALS].list[index].is_requested = true;
    return SUMAC_OK;
}

sumac_status sumac_problem_request_output(sumac_problem *problem, const char *output)
{
    size_t index = 0;
    SMC_CHECK(find(problem, __func__, SMC_OUTPUTS, output, &index));
    problem->requestables[SMC_OUTPUTS].list[index].is_requested = true;
    return SUMAC_OK;
}
