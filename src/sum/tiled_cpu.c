/* Plans the CPU shape of `tiled`; kernels/tiled_cpu.cl describes the codes. */
#include "base/memory.h"
#include "sum/strategies.h"
#include "sum/tiles.h"

enum {
    /* Blocks of rows that the tile does not own are added to spare accumulators. With only one,
     * each such addition would wait for the last. */
    SPARE_SLOTS = 16,
    /* An entry's code is its accumulator and one more bit. */
    MAX_NARROW_ENTRIES = (1 << 15) - SPARE_SLOTS,
    TILE_VALUE_BYTES = 1 << 20,
    MAX_TILE_ROWS = 4096,
    MIN_TILE_ROWS = 128,
    TILES_A_CORE = 8,
    /* A tile of fewer rows than a few items have would compute each many times over. */
    MIN_ITEMS_OF_ROWS = 8,
    MAX_SMALL_ITEM_ROWS = 32,
};

typedef struct cpu_shape {
    uint32_t lanes, lane_bits, nodes, pairs;
} cpu_shape;

/* The accumulators of the cell at `position` in the tile. */
static uint32_t *slots_of(const cpu_shape *shape, uint32_t *codes, size_t position)
{
    const size_t pack = position >> shape->lane_bits, lane = position & (shape->lanes - 1);
    return codes + (pack * (shape->nodes + shape->pairs) + shape->nodes) * shape->lanes +
           lane * shape->pairs;
}

/* Lists the cells in the order of summation, repeating the last to fill its pack. Every block goes
 * to a spare accumulator until a row claims it. */
static sumac_status encode_cells(const cpu_shape *shape, smc_tile_work *work)
{
    const smc_incidence *const incidence = work->draft->request->incidence;
    const uint32_t count = work->visits.count, item_nodes = shape->nodes;
    SMC_CHECK(smc_sorter_start(&work->sorter, count, work->error));
    for (uint32_t k = 0; k < count; k++)
        smc_sorter_add(&work->sorter, incidence->items[work->visits.members[k]],
                       work->visits.members[k]);
    smc_sorter_sort(&work->sorter);

    const size_t padded = smc_round_up(count, shape->lanes);
    uint32_t *visits = NULL, *codes = NULL;
    SMC_CHECK(smc_words_extend(&work->listed_visits, padded, &visits, work->error));
    SMC_CHECK(
        smc_words_extend(&work->codes, padded * (item_nodes + shape->pairs), &codes, work->error));
    for (uint32_t k = 0; k < padded; k++) {
        const uint32_t lane = k & (shape->lanes - 1);
        uint32_t *const nodes = codes + (size_t)(k - lane) * (item_nodes + shape->pairs) + lane;
        uint32_t *const slots = slots_of(shape, codes, k);
        visits[k] = smc_sorter_value(&work->sorter, SMC_MIN(k, count - 1));
        if (k < count)
            work->visits.slots[visits[k]] = k;
        for (uint32_t a = 0; a < item_nodes; a++)
            nodes[a * shape->lanes] = work->nodes.slots[smc_visit_rows(incidence, visits[k])[a]];
        for (uint32_t pair = 0; pair < shape->pairs; pair++)
            slots[pair] = pair % SPARE_SLOTS;
    }
    return SUMAC_OK;
}

/* Gives each entry of a row an accumulator, in `by_column`, unless its mirror image has one. */
static void claim_slots(const cpu_shape *shape, smc_tile_work *work, uint32_t row)
{
    const smc_draft *const draft = work->draft;
    const smc_target *const target = draft->request->target;
    const smc_incidence *const incidence = draft->request->incidence;
    const uint32_t column_nodes = smc_column_nodes(target, incidence);
    uint32_t extent = (uint32_t)work->tile.extent;
    for (uint32_t touch = incidence->starts[row]; touch < incidence->starts[row + 1]; touch++) {
        const uint32_t visit = smc_touch_visit(incidence, touch);
        const uint32_t a = smc_touch_node(incidence, touch);
        const uint32_t *const columns = smc_columns_of(target, incidence, visit);
        uint32_t *const slots =
            slots_of(shape, work->codes.words + work->tile.first_code, work->visits.slots[visit]);
        for (uint32_t b = 0; b < column_nodes; b++) {
            if (columns[b] == SMC_SKIPPED)
                continue;
            uint32_t *const slot = &slots[smc_pair_index(draft->is_symmetric, column_nodes, a, b)];
            uint32_t *const claimed = &work->by_column[columns[b]];
            const uint32_t known = SMC_MAX(*claimed, *slot);
            *claimed = *slot = known < SPARE_SLOTS ? extent : known;
            extent += known < SPARE_SLOTS;
        }
    }
    work->tile.extent = extent;
}

