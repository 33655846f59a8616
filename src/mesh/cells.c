/* The cells as a caller sees them: by number, or by type. */
#include "mesh/mesh.h"

#include "base/memory.h"
#include "mesh/sort.h"

#include <inttypes.h>

/* Keys are numbers, offset so that negative ones are in order too, and values are indices. A file
 * may give two cells one number; those stay in the order of their indices. */
static sumac_status sort_cells(const sumac_mesh *mesh, smc_keyed **sorted)
{
    SMC_CHECK(SMC_NEW(&mesh->context->error, *sorted, mesh->cell_count));
    for (sumac_cell_type type = 0; type <= SMC_LAST_CELL_TYPE; type++) {
        const smc_block *const block = &mesh->blocks[type];
        if (smc_cell_of(type)->dimension != mesh->dimension)
            continue;
        for (uint32_t c = 0, cell = block->first; c < block->count; c++, cell++)
            (*sorted)[cell] = (smc_keyed){(uint64_t)block->numbers[c] - (uint64_t)INT64_MIN, cell};
    }
    return smc_sort_keyed(*sorted, mesh->cell_count, &mesh->context->error);
}

sumac_status smc_mesh_cell_positions(const sumac_mesh *mesh, uint32_t **positions)
{
    sumac_status status = SUMAC_OK;
    smc_keyed *sorted = NULL;
    *positions = NULL;
    SMC_TRY(sort_cells(mesh, &sorted));
    SMC_TRY(SMC_NEW(&mesh->context->error, *positions, mesh->cell_count));
    for (uint32_t position = 0; position < mesh->cell_count; position++)
        (*positions)[sorted[position].value] = position;
done:
    free(sorted);
    return status;
}

sumac_status sumac_mesh_copy_cell_numbers(const sumac_mesh *mesh, int64_t *numbers, int64_t count)
{
    if (!mesh)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &mesh->context->error;
    if (count != mesh->cell_count)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s: %s has %" PRIu32 " cells, not %" PRId64,
                        __func__, mesh->name, mesh->cell_count, count);
    if (count > 0)
        SMC_CHECK_GIVEN(error, numbers);
    smc_keyed *sorted = NULL;
    const sumac_status status = sort_cells(mesh, &sorted);
    for (int64_t c = 0; status == SUMAC_OK && c < count; c++)
        numbers[c] = (int64_t)(sorted[c].key + (uint64_t)INT64_MIN);
    free(sorted);
    return status;
}

sumac_status sumac_mesh_copy_cells(const sumac_mesh *mesh, sumac_cell_type type, int64_t cell_count,
                                   int64_t *numbers, int64_t *cell_nodes)
{
    if (!mesh)
        return SUMAC_ERROR_ARGUMENT;
    smc_error *const error = &mesh->context->error;
    SMC_CHECK(smc_check_cell_type(type, error));
    const smc_cell *const cell = smc_cell_of(type);
    if (cell_count != sumac_mesh_type_count(mesh, type))
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT,
                        "%s: %s has %" PRId64 " %s cells, not %" PRId64, __func__, mesh->name,
                        sumac_mesh_type_count(mesh, type), cell->name, cell_count);
    const smc_block *const block = &mesh->blocks[type];
    for (int64_t c = 0; numbers && c < cell_count; c++)
        numbers[c] = block->numbers[c];
    for (int64_t i = 0; cell_nodes && i < cell_count * cell->node_count; i++)
        cell_nodes[i] = block->nodes[i];
    return SUMAC_OK;
}
