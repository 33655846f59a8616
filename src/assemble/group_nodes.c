/* The nodes of a group, in a mesh or of a field. Conditions need the form language. */
#include "assemble/problem.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

sumac_status smc_mark_group_nodes(const smc_space *space, const char *group, uint8_t *marks)
{
    if (!group) {
        memset(marks, 1, space->node_count);
        return SUMAC_OK;
    }
    smc_exterior exterior = {0};
    smc_selection selection = {0};
    sumac_status status = smc_selection_create(space->mesh, &exterior, group, &selection);
    if (status == SUMAC_OK)
        status = smc_select_nodes(&selection, space, marks);
    smc_selection_release(&selection);
    free(exterior.list.facets);
    return status;
}

static sumac_status copy_nodes(const smc_space *space, const char *function, const char *group,
                               int64_t *nodes, int64_t capacity, int64_t *count)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &space->mesh->context->error;
    uint8_t *marks = NULL;
    SMC_TRY(SMC_NEW(error, marks, space->node_count));
    SMC_TRY(smc_mark_group_nodes(space, group, marks));
    for (uint32_t node = 0; node < space->node_count; node++)
        *count += marks[node];
    if (nodes && capacity < *count)
        SMC_TRY(SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                         "%s: group '%s' has %" PRId64 " nodes, but there is room for %" PRId64,
                         function, group ? group : "(all)", *count, capacity));
    for (uint32_t node = 0; nodes && node < space->node_count; node++)
        if (marks[node])
            *nodes++ = node;
done:
    free(marks);
    return status;
}

sumac_status sumac_mesh_copy_group_nodes(const sumac_mesh *mesh, const char *group, int64_t *nodes,
                                         int64_t capacity, int64_t *count)
{
    if (count)
        *count = 0;
    if (!mesh)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK_GIVEN(&mesh->context->error, group);
    SMC_CHECK_GIVEN(&mesh->context->error, count);
    const smc_space space = smc_geometric_view(mesh);
    return copy_nodes(&space, __func__, group, nodes, capacity, count);
}

sumac_status sumac_problem_copy_group_nodes(const sumac_problem *problem, const char *field,
                                            const char *group, int64_t *nodes, int64_t capacity,
                                            int64_t *count)
{
    const smc_problem_field *own = NULL;
    if (count)
        *count = 0;
    SMC_CHECK(smc_problem_field_named(problem, __func__, field, &own));
    SMC_CHECK_GIVEN(problem->error, count);
    return copy_nodes(own->space, __func__, group, nodes, capacity, count);
}
