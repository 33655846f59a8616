/* Guesses, from their shapes alone, which arrays the code reads by item. A wrong guess, or an array
 * of another shape later on, costs only time: a prefetch never faults. */
#include "base/memory.h"
#include "loop/code_parts.h"

#include <inttypes.h>

/* A processor follows a longer run by itself, and has room for only so many misses. */
enum { MAX_PREFETCHES_AN_ARRAY = 12 };

/* An item has `each` consecutive indices along `dimension`, and all of the other dimensions. */
typedef struct share {
    uint32_t dimension;
    uint64_t each;
} share;

static share find_share(const sumac_array *array, uint64_t item_count)
{
    for (uint32_t d = 0; d < array->rank; d++)
        if (array->extents[d] == item_count)
            return (share){d, 1};
    const bool is_flat = array->rank == 1 && array->extents[0] % item_count == 0;
    return (share){0, is_flat ? array->extents[0] / item_count : 0};
}

static void write_element(size_t k, uint32_t rank, share own, const uint64_t *indices,
                          smc_text *source)
{
    smc_text_add(source, " \\\n    PREFETCH((a).sumac_value%zu + (a).sumac_offset%zu", k, k);
    for (uint32_t d = 0; d < rank; d++)
        smc_text_add(source,
                     " + ((long)(item) * %" PRIu64 " + %" PRIu64 ") * (a).sumac_stride%zu_%" PRIu32,
                     d == own.dimension ? own.each : 0, indices[d], k, d);
    smc_text_add(source, ");");
}

/* Steps by cache lines along each dimension, and always takes its last index, since an item's
 * elements need not start a line. Gives false at the end. */
static bool advance(const sumac_array *array, share own, uint32_t line_bytes, uint64_t *indices)
{
    for (uint32_t d = array->rank; d-- > 0;) {
        const uint64_t extent = d == own.dimension ? own.each : array->extents[d];
        const uint64_t bytes = SMC_MAX(array->strides[d], 1) * smc_type_size(array->type);
        if (indices[d] + 1 < extent) {
            indices[d] = SMC_MIN(indices[d] + SMC_MAX(line_bytes / bytes, 1), extent - 1);
            return true;
        }
        indices[d] = 0;
    }
    return false;
}

void smc_code_write_prefetch(const sumac_code *code, uint64_t item_count, smc_text *source)
{
    const uint32_t line_bytes = code->context->device->traits.line_bytes;
    smc_text_add(source, "#define CODE_PREFETCH(a, item)");
    for (size_t k = 0; item_count > 0 && k < code->argument_count; k++) {
        const sumac_array *const array = code->arguments[k].array;
        const share own = array ? find_share(array, item_count) : (share){0};
        uint64_t indices[SUMAC_MAX_RANK] = {0};
        bool has_more = own.each > 0;
        for (uint32_t count = 0; has_more && count < MAX_PREFETCHES_AN_ARRAY; count++) {
            write_element(k, array->rank, own, indices, source);
            has_more = advance(array, own, line_bytes, indices);
        }
    }
    smc_text_add(source, "\n");
}
