/* The nodes of a group. This is a mesh's function, but conditions need the form language. */
#include "assemble/selection.h"

#include "base/memory.h"

#include <inttypes.h>

static sumac_status mark_nodes(const sumac_mesh *mesh, const char *group, uint8_t *marks)
{
    smc_exterior exterior = {0};
    smc_selection selection = {0};
    sumac_status status = smc_selection_create(mesh, &exterior, group, &selection);
    if (status == SUMAC_OK)
        status = smc_select_nodes(&selection, marks);
    smc_selection_release(&selection);
    free(exterior.list.facets);
    return status;
}

sumac_status sumac_mesh_copy_group_nodes(const sumac_mesh *mesh, const char *group, int64_t *nodes,
                                         int64_t capacity, int64_t *count)
{
    if (count)
        *count = 0;
    if (!mesh)
        return SUMAC_ERROR_ARGUMENT;
    sumac_status status = SUMAC_OK;
    smc_error *const error = &mesh->context->error;
    SMC_CHECK_GIVEN(error, group);
    SMC_CHECK_GIVEN(error, count);
    uint8_t *marks = NULL;
    SMC_TRY(SMC_NEW(error, marks, mesh->node_count));
    SMC_TRY(mark_nodes(mesh, group, marks));
    for (uint32_t node = 0; node < mesh->node_count; node++)
        *count += marks[node];
    if (nodes && capacity < *count)
        SMC_TRY(SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                         "%s: group '%s' has %" PRId64 " nodes, but there is room for %" PRId64,
                         __func__, group, *count, capacity));
    for (uint32_t node = 0; nodes && node < mesh->node_count; node++)
        if (marks[node])
            *nodes++ = node;
done:
    free(marks);
    return status;
}
