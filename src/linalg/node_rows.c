#include "linalg/node_rows.h"

#include "base/memory.h"

/* Nearly all rows are this short, and insertion sorts them several times faster than qsort(). */
enum { SHORT_ROW = 128 };

static int compare_blocks(const void *left, const void *right)
{
    const smc_row_block *const a = left, *const b = right;
    return (a->file_node > b->file_node) - (a->file_node < b->file_node);
}

static void sort_blocks(smc_row_block *blocks, size_t length)
{
    if (length > SHORT_ROW) {
        qsort(blocks, length, sizeof *blocks, compare_blocks);
        return;
    }
    for (size_t k = 1; k < length; k++) {
        const smc_row_block block = blocks[k];
        size_t place = k;
        for (; place > 0 && blocks[place - 1].file_node > block.file_node; place--)
            blocks[place] = blocks[place - 1];
        blocks[place] = block;
    }
}

sumac_status smc_node_rows_select(smc_node_rows *rows, const smc_pattern *pattern,
                                  uint32_t device_node, smc_error *error)
{
    const uint64_t components = pattern->numbering->components;
    const uint64_t start = pattern->row_starts[device_node];
    const size_t length = pattern->row_starts[(size_t)device_node + 1] - start;
    SMC_CHECK(SMC_RESERVE(error, rows->blocks, rows->capacity, length));
    for (uint32_t k = 0; k < length; k++)
        rows->blocks[k] = (smc_row_block){
            .file_node = pattern->column_numbering->to_file[pattern->columns[start + k]],
            .stored_at = k};
    sort_blocks(rows->blocks, length);
    rows->length = length;
    rows->first_value = smc_pattern_values_before(pattern, device_node);
    rows->block_stride = pattern->layout == SMC_CSR ? components : components * components;
    rows->row_stride = pattern->layout == SMC_CSR ? length * components : components;
    return SUMAC_OK;
}

void smc_node_rows_release(smc_node_rows *rows)
{
    free(rows->blocks);
    *rows = (smc_node_rows){0};
}
