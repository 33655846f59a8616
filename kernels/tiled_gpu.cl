/* The GPU shape of `tiled`: a work-group leaves what a tile's cells contribute in shared memory,
 * for packets.cl to sum. What it leaves depends on the element:
 *
 *   STORES_CELLS  each cell's blocks, where those are smaller than its state
 *   STORES_ROWS   for each touch, a cell's row of blocks, where a state is too costly to read again
 *                 for every block
 *   otherwise     each cell's state
 *
 * A tile's codes are the cells' LISTED_NODES, then under STORES_ROWS the touches and their banks,
 * then the packets. Under PAIRS_NODES a code holds two nodes, a byte each.
 */

#define NODE_STRIDE (NODE_INPUTS | 1)
#define CELL_PARTS (STORES_CELLS ? 1 : PARTS)
#define LINE_BYTES 128
#define TILES_AHEAD 1024 /* more than a GPU runs at once */
#define NODES_AHEAD (128 * TILES_AHEAD)

#if PAIRS_NODES
#define CELL_CODES ((NODES + 1) / 2)
#define NODE_OF(codes, a) ((codes)[(a) / 2] >> (a) % 2 * 8 & 255)
#else
#define CELL_CODES NODES
#define NODE_OF(codes, a) (codes)[a]
#endif

typedef struct cell_nodes {
    code codes[CELL_CODES];
} __attribute__((aligned(CODE_BYTES * (CELL_CODES % 4 ? CELL_CODES % 2 ? 1 : 2 : 4)))) cell_nodes;

INLINE void store_block(const real *block, uint position, SHARED real *shared)
{
    UNROLL
    for (uint k = 0; k < BLOCK_SIZE; k++)
        shared[position * BLOCK_STRIDE + k] = block[k];
}

INLINE void store_padding(SHARED real *shared)
{
    const real zeros[BLOCK_SIZE] = {0};
    if (get_local_id(0) == 0)
        store_block(zeros, 0, shared);
}

INLINE real compute_cell(const element *self, const cell *inputs, const tile *own, uint task,
                         SHARED real *shared)
{
#if STORES_CELLS
    real state[STATE_SIZE];
    const real health = element_state(self, inputs, 0, PARTS, state);
    uint position = 1 + task;
    UNROLL_IF_SMALL
    for (uint a = 0; a < NODES; a++) {
        UNROLL_IF_SMALL
        for (uint b = 0; b < COLUMN_NODES; b++) {
            if (IS_MIRRORED(a, b))
                continue;
            real block[BLOCK_SIZE];
            element_block(self, state, a, b, block);
            store_block(block, position, shared);
            position += own->visit_count | 1;
        }
    }
    return health;
#else
    return element_state(self, inputs, task % PARTS, task % PARTS + 1,
                         shared + task / PARTS * STATE_STRIDE);
#endif
}

INLINE void compute_cells(const element *self, const tile *own, SHARED real *shared,
                          global const uint *tile_nodes, global const cell_nodes *cells,
                          global const uint *labels, global const uint *tags, global uint *failure)
{
    const uint id = get_local_id(0), task_count = own->visit_count * CELL_PARTS;
    if (STORES_CELLS)
        store_padding(shared);
#if NODE_INPUTS
    SHARED real *const node_values =
        shared + (STORES_CELLS ? (1 + PAIRS * (own->visit_count | 1)) * BLOCK_STRIDE
                               : own->visit_count * STATE_STRIDE);
    for (uint node = id; node < own->node_count; node += GROUP_SIZE) {
        real inputs[NODE_INPUTS];
        element_read_node(self, tile_nodes[own->first_node + node], inputs);
        UNROLL
        for (uint k = 0; k < NODE_INPUTS; k++)
            node_values[node * NODE_STRIDE + k] = inputs[k];
    }
    barrier(SHARED_FENCE);
#endif

    for (uint task = id; task < task_count; task += GROUP_SIZE) {
        cell inputs;
#if NODE_INPUTS
        const cell_nodes nodes = cells[task / CELL_PARTS];
        UNROLL
        for (uint a = 0; a < NODES; a++) {
            UNROLL
            for (uint k = 0; k < NODE_INPUTS; k++)
                inputs.nodes[a][k] = node_values[NODE_OF(nodes.codes, a) * NODE_STRIDE + k];
        }
#endif
        const ulong visit = own->first_visit + task / CELL_PARTS;
        read_tags(self, tags, visit, visit, &inputs);
        check_health(compute_cell(self, &inputs, own, task, shared), labels, visit, visit, failure);
    }
}

