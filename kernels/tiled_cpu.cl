/* The CPU shape of `tiled`: one work-item sums a whole tile into accumulators that stay in cache.
 *
 * A tile's codes are, for each pack of LANES cells in an order that keeps each sum's, the cells'
 * nodes [LISTED_NODES][LANES] and then their accumulators [LANES][PAIRS]. The entries' codes
 * follow, and under SEPARATES one for each pack, which says that no two of its cells share an
 * accumulator. */

/* Sixteen doubles in a narrower machine's registers make loops too long for Clang to unroll. */
#if LANES == 16 && !SINGLE && defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

#define VISIT_CODES ((size_t)LISTED_NODES + PAIRS)

INLINE void read_nodes(const element *self, const tile *own, global const uint *tile_nodes,
                       global real *node_values)
{
#if NODE_INPUTS
    NO_GATHERS
    for (size_t node = 0; node < own->node_count; node++) {
        real inputs[NODE_INPUTS];
        element_read_node(self, tile_nodes[own->first_node + node], inputs);
        UNROLL
        for (uint k = 0; k < NODE_INPUTS; k++)
            node_values[node * NODE_SIZE + k] = inputs[k];
    }
#endif
}

INLINE void read_pack(global const real *node_values, global const code *nodes, cell *cells)
{
#if NODE_INPUTS
    UNROLL_IF_SMALL
    for (uint a = 0; a < NODES; a++)
        gather_node(node_values, nodes + a * LANES, cells->nodes[a]);
#endif
}

#if LANES == 1

/* With one lane no block waits. */
typedef int waiting_blocks;

INLINE void take_block(lanes *block, uint pair, global const code *slots, bool may_add,
                       accumulators sums, waiting_blocks *waiting)
{
    const size_t slot = slots[pair];
#if CHUNKS
    UNROLL
    for (uint q = 0; q < CHUNKS; q++)
        sums.chunks[slot * CHUNKS + q] += JOIN(vload, CHUNK)(q, block);
#endif
#if HAS_SINGLE
    sums.singles[slot] += block[BLOCK_SIZE - 1];
#endif
}

INLINE void add_waiting(const waiting_blocks *waiting, global const code *slots, accumulators sums)
{
}

#else

/* One block of each cell of a pack, turned so that it lies as it will be added. */
typedef union turned_block {
    lanes all[SLOT_SIZE];
    chunk chunks[SLOT_SIZE][LANES / CHUNK];
    real values[SLOT_SIZE][LANES];
} turned_block;

typedef struct waiting_blocks {
    turned_block pairs[PAIRS];
} waiting_blocks;

INLINE void add_lane(const turned_block *block, size_t l, size_t slot, accumulators sums)
{
#if CHUNKS
    UNROLL
    for (uint q = 0; q < CHUNKS; q++)
        sums.chunks[slot * CHUNKS + q] += block->chunks[q * CHUNK + l % CHUNK][l / CHUNK];
#endif
#if HAS_SINGLE
    sums.singles[slot] += block->values[BLOCK_SIZE - 1][l];
#endif
}

/* Adding a block at once hides the accumulators' misses behind the next one's arithmetic. */
INLINE void take_block(lanes *block, uint pair, global const code *slots, bool may_add,
                       accumulators sums, waiting_blocks *waiting)
{
#if CHUNKS
    UNROLL
    for (uint q = 0; q < CHUNKS; q++)
        transpose(block + q * CHUNK, CHUNK);
#endif
    if (may_add) {
        turned_block turned;
        UNROLL
        for (uint k = 0; k < SLOT_SIZE; k++)
            turned.all[k] = block[k];
        UNROLL
        for (uint l = 0; l < LANES; l++)
            add_lane(&turned, l, slots[l * PAIRS + pair], sums);
    } else {
        UNROLL
        for (uint k = 0; k < SLOT_SIZE; k++)
            waiting->pairs[pair].all[k] = block[k];
    }
}

/* Cell by cell, for a pack whose cells may share an accumulator. */
INLINE void add_waiting(const waiting_blocks *waiting, global const code *slots, accumulators sums)
{
    for (size_t l = 0; l < LANES; l++) {
#if PAIRS <= 36 && !SEPARATES
        UNROLL
#endif
        for (size_t pair = 0; pair < PAIRS; pair++)
            add_lane(&waiting->pairs[pair], l, slots[l * PAIRS + pair], sums);
    }
}

#endif

