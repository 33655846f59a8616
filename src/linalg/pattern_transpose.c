/* The index that lets a transposed product gather, as a product does, and need no atomics. */
#include "base/memory.h"
#include "linalg/matrix.h"

static const char label[] = "the index of the matrix's transpose";

/* As kernels/product.cl reads it. */
typedef struct place {
    uint32_t row, position;
} place;

/* Each node stands for `width` of the device's rows or columns of blocks. */
typedef struct transpose {
    const smc_pattern *pattern;
    uint32_t width;
    uint64_t *starts; /* two more than the columns */
    place *places;
} transpose;

/* Leaves the start of column c at c + 1, from where listing its blocks moves it to its end. */
static void find_starts(const transpose *index, size_t columns)
{
    const smc_pattern *const pattern = index->pattern;
    for (uint64_t k = 0; k < pattern->row_starts[pattern->numbering->node_count]; k++)
        for (uint32_t j = 0; j < index->width; j++)
            index->starts[(size_t)pattern->columns[k] * index->width + j + 2] += index->width;
    for (size_t column = 2; column <= columns; column++)
        index->starts[column] += index->starts[column - 1];
}

static void list_node(const transpose *index, uint32_t node)
{
    const smc_pattern *const pattern = index->pattern;
    const uint32_t width = index->width;
    for (uint32_t i = 0; i < width; i++) {
        place next = {.row = node * width + i};
        for (uint64_t k = pattern->row_starts[node]; k < pattern->row_starts[node + 1]; k++)
            for (uint32_t j = 0; j < width; j++, next.position++)
                index->places[index->starts[(size_t)pattern->columns[k] * width + j + 1]++] = next;
    }
}

sumac_status smc_pattern_index_transpose(smc_pattern *pattern)
{
    if (pattern->transposed_starts.bytes > 0)
        return SUMAC_OK;
    sumac_status status = SUMAC_OK;
    sumac_context *const context = pattern->context;
    const smc_numbering *const rows = pattern->numbering;
    transpose index = {pattern, rows->components / smc_pattern_block_size(pattern), NULL, NULL};
    const size_t columns = (size_t)pattern->column_numbering->node_count * index.width;
    const size_t blocks = pattern->row_starts[rows->node_count] * index.width * index.width;
    SMC_TRY(smc_buffer_check_room(context, label, blocks * sizeof(place)));
    SMC_TRY(SMC_NEW(&context->error, index.starts, columns + 2));
    SMC_TRY(SMC_NEW(&context->error, index.places, blocks));
    find_starts(&index, columns);
    /* The caller's order of rows is the order of each column's additions. */
    for (uint32_t file_node = 0; file_node < rows->node_count; file_node++)
        list_node(&index, rows->to_device[file_node]);
    SMC_TRY(smc_buffer_create(context, label, blocks * sizeof(place), index.places,
                              &pattern->transposed_places));
    SMC_TRY(smc_buffer_create(context, label, (columns + 1) * sizeof *index.starts, index.starts,
                              &pattern->transposed_starts));
done:
    if (status != SUMAC_OK)
        smc_buffer_release(&pattern->transposed_places);
    free(index.starts);
    free(index.places);
    return status;
}
