#include "sum/cpu_codes.h"

#include "base/memory.h"
#include "sum/ranks.h"

#include <string.h>

enum {
    /* Blocks of rows that the tile does not own are added to spare accumulators. With only one,
     * each such addition would wait for the last. */
    SPARE_SLOTS = 16,
    NARROW_CODES = 1 << 16,
};

/* Passed by value, so that the compiler knows that no store changes it. */
typedef struct code_array {
    void *codes;
    bool is_wide;
} code_array;

static code_array codes_from(const smc_cpu_format *format, size_t first)
{
    const size_t size = format->is_wide ? sizeof(uint32_t) : sizeof(uint16_t);
    return (code_array){(char *)format->codes + first * size, format->is_wide};
}

static inline void put(code_array array, size_t index, uint32_t code)
{
    if (array.is_wide)
        ((uint32_t *)array.codes)[index] = code;
    else
        ((uint16_t *)array.codes)[index] = (uint16_t)code;
}

/* Whether an entry's code has a bit below its accumulator. */
static bool transposes(const smc_draft *draft)
{
    return draft->is_symmetric && smc_target_block_size(draft->request->target) > 1;
}

uint32_t smc_cpu_narrow_entries(const smc_draft *draft)
{
    return (transposes(draft) ? NARROW_CODES / 2 : NARROW_CODES) - SPARE_SLOTS;
}

bool smc_cpu_codes_are_narrow(const smc_cpu_format *format, const smc_cpu_tile *tile)
{
    return tile->node_count <= NARROW_CODES &&
           tile->slot_count - SPARE_SLOTS <= smc_cpu_narrow_entries(format->draft);
}

sumac_status smc_cpu_encoder_create(const smc_cpu_format *format, smc_cpu_encoder **encoder,
                                    smc_error *error)
{
    const smc_pass_request *const request = format->draft->request;
    const smc_incidence *const incidence = request->incidence;
    const uint32_t columns = smc_column_nodes(request->target, incidence);
    SMC_CHECK(SMC_NEW(error, *encoder, 1));
    smc_cpu_encoder *const made = *encoder;
    SMC_CHECK(SMC_NEW_SPARSE(error, made->by_row, format->nodes ? incidence->row_count : 0));
    SMC_CHECK(SMC_NEW_SPARSE(error, made->by_column, smc_column_count(request->target, incidence)));
    SMC_CHECK(SMC_NEW(error, made->pair_of, (size_t)incidence->item_nodes * columns));
    for (uint32_t a = 0; a < incidence->item_nodes; a++)
        for (uint32_t b = 0; b < columns; b++)
            made->pair_of[(size_t)a * columns + b] =
                smc_pair_index(format->draft->is_symmetric, columns, a, b);
    return SUMAC_OK;
}

void smc_cpu_encoder_destroy(smc_cpu_encoder *encoder)
{
    if (!encoder)
        return;
    free(encoder->nodes);
    free(encoder->runs);
    smc_cpu_visits_release(&encoder->visits);
    free(encoder->by_row);
    free(encoder->by_column);
    free(encoder->pair_of);
    free(encoder->first_mirrors);
    free(encoder->mirrors);
    smc_sorter_release(&encoder->sorter);
    free(encoder);
}

static size_t pack_code_count(const smc_cpu_format *format, const smc_cpu_tile *tile)
{
    return tile->visit_count * ((size_t)format->nodes + format->pairs);
}

size_t smc_cpu_code_count(const smc_cpu_format *format, const smc_cpu_tile *tile)
{
    return pack_code_count(format, tile) + tile->entry_count +
           (format->separates ? tile->visit_count / format->lanes : 0);
}

/* The last visit is repeated to fill its pack. */
static sumac_status list_visits(smc_cpu_encoder *encoder, const smc_cpu_format *format,
                                const uint32_t rows[2], const smc_cpu_tile *tile)
{
    const smc_incidence *const incidence = format->draft->request->incidence;
    smc_cpu_visits *const visits = &encoder->visits;
    SMC_CHECK(smc_cpu_visits_find(visits, incidence, rows, encoder->error));
    SMC_CHECK(smc_cpu_visits_order(visits, incidence, format->separates, encoder->error));
    uint32_t *const listed = format->visits + tile->first_visit;
    memcpy(listed, visits->list, visits->count * sizeof *listed);
    for (uint32_t k = visits->count; k < tile->visit_count; k++)
        listed[k] = listed[k - 1];

    const code_array flags =
        codes_from(format, tile->first_code + pack_code_count(format, tile) + tile->entry_count);
    for (uint32_t k = 0; format->separates && k < visits->count; k += format->lanes)
        put(flags, k / format->lanes,
            smc_cpu_visits_are_apart(visits, incidence, k,
                                     SMC_MIN(k + format->lanes, visits->count)));
    return SUMAC_OK;
}

