/* Chooses the GPU shape of `tiled` for an element; kernels/tiled_gpu.cl describes its variants. */
#include "base/memory.h"
#include "sum/packets.h"
#include "sum/strategies.h"

enum {
    RUN_ROWS = 4096,
    /* Keeps a count of packets, and the position of a stored block, within a wide code. */
    MAX_ROW_CONTRIBUTIONS = 1 << 23,
    MAX_ROW_TOUCHES = 1 << 18,
    /* Narrow codes are given up if they leave room for fewer cells than this. */
    MIN_NARROW_CELLS = 32,
    /* What one work-item may take on: a whole cell, by its state and its blocks times its points,
     * or the values of some blocks that wait for a barrier. */
    MAX_PRIVATE_STATE = 36,
    MAX_PRIVATE_PRODUCTS = 160,
    MAX_PRIVATE_VECTOR_STATE = 256,
    MAX_WAITING_VALUES = 48,
    /* The values of a cell whose state is its matrix, which is then no cheaper to store. */
    MAX_PRIVATE_MATRIX = 64,
    /* Above these, a tile of the usual size would have too few cells. */
    MAX_SMALL_STATE = 16,
    MAX_SMALL_CELL = 21,
};

/* Measured on an H100. Larger tiles repeat fewer cells, and smaller groups hide each other's
 * barriers better. The limits on registers let one more group run on a compute unit. */
typedef struct group_kind {
    uint32_t group_size, local_bytes, most_registers;
} group_kind;

static const group_kind small_cells = {256, 44 << 10, 0}, large_cells = {128, 48 << 10, 168};
static const group_kind small_states = {128, 24 << 10, 80}, large_states = {128, 43 << 10, 96};
static const group_kind states_in_parts = {128, 24 << 10, 0}, rows = {128, 48 << 10, 128};

typedef struct gpu_shape {
    smc_packet_format format;
    smc_tile_shape tile;
    uint32_t longest_row, most_touches;
    uint32_t group_size, passes;
    size_t room; /* reals of local memory */
} gpu_shape;

static void measure_rows(const smc_draft *draft, gpu_shape *shape)
{
    const uint32_t *const starts = draft->request->incidence->starts;
    for (uint32_t row = 0; row < draft->request->target->row_count; row++) {
        const uint32_t touches = starts[row + 1] - starts[row];
        const uint32_t length = touches ? smc_target_row_length(draft->request->target, row) : 0;
        shape->most_touches = SMC_MAX(shape->most_touches, touches);
        shape->longest_row = SMC_MAX(shape->longest_row, length);
    }
}

/* The bits below the cell in the code of a contribution to be computed from a state. */
static uint32_t pair_bits(const smc_draft *draft, const gpu_shape *shape)
{
    return draft->request->incidence->node_bits + shape->format.column_bits;
}

static bool codes_hold_rows(const smc_draft *draft, const gpu_shape *shape)
{
    const uint64_t touches = shape->most_touches;
    const uint32_t columns = smc_column_nodes(draft->request->target, draft->request->incidence);
    return touches <= MAX_ROW_TOUCHES && touches * columns < MAX_ROW_CONTRIBUTIONS &&
           touches <= (uint64_t)UINT32_MAX >> pair_bits(draft, shape);
}

static void choose_group(smc_draft *draft, group_kind usual, gpu_shape *shape)
{
    const smc_pass_request *const request = draft->request;
    const bool is_usual = !request->schedule->group_size && !request->element->prologue;
    draft->most_registers = is_usual && draft->traits->has_ptx ? usual.most_registers : 0;
    shape->group_size = smc_draft_group_size(draft, usual.group_size);
    shape->room = smc_draft_local_reals(draft, usual.local_bytes);
    shape->tile.max_size = shape->room;
}

static void store_cells(smc_draft *draft, gpu_shape *shape)
{
    const size_t block_stride = smc_target_block_size(draft->request->target) | 1;
    smc_tile_shape *const tile = &shape->tile;
    draft->is_symmetric = smc_draft_may_mirror(draft);
    shape->format.store = SMC_STORES_CELLS;
    tile->visit_size = smc_draft_pair_count(draft) * block_stride;
    /* A vector field's load takes about as many registers as its matrix's state. */
    choose_group(draft,
                 tile->visit_size > MAX_SMALL_CELL ? large_cells
                 : block_stride > 1                ? large_states
                                                   : small_cells,
                 shape);
    /* Sums can wait in the registers that the cell's values have left. */
    if (block_stride == 1)
        shape->passes = SMC_MAX(shape->passes, (uint32_t)tile->visit_size / 3);
    /* The blocks come after one of zeros, and the count of cells is made odd. */
    tile->max_size -= SMC_MIN(tile->max_size, tile->visit_size + block_stride);
    /* A last round of a few cells would take as long as a full one. */
    const size_t rounds = tile->max_size / tile->visit_size / shape->group_size;
    tile->max_visits = (uint32_t)SMC_MIN(SMC_MAX(rounds, 1) * shape->group_size,
                                         UINT16_MAX / smc_draft_pair_count(draft) - 1);
}

