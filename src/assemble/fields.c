/* The spaces of a problem's fields. */
#include "assemble/problem.h"

#include "base/memory.h"

#include <inttypes.h>

uint32_t smc_default_order(const sumac_mesh *mesh, const sumac_form *form)
{
    if (form->order >= 0)
        return (uint32_t)form->order;
    int64_t least = 0, most = SMC_MAX_ORDER;
    for (const smc_field *field = form->fields; field < form->fields + form->field_count; field++) {
        if (field->has_own_order)
            continue;
        least = SMC_MAX(least, (field->is_discontinuous ? 0 : 1) - (int64_t)field->order);
        most = SMC_MIN(most, SMC_MAX_ORDER - (int64_t)field->order);
    }
    const int64_t own = smc_geometric_order(mesh);
    return (uint32_t)(least > most ? own : SMC_MAX(least, SMC_MIN(own, most)));
}

static smc_space *find_space(const sumac_problem *problem, uint32_t order, bool is_discontinuous)
{
    for (uint32_t f = 0; problem && f < SMC_MAX_FIELDS; f++) {
        smc_space *const space = problem->fields[f].space;
        if (space && space->order == order && space->is_discontinuous == is_discontinuous)
            return space;
    }
    return NULL;
}

/* Fields of one kind share a space. */
static sumac_status make_space(sumac_problem *problem, const sumac_problem *earlier, uint32_t index)
{
    const smc_field *const field = &problem->form->fields[index];
    const int64_t order = field->order + (field->has_own_order ? 0 : (int64_t)problem->frame.order);
    if (order < 0 || order > SMC_MAX_ORDER)
        return SMC_FAIL(problem->error, SUMAC_ERROR_UNSUPPORTED,
                        "its order would be %" PRId64 ", which is not from 0 to %d", order,
                        SMC_MAX_ORDER);
    smc_space *space = find_space(problem, (uint32_t)order, field->is_discontinuous);
    if (!space)
        space = find_space(earlier, (uint32_t)order, field->is_discontinuous);
    if (!space)
        return smc_space_create(problem->mesh, (uint32_t)order, field->is_discontinuous,
                                &problem->fields[index].space);
    problem->fields[index].space = smc_space_retain(space);
    return SUMAC_OK;
}

sumac_status smc_problem_make_fields(sumac_problem *problem, const sumac_problem *earlier)
{
    const sumac_form *const form = problem->form;
    uint64_t nodes = 0, unknowns = 0;
    for (uint32_t f = 0; f < form->field_count; f++) {
        smc_problem_field *const field = &problem->fields[f];
        const sumac_status status = make_space(problem, earlier, f);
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