/* Lists the entries that have claimed an accumulator, and leaves `by_column` all zero again. */
static sumac_status list_entries(smc_tile_work *work, uint32_t row)
{
    const smc_target target = *work->draft->request->target;
    const uint32_t *const tile_node = work->nodes.slots;
    const bool transposes = work->draft->is_symmetric && smc_target_block_size(&target) > 1;
    const uint32_t length = smc_target_row_length(&target, row);
    smc_words *const codes = &work->codes;
    SMC_CHECK(SMC_RESERVE(work->error, codes->words, codes->capacity, codes->count + length));
    for (uint32_t k = 0; k < length; k++) {
        const uint32_t column = smc_target_column(&target, row, k), slot = work->by_column[column];
        if (slot == 0)
            continue;
        codes->words[codes->count++] =
            transposes ? 2 * slot + (tile_node[column] < tile_node[row]) : slot;
        work->by_column[column] = 0;
        SMC_CHECK(smc_tile_add_entry(work, smc_target_place(&target, row, k)));
    }
    return SUMAC_OK;
}

static sumac_status encode(const void *settings, smc_tile_work *work)
{
    const smc_pass_request *const request = work->draft->request;
    if (!work->by_column)
        SMC_CHECK(SMC_NEW(work->error, work->by_column,
                          smc_column_count(request->target, request->incidence)));
    SMC_CHECK(encode_cells(settings, work));
    work->tile.extent = SPARE_SLOTS;
    for (size_t k = 0; k < work->rows.count; k++) {
        claim_slots(settings, work, work->rows.words[k]);
        SMC_CHECK(list_entries(work, work->rows.words[k]));
    }
    return SUMAC_OK;
}

/* Large tiles repeat fewer cells, until their accumulators leave the cache or cores go idle. */
static uint32_t usual_rows(const smc_draft *draft)
{
    const smc_target *const target = draft->request->target;
    const size_t row_length = smc_divide_up(smc_target_entry_count(target), target->row_count);
    const size_t entries = TILE_VALUE_BYTES / (smc_target_block_size(target) * draft->real_size);
    const size_t cached = SMC_MIN(entries, MAX_NARROW_ENTRIES * 7 / 8) / row_length + 1;
    const size_t shared_out = target->row_count / (draft->traits->compute_units * TILES_A_CORE);
    const size_t rows = SMC_MIN(cached, SMC_MAX(shared_out, MIN_TILE_ROWS));
    return (uint32_t)SMC_MIN(rows, MAX_TILE_ROWS);
}

static smc_tile_shape choose_tiles(const smc_draft *draft, const cpu_shape *settings)
{
    const uint32_t item_rows = draft->request->incidence->item_nodes;
    smc_tile_shape shape = {.run_rows = draft->request->schedule->tile_size,
                            .max_visits = UINT32_MAX,
                            .max_touches = UINT32_MAX,
                            .max_entries = UINT32_MAX,
                            .encode = encode,
                            .settings = settings};
    if (shape.run_rows > 0)
        return shape;
    shape.run_rows = usual_rows(draft);
    if (item_rows <= MAX_SMALL_ITEM_ROWS)
        shape.max_entries = MAX_NARROW_ENTRIES;
    else if (item_rows <= UINT32_MAX / MIN_ITEMS_OF_ROWS)
        shape.run_rows = SMC_MAX(shape.run_rows, MIN_ITEMS_OF_ROWS * item_rows);
    return shape;
}

sumac_status smc_plan_tiled_cpu(smc_draft *draft)
{
    static const smc_pass_buffer buffers[] = {SMC_PASS_DIRECTORY, SMC_PASS_NODES, SMC_PASS_CODES,
                                              SMC_PASS_PLACES, SMC_PASS_COUNTER};
    const smc_pass_request *const request = draft->request;
    /* A cell that repeats a node adds to two mirrored entries in different orders. */
    draft->is_symmetric = smc_draft_may_mirror(draft) && !request->incidence->repeats_nodes;
    size_t scratch = 0;
    cpu_shape settings = {.lanes = smc_draft_choose_lanes(draft, &scratch),
                          .nodes = smc_listed_nodes(request),
                          .pairs = smc_draft_pair_count(draft)};
    settings.lane_bits = smc_bits_for(settings.lanes);
    const smc_tile_shape shape = choose_tiles(draft, &settings);
    smc_tile_totals totals;
    SMC_CHECK(smc_tiles_upload(draft, &shape, &totals));

    smc_launch launch = {.count = totals.count,
                         .groups = SMC_MIN(totals.count, draft->traits->compute_units),
                         .group_size = 1};
    scratch += totals.max_extent * smc_target_block_size(request->target) +
               totals.max_nodes * request->element->node_inputs;
    SMC_CHECK(smc_draft_reserve_scratch(draft, scratch, &launch.groups));
    SMC_CHECK(smc_draft_upload(draft, SMC_PASS_COUNTER, "the tiles", sizeof(uint32_t), NULL));
    smc_draft_include_common(draft);
    smc_source_include(&draft->source, "kernels/tile.cl");
    smc_source_include(&draft->source, "kernels/tiled_cpu.cl");
    return smc_draft_launch_element(draft, "sum_tiles", launch, buffers, SMC_LENGTH(buffers));
}