/* Each work-item computes some columns of one touch's row of blocks. If a group cannot do that for
 * the row with the most touches, the states are stored. */
static void try_storing_rows(smc_draft *draft, gpu_shape *shape)
{
    const size_t block_size = smc_target_block_size(draft->request->target);
    const size_t nodes = draft->request->incidence->item_columns;
    choose_group(draft, rows, shape);
    if (block_size > MAX_WAITING_VALUES)
        return;
    const size_t pieces = smc_divide_up(nodes, MAX_WAITING_VALUES / block_size);
    const size_t columns = smc_divide_up(nodes, pieces);
    /* The blocks come after one of zeros, in whole accesses. */
    const size_t fitting = (SMC_MAX(shape->room / (block_size | 1), 1) - 1) / columns;
    const size_t touches = SMC_MIN(fitting - fitting % SMC_BANKS, shape->group_size) / pieces;
    if (touches < shape->most_touches)
        return;
    shape->format.store = SMC_STORES_ROWS;
    shape->format.pieces = (uint32_t)pieces;
    shape->format.columns_at_once = (uint32_t)columns;
    shape->passes = block_size > 1 ? 3 : 5;
    shape->tile.max_touches = (uint32_t)touches;
    shape->tile.max_visits = UINT16_MAX >> draft->request->incidence->node_bits;
}

static bool suits_one_work_item(const smc_draft *draft)
{
    const smc_element *const element = draft->request->element;
    const smc_target *const target = draft->request->target;
    const size_t values = (size_t)smc_draft_pair_count(draft) * smc_target_block_size(target);
    if (!target->pattern)
        return SMC_MAX(element->state_size, values) <= MAX_PRIVATE_VECTOR_STATE;
    if (element->node_inputs == 0 && element->state_size >= values)
        return values <= MAX_PRIVATE_MATRIX && element->state_size <= MAX_PRIVATE_VECTOR_STATE;
    return target->block_rows == 1 && element->state_size <= MAX_PRIVATE_STATE &&
           values * element->parts <= MAX_PRIVATE_PRODUCTS;
}

static void choose_store(smc_draft *draft, gpu_shape *shape)
{
    const smc_element *const element = draft->request->element;
    const smc_target *const target = draft->request->target;
    const uint32_t bits = pair_bits(draft, shape);
    choose_group(draft,
                 element->parts > 1                      ? states_in_parts
                 : element->state_size > MAX_SMALL_STATE ? large_states
                                                         : small_states,
                 shape);
    shape->passes = smc_target_block_size(target) > 1 ? 2 : 3;
    shape->format.store = SMC_STORES_STATES;
    shape->tile.node_size = element->node_inputs | 1;
    shape->tile.visit_size = element->state_size | 1;
    shape->tile.max_visits = UINT16_MAX >> bits;
    if (shape->tile.max_visits < MIN_NARROW_CELLS)
        shape->tile.max_visits = UINT32_MAX;
    if (suits_one_work_item(draft))
        store_cells(draft, shape);
    else if (target->pattern && element->parts > 1)
        try_storing_rows(draft, shape);
    if (draft->request->schedule->tile_size)
        shape->tile.max_visits = draft->request->schedule->tile_size;
    shape->tile.max_visits = SMC_MIN(shape->tile.max_visits, UINT32_MAX >> bits);
}

/* States fill a tile long before it has too many nodes for half a code. A tile of one row has that
 * row's columns as its nodes. */
static void choose_node_codes(const smc_draft *draft, gpu_shape *shape)
{
    const uint32_t most = 1 << SMC_PAIRED_NODE_BITS;
    const smc_incidence *const incidence = draft->request->incidence;
    shape->format.pairs_nodes =
        shape->format.store == SMC_STORES_STATES && smc_listed_nodes(draft->request) > 0 &&
        draft->request->target->pattern && incidence->columns == incidence->nodes &&
        shape->longest_row <= most;
    if (shape->format.pairs_nodes)
        shape->tile.max_nodes = most;
}