#if STORES_ROWS
#define PIECES ((COLUMN_NODES + COLUMNS_AT_ONCE - 1) / COLUMNS_AT_ONCE)
#define BANKS 16
#define BANK_CODES ((COLUMNS_AT_ONCE + 3) / 4)
#define ROW_PITCH(own) (((own)->touch_count * PIECES + BANKS - 1) / BANKS * BANKS)

/* A work-item computes COLUMNS_AT_ONCE blocks of one touch, which then replace the states. Each
 * BANKS work-items store theirs side by side, in an order that the plan has chosen so that the sums
 * read them without conflict. A code holds four blocks' places in it. */
INLINE void compute_rows(const element *self, const tile *own, SHARED real *shared,
                         global const code *touches, global const code *banks)
{
    const uint id = get_local_id(0), pitch = ROW_PITCH(own);
    const bool has_work = id < own->touch_count * PIECES;
    const uint which = touches[has_work ? id / PIECES : 0], first_b = id % PIECES * COLUMNS_AT_ONCE;
    uint own_banks[BANK_CODES];
    UNROLL
    for (uint k = 0; k < BANK_CODES; k++)
        own_banks[k] = banks[k * pitch + (has_work ? id : 0)];
    real blocks[COLUMNS_AT_ONCE * BLOCK_SIZE];
    barrier(SHARED_FENCE);
    if (has_work)
        element_block(self, shared + ((which >> NODE_BITS) - 1) * STATE_STRIDE, which & NODE_MASK,
                      first_b, blocks);
    barrier(SHARED_FENCE);
    store_padding(shared);
    UNROLL
    for (uint n = 0; n < COLUMNS_AT_ONCE; n++)
        if (has_work && first_b + n < COLUMN_NODES)
            store_block(blocks + n * BLOCK_SIZE,
                        1 + n * pitch + id / BANKS * BANKS +
                            (own_banks[n / 4] >> n % 4 * 4) % BANKS,
                        shared);
}
#endif

/* Asks for memory long before it is needed, at no cost in registers: a line for each work-item at
 * most. The addresses need not be valid. */
INLINE void prefetch_lines(global const void *begin, global const void *end)
{
#if HAS_PTX
    global const char *const at = (global const char *)begin + LINE_BYTES * get_local_id(0);
    if (at < (global const char *)end)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
#endif
}

/* NVIDIA's compiler ignores a limit on registers if it knows the size of the group. */
#if MOST_REGISTERS
#undef GROUP_KERNEL
#define GROUP_KERNEL kernel
#endif

GROUP_KERNEL void sum_tiles(PASS_PARAMETERS, TILE_PARAMETERS, ELEMENT_PARAMETERS)
{
    const element self = ELEMENT_CREATE;
#if LOCAL_SIZE
    /* There is a work-group for every tile. */
    local real shared[LOCAL_SIZE] __attribute__((aligned(8)));
    const ulong index = get_group_id(0);
    if (index >= count)
        return;
#else
    global real *const shared = scratch + get_group_id(0) * scratch_size;
    for (ulong index = get_group_id(0); index < count; index += get_num_groups(0))
#endif
    {
        const tile own = tiles[index];
        global const code *const cells = tile_codes + own.first_code;
        const uint cell_codes = LISTED_NODES ? own.visit_count * CELL_CODES : 0;
        global const code *const touches = cells + (cell_codes + 7) / 8 * 8;
#if STORES_ROWS
        global const code *const banks = touches + (own.touch_count + 7) / 8 * 8;
        global const packet *const packets =
            (global const packet *)(banks + BANK_CODES * ROW_PITCH(&own));
#else
        global const packet *const packets = (global const packet *)touches;
#endif
        prefetch_lines(cells, packets + own.entry_count + own.round_count * own.round_width);
        /* What a tile needs first, one load after another, is fetched by an earlier tile. */
        global const uint *const later_nodes = tile_nodes + own.first_node + NODES_AHEAD;
        prefetch_lines(later_nodes, later_nodes + own.node_count);
        prefetch_lines(tiles + index + TILES_AHEAD, tiles + index + TILES_AHEAD + 1);
        if (!LINEAR)
            prefetch_lines(places + own.first_entry, places + own.first_entry + own.entry_count);
        compute_cells(&self, &own, shared, tile_nodes, (global const cell_nodes *)cells, labels,
                      tags, failure);
#if STORES_ROWS
        compute_rows(&self, &own, shared, touches, banks);
#endif
        sum_entries(&self, &own, shared, packets, places, values + offset);
#if !LOCAL_SIZE
        barrier(SHARED_FENCE);
#endif
    }
}