INLINE void compute_blocks(const element *self, STATE_SPACE const lanes *state,
                           global const code *nodes, bool may_add, accumulators sums,
                           waiting_blocks *waiting)
{
#if TRANSPOSES
    split_lanes numbers[NODES];
    UNROLL_IF_SMALL
    for (uint a = 0; a < NODES; a++) {
        UNROLL
        for (uint l = 0; l < LANES; l++)
            numbers[a].lane[l] = (int)nodes[a * LANES + l];
    }
#endif
    uint pair = 0;
    UNROLL_IF_SMALL
    for (uint a = 0; a < NODES; a++) {
        UNROLL_IF_SMALL
        for (uint b = 0; b < COLUMN_NODES; b++) {
            if (IS_MIRRORED(a, b))
                continue;
            lanes block[BLOCK_SIZE], turned[SLOT_SIZE];
            element_block(self, state, a, b, block);
            UNROLL
            for (uint k = 0; k < BLOCK_SIZE; k++) {
#if TRANSPOSES
                turned[k] = numbers[a].all > numbers[b].all ? block[mirrored(k)] : block[k];
#else
                turned[k] = block[k];
#endif
            }
            UNROLL
            for (uint k = BLOCK_SIZE; k < SLOT_SIZE; k++)
                turned[k] = 0;
            take_block(turned, pair++, nodes + LISTED_NODES * LANES, may_add, sums, waiting);
        }
    }
}

/* A tile's cells lie scattered in the arrays that their tags index. */
INLINE void prefetch_later_pack(const element *self, const tile *own, global const uint *tags,
                                ulong visit)
{
#if defined(ELEMENT_PREFETCH) && CAN_PREFETCH
    const ulong later = min(visit + 16, own->first_visit + own->visit_count - LANES);
    UNROLL
    for (uint l = 0; l < LANES; l++) {
        const uint tag = tags[later + l];
        ELEMENT_PREFETCH(self, tag);
    }
#endif
}

INLINE void add_packs(const element *self, const tile *own, global const code *pack,
                      global const real *node_values, accumulators sums, STATE_SPACE lanes *state,
                      global const uint *tags, global const uint *labels, global uint *failure)
{
    global const code *const are_apart = pack + own->visit_count * VISIT_CODES + own->entry_count;
    waiting_blocks waiting;
    bool has_added = true;
    for (size_t k = 0; k < own->visit_count; k += LANES, pack += VISIT_CODES * LANES) {
        const ulong visit = own->first_visit + k;
        cell cells;
        prefetch_later_pack(self, own, tags, visit);
        read_pack(node_values, pack, &cells);
        read_tags(self, tags, visit, ULONG_MAX, &cells);
        const lanes health = element_state(self, &cells, 0, PARTS, state);
        /* The last pack's additions fill the wait for this one's divisions. */
        if (!has_added)
            add_waiting(&waiting, pack - PAIRS * LANES, sums);
        has_added = SEPARATES && are_apart[k / LANES];
        compute_blocks(self, state, pack, has_added, sums, &waiting);
        check_health(health, labels, visit, ULONG_MAX, failure);
    }
    if (!has_added)
        add_waiting(&waiting, pack - PAIRS * LANES, sums);
}

/* Work-items draw tiles as they become free. The last to draw resets the counter. */
INLINE ulong draw_tile(global uint *counter, ulong count)
{
    const ulong ticket = atomic_inc(counter);
    if (ticket == count + get_num_groups(0) - 1)
        atomic_xchg(counter, 0);
    return ticket;
}

GROUP_KERNEL void sum_tiles(PASS_PARAMETERS, TILE_PARAMETERS, global uint *counter,
                            ELEMENT_PARAMETERS)
{
    const element self = ELEMENT_CREATE;
    values += offset;
    scratch += get_group_id(0) * scratch_size;
#if PRIVATE_STATE
    lanes state[STATE_SIZE];
#else
    global lanes *const state = (global lanes *)scratch;
    scratch += STATE_SCRATCH;
#endif

    for (ulong ticket; (ticket = draw_tile(counter, count)) < count;) {
        const tile own = tiles[ticket];
        const accumulators sums = {(global chunk *)scratch,
                                   scratch + (size_t)own.slot_count * CHUNKS * CHUNK};
        global real *const node_values = scratch + whole_lines((size_t)own.slot_count * SLOT_SIZE);
        global real *const stage = node_values + whole_lines((size_t)own.node_count * NODE_SIZE);
        global const run *const runs = tile_runs + own.first_run;
        global const code *const pack = tile_codes + own.first_code;
        global const code *const entries = pack + own.visit_count * VISIT_CODES;

        read_nodes(&self, &own, tile_nodes, node_values);
        start_sums(sums, &own, entries, runs, values);

        add_packs(&self, &own, pack, node_values, sums, state, tags, labels, failure);
        write_sums(sums, &own, entries, runs, stage, values);
    }
}