/* Sums are staged if a few for each work-item, which is what registers hold, cover every row. */
static void choose_staging(const smc_draft *draft, gpu_shape *shape)
{
    const size_t block_size = smc_target_block_size(draft->request->target);
    /* Their places are staged after them, at an even offset. */
    const size_t entry_size = block_size + sizeof(uint64_t) / draft->real_size;
    const size_t entries = SMC_MIN((size_t)shape->passes * shape->group_size,
                                   (SMC_MAX(shape->room, 1) - 1) / entry_size);
    shape->tile.max_entries = (uint32_t)SMC_MIN(entries, 1U << SMC_PACKET_ENTRY_BITS);
    shape->format.is_staged = shape->longest_row <= shape->tile.max_entries;
    if (!shape->format.is_staged)
        shape->tile.max_entries = UINT32_MAX;
    shape->tile.reorders_entries = !shape->format.is_staged;
}

/* Ordering cells and sums pays where the reads of a matrix's sums are most of the work. */
static void choose_order(const smc_draft *draft, smc_packet_format *format)
{
    const smc_pass_request *const request = draft->request;
    format->banks_cells = format->is_staged && request->target->pattern &&
                          (format->store == SMC_STORES_CELLS || request->element->parts == 1);
    format->leads_with_diagonals = format->banks_cells && format->store == SMC_STORES_STATES;
}

static void define_shape(smc_draft *draft, const gpu_shape *shape, const smc_tile_totals *totals,
                         bool is_local)
{
    const smc_tile_store store = shape->format.store;
    const size_t passes = smc_divide_up(totals->max_entries, shape->group_size);
    smc_draft_define(draft, "LANES", 1);
    smc_draft_define(draft, "GROUP_SIZE", shape->group_size);
    smc_draft_define(draft, "LOCAL_SIZE", is_local ? shape->room : 0);
    smc_draft_define(draft, "STORES_CELLS", store == SMC_STORES_CELLS);
    smc_draft_define(draft, "STORES_ROWS", store == SMC_STORES_ROWS);
    smc_draft_define(draft, "COLUMNS_AT_ONCE", shape->format.columns_at_once);
    smc_draft_define(draft, "LEADS_WITH_DIAGONALS", shape->format.leads_with_diagonals);
    smc_draft_define(draft, "PASSES", shape->format.is_staged ? passes : 0);
    smc_draft_define(draft, "ENTRY_BITS", SMC_PACKET_ENTRY_BITS);
    smc_draft_define(draft, "PAIRS_NODES", shape->format.pairs_nodes);
    smc_draft_define(draft, "NODE_BITS", draft->request->incidence->node_bits);
    smc_draft_define(draft, "COLUMN_BITS", shape->format.column_bits);
    smc_draft_define(draft, "MOST_REGISTERS", draft->most_registers);
    smc_draft_define(draft, "HAS_PTX", draft->traits->has_ptx);
    smc_draft_define_state_space(draft, store == SMC_STORES_CELLS ? "private"
                                        : is_local                ? "local"
                                                                  : "global");
}

sumac_status smc_plan_tiled_gpu(smc_draft *draft)
{
    static const smc_pass_buffer buffers[] = {SMC_PASS_DIRECTORY, SMC_PASS_NODES, SMC_PASS_CODES,
                                              SMC_PASS_PLACES};
    gpu_shape shape = {.tile = {.run_rows = RUN_ROWS,
                                .max_nodes = UINT32_MAX,
                                .max_touches = UINT32_MAX,
                                .encode = smc_packets_encode,
                                .settings = &shape.format},
                       .format = {.columns_at_once = 1},
                       .most_touches = 1};
    smc_tile_totals totals;
    shape.format.column_bits =
        smc_bits_for(smc_column_nodes(draft->request->target, draft->request->incidence));
    measure_rows(draft, &shape);
    /* One row with a vast number of items is no work for a tile, and the bits are the same. */
    if (!codes_hold_rows(draft, &shape))
        return smc_plan_globalnz(draft);
    choose_store(draft, &shape);
    choose_node_codes(draft, &shape);
    choose_staging(draft, &shape);
    choose_order(draft, &shape.format);
    SMC_CHECK(smc_tiles_upload(draft, &shape.tile, &totals));

    /* If one row alone is too large for local memory, scratch stands in for it. */
    const bool is_local = totals.max_size <= shape.tile.max_size;
    smc_launch launch = {
        .count = totals.count, .groups = totals.count, .group_size = shape.group_size};
    if (!is_local) {
        const size_t spare = shape.tile.visit_size + shape.room;
        SMC_CHECK(smc_draft_reserve_scratch(draft, totals.max_size + spare, &launch.groups));
    }
    define_shape(draft, &shape, &totals, is_local);
    smc_draft_include_common(draft);
    smc_source_include(&draft->source, "kernels/tile.cl");
    smc_source_include(&draft->source, "kernels/packets.cl");
    smc_source_include(&draft->source, "kernels/tiled_gpu.cl");
    return smc_draft_launch_element(draft, "sum_tiles", launch, buffers, SMC_LENGTH(buffers));
}