/* Starts the tile's nodes with its touched rows, in the order of storage. */
static sumac_status list_rows(smc_cpu_encoder *encoder, const smc_cpu_format *format,
                              const uint32_t rows[2], const smc_cpu_tile *tile, uint32_t *count)
{
    const smc_target *const target = format->draft->request->target;
    const uint32_t *const starts = format->draft->request->incidence->starts;
    const size_t most = SMC_MIN(rows[1] - rows[0] + (size_t)tile->visit_count * format->nodes,
                                format->draft->request->incidence->row_count);
    SMC_CHECK(SMC_RESERVE(encoder->error, encoder->nodes, encoder->node_capacity, most));
    SMC_CHECK(smc_sorter_start(&encoder->sorter, rows[1] - rows[0], encoder->error));
    for (uint32_t row = rows[0]; row < rows[1]; row++)
        if (starts[row] < starts[row + 1])
            smc_sorter_add(&encoder->sorter, smc_target_stored_row(target, row), row);
    if (target->stored_rows)
        smc_sorter_sort(&encoder->sorter);
    *count = (uint32_t)encoder->sorter.count;
    for (uint32_t k = 0; k < *count; k++)
        encoder->nodes[k] = smc_sorter_value(&encoder->sorter, k);
    return SUMAC_OK;
}

/* Joins rows that are stored side by side, unless the layout interleaves each row's blocks. */
static sumac_status list_runs(smc_cpu_encoder *encoder, const smc_target *target, uint32_t rows,
                              smc_cpu_tile *tile)
{
    SMC_CHECK(SMC_RESERVE(encoder->error, encoder->runs, encoder->run_capacity, 2 * (size_t)rows));
    uint64_t *end = encoder->runs;
    for (uint32_t k = 0; k < rows; k++) {
        const uint64_t start = smc_target_row_start(target, encoder->nodes[k]);
        if (k == 0 || smc_target_is_strided(target) || end[-2] + end[-1] != start) {
            *end++ = start;
            *end++ = 0;
        }
        end[-1] += smc_target_row_length(target, encoder->nodes[k]);
    }
    tile->run_count = (uint32_t)((end - encoder->runs) / 2);
    return SUMAC_OK;
}

/* Numbers the nodes that are not the tile's own as it meets them. */
static void encode_nodes(smc_cpu_encoder *encoder, const smc_cpu_format *format, uint32_t rows,
                         smc_cpu_tile *tile)
{
    const size_t lanes = format->lanes, nodes = format->nodes, size = nodes + format->pairs;
    const uint32_t *const cells = format->draft->request->incidence->nodes;
    const uint32_t *const visits = format->visits + tile->first_visit;
    const code_array codes = codes_from(format, tile->first_code);
    uint32_t *const by_row = encoder->by_row, count = rows;
    for (uint32_t k = 0; k < rows; k++)
        by_row[encoder->nodes[k]] = k + 1;
    for (size_t k = 0, end = tile->visit_count; k < end; k++) {
        const uint32_t *const cell = cells + visits[k] * nodes;
        const size_t lane = k & (lanes - 1), first = (k - lane) * size + lane;
        for (size_t a = 0; a < nodes; a++) {
            if (by_row[cell[a]] == 0) {
                encoder->nodes[count] = cell[a];
                by_row[cell[a]] = ++count;
            }
            put(codes, first + a * lanes, by_row[cell[a]] - 1);
        }
    }
    tile->node_count = count;
}

/* Every block goes to a spare accumulator until a row claims it. */
static void encode_spare_slots(const smc_cpu_format *format, const smc_cpu_tile *tile)
{
    const size_t first = tile->first_code + (size_t)format->nodes * format->lanes;
    const size_t count = (size_t)format->pairs * format->lanes;
    const code_array model = codes_from(format, first);
    const size_t bytes =
        (size_t)((char *)codes_from(format, first + count).codes - (char *)model.codes);
    for (size_t k = 0; k < count; k++)
        put(model, k, k % SPARE_SLOTS);
    for (size_t k = format->lanes; k < tile->visit_count; k += format->lanes)
        memcpy(codes_from(format, first + k * (format->nodes + format->pairs)).codes, model.codes,
               bytes);
}

/* Gives each entry of the row an accumulator of its own. */
static void claim_slots(smc_cpu_encoder *encoder, smc_target target, uint32_t row,
                        code_array entries, smc_cpu_tile *tile)
{
    const uint32_t length = smc_target_row_length(&target, row), first = tile->slot_count;
    for (uint32_t k = 0; k < length; k++) {
        encoder->by_column[smc_target_column(&target, row, k)] = first + k;
        put(entries, k, first + k);
    }
    tile->slot_count += length;
}

/* The same, but for entries whose mirror images lie in earlier rows of the tile. Each new slot is
 * linked into a list for its column, and the lists that no later row reads save a branch. */
