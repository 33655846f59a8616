/* The fields of a problem: their spaces, and what a caller may ask about them. */
#include "assemble/problem.h"

#include <inttypes.h>

/* Fields of one kind share a space. */
static sumac_status make_space(sumac_problem *problem, uint32_t index)
{
    const smc_field *const field = &problem->form->fields[index];
    const int64_t order = field->order + (field->has_own_order ? 0 : (int64_t)problem->frame.order);
    if (order < 0 || order > SMC_MAX_ORDER)
        return SMC_FAIL(problem->error, SUMAC_ERROR_UNSUPPORTED,
                        "its order would be %" PRId64 ", which is not from 0 to %d", order,
                        SMC_MAX_ORDER);
    for (uint32_t f = 0; f < index; f++) {
        smc_space *const space = problem->fields[f].space;
        if (space->order == order && space->is_discontinuous == field->is_discontinuous) {
            problem->fields[index].space = smc_space_retain(space);
            return SUMAC_OK;
        }
    }
    return smc_space_create(problem->mesh, (uint32_t)order, field->is_discontinuous,
                            &problem->fields[index].space);
}

sumac_status smc_problem_make_fields(sumac_problem *problem)
{
    const sumac_form *const form = problem->form;
    uint64_t nodes = 0, unknowns = 0;
    for (uint32_t f = 0; f < form->field_count; f++) {
        smc_problem_field *const field = &problem->fields[f];
        const sumac_status status = make_space(problem, f);
        if (status != SUMAC_OK) {
            smc_error_prefix(problem->error, "%s: field '%s': ", form->name,
                             form->fields[f].declared.name);
            return status;
        }
        field->components = smc_declared_size(&form->fields[f].declared, problem->frame.dimension);
        field->first_node = (uint32_t)nodes;
        field->first_unknown = (uint32_t)unknowns;
        nodes += field->space->node_count;
        unknowns += (uint64_t)field->space->node_count * field->components;
    }
    if (unknowns > SMC_MAX_COUNT)
        return SMC_FAIL(problem->error, SUMAC_ERROR_UNSUPPORTED,
                        "%s on %s would have %" PRIu64 " unknowns; the most is %" PRIu32,
                        form->name, problem->mesh->name, unknowns, SMC_MAX_COUNT);
    problem->node_count = (uint32_t)nodes;
    problem->unknown_count = (uint32_t)unknowns;
    return SUMAC_OK;
}