static void share_slots(smc_cpu_encoder *encoder, const smc_draft *draft, uint32_t own,
                        uint32_t rows, code_array entries, smc_cpu_tile *tile)
{
    const smc_target target = *draft->request->target;
    const uint32_t row = encoder->nodes[own], length = smc_target_row_length(&target, row);
    const uint32_t *const stored = target.pattern->columns + smc_target_row_start(&target, row);
    const uint32_t bit = transposes(draft);
    uint32_t *const by_column = encoder->by_column, count = tile->slot_count;
    smc_mirror *const mirrors = encoder->mirrors;
    for (uint32_t slot = encoder->first_mirrors[own]; slot != 0; slot = mirrors[slot].next)
        by_column[mirrors[slot].row] = slot;
    for (uint32_t k = 0; k < length; k++) {
        const uint32_t column =
            target.scheduled_columns ? target.scheduled_columns[stored[k]] : stored[k];
        const uint32_t other = SMC_MIN(encoder->by_row[column] - 1, rows), is_earlier = other < own;
        const uint32_t slot = count ^ ((count ^ by_column[column]) & -is_earlier);
        by_column[column] = slot;
        put(entries, k, slot << bit | (is_earlier & bit));
        mirrors[count] = (smc_mirror){row, encoder->first_mirrors[other]};
        encoder->first_mirrors[other] = count;
        count += 1 - is_earlier;
    }
    tile->slot_count = count;
}

/* Sends the blocks that cells have for a row to the accumulators in `by_column`. */
static void encode_slots(const smc_cpu_encoder *encoder, const smc_cpu_format *format, uint32_t row,
                         code_array packs)
{
    const smc_target target = *format->draft->request->target;
    const smc_incidence incidence = *format->draft->request->incidence;
    const size_t lanes = format->lanes, nodes = format->nodes, pairs = format->pairs;
    const size_t column_nodes = smc_column_nodes(&target, &incidence);
    const uint32_t *const by_column = encoder->by_column, end = incidence.starts[row + 1];
    for (uint32_t touch = incidence.starts[row]; touch < end; touch++) {
        const uint32_t visit = smc_touch_visit(&incidence, touch);
        const uint32_t *const columns = smc_columns_of(&target, &incidence, visit);
        const uint32_t *const pair_of =
            encoder->pair_of + smc_touch_node(&incidence, touch) * column_nodes;
        const size_t place = encoder->visits.places[visit] - 1;
        const size_t first = ((place & -lanes) + lanes) * nodes + place * pairs;
        for (size_t b = 0; b < column_nodes; b++)
            if (columns[b] != SMC_SKIPPED)
                put(packs, first + pair_of[b], by_column[columns[b]]);
    }
}

static sumac_status encode_rows(smc_cpu_encoder *encoder, const smc_cpu_format *format,
                                uint32_t rows, smc_cpu_tile *tile)
{
    const smc_draft *const draft = format->draft;
    size_t entry = tile->first_code + pack_code_count(format, tile);
    if (draft->is_symmetric) {
        SMC_CHECK(SMC_RESERVE(encoder->error, encoder->mirrors, encoder->mirror_capacity,
                              (size_t)SPARE_SLOTS + tile->entry_count));
        SMC_CHECK(SMC_RESERVE(encoder->error, encoder->first_mirrors,
                              encoder->first_mirror_capacity, (size_t)rows + 1));
        memset(encoder->first_mirrors, 0, ((size_t)rows + 1) * sizeof *encoder->first_mirrors);
    }
    tile->slot_count = SPARE_SLOTS;
    for (uint32_t own = 0; own < rows; own++) {
        const uint32_t row = encoder->nodes[own];
        if (draft->is_symmetric)
            share_slots(encoder, draft, own, rows, codes_from(format, entry), tile);
        else
            claim_slots(encoder, *draft->request->target, row, codes_from(format, entry), tile);
        encode_slots(encoder, format, row, codes_from(format, tile->first_code));
        entry += smc_target_row_length(draft->request->target, row);
    }
    return SUMAC_OK;
}

sumac_status smc_cpu_encode(smc_cpu_encoder *encoder, const smc_cpu_format *format,
                            const uint32_t rows[2], smc_cpu_tile *tile)
{
    uint32_t row_count = 0;
    SMC_CHECK(list_visits(encoder, format, rows, tile));
    SMC_CHECK(list_rows(encoder, format, rows, tile, &row_count));
    SMC_CHECK(list_runs(encoder, format->draft->request->target, row_count, tile));
    if (format->nodes > 0)
        encode_nodes(encoder, format, row_count, tile);
    encode_spare_slots(format, tile);
    SMC_CHECK(encode_rows(encoder, format, row_count, tile));
    for (uint32_t k = 0; k < tile->node_count; k++)
        encoder->by_row[encoder->nodes[k]] = 0;
    return SUMAC_OK;
}
