/* The CPU shape of `tiled`: one work-item sums a whole tile into accumulators that stay in cache.
 *
 * A tile's codes are, for each pack of LANES cells in the order of summation, the cells' nodes
 * [LISTED_NODES][LANES] and then their accumulators [LANES][PAIRS]. The entries' codes follow. */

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

/* With one lane a block need not wait, and is added as soon as it is known. */
typedef struct pack_blocks {
    global const code *slots;
    accumulators sums;
} pack_blocks;

INLINE void keep_block(lanes *block, uint pair, pack_blocks *blocks)
{
    const size_t slot = blocks->slots[pair];
#if CHUNKS
    UNROLL
    for (uint q = 0; q < CHUNKS; q++)
        blocks->sums.chunks[slot * CHUNKS + q] += JOIN(vload, CHUNK)(q, block);
#endif
#if HAS_SINGLE
    blocks->sums.singles[slot] += block[BLOCK_SIZE - 1];
#endif
}

#else

/* The blocks of a pack, turned so that each cell's lie as they will be added. */
typedef struct pack_blocks {
#if CHUNKS
    union {
        lanes all;
        chunk part[LANES / CHUNK];
    } chunks[CHUNK][PAIRS][CHUNKS];
#endif
#if HAS_SINGLE
    split_lanes singles[PAIRS];
#endif
} pack_blocks;

INLINE void keep_block(lanes *block, uint pair, pack_blocks *blocks)
{
#if CHUNKS
    UNROLL
    for (uint q = 0; q < CHUNKS; q++) {
        transpose(block + q * CHUNK, CHUNK);
        UNROLL
        for (uint k = 0; k < CHUNK; k++)
            blocks->chunks[k][pair][q].all = block[q * CHUNK + k];
    }
#endif
#if HAS_SINGLE
    blocks->singles[pair].all = block[BLOCK_SIZE - 1];
#endif
}

/* Cell by cell, since cells of one pack may share an accumulator. */
INLINE void add_blocks(const pack_blocks *blocks, global const code *slots, accumulators sums)
{
    for (size_t l = 0; l < LANES; l++) {
        UNROLL_IF_SMALL
        for (size_t pair = 0; pair < PAIRS; pair++) {
            const size_t slot = slots[l * PAIRS + pair];
#if CHUNKS
            UNROLL
            for (uint q = 0; q < CHUNKS; q++)
                sums.chunks[slot * CHUNKS + q] +=
                    blocks->chunks[l % CHUNK][pair][q].part[l / CHUNK];
#endif
#if HAS_SINGLE
            sums.singles[slot] += blocks->singles[pair].lane[l];
#endif
        }
    }
}

#endif

INLINE void compute_blocks(const element *self, STATE_SPACE const lanes *state,
                           global const code *nodes, pack_blocks *blocks)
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
            keep_block(turned, pair++, blocks);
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
        global const code *pack = tile_codes + own.first_code;
        global const code *const entries = pack + (size_t)own.visit_count * (LISTED_NODES + PAIRS);

        read_nodes(&self, &own, tile_nodes, node_values);
        start_sums(sums, &own, entries, runs, values);

        pack_blocks blocks;
        for (ulong visit = own.first_visit; pack < entries; visit += LANES) {
            cell cells;
            prefetch_later_pack(&self, &own, tags, visit);
            read_pack(node_values, pack, &cells);
            read_tags(&self, tags, visit, ULONG_MAX, &cells);
            const lanes health = element_state(&self, &cells, 0, PARTS, state);
#if LANES == 1
            blocks = (pack_blocks){pack + LISTED_NODES, sums};
#else
            /* The last pack's additions fill the wait for this one's divisions. */
            if (visit > own.first_visit)
                add_blocks(&blocks, pack - PAIRS * LANES, sums);
#endif
            compute_blocks(&self, state, pack, &blocks);
            check_health(health, labels, visit, ULONG_MAX, failure);
            pack += (LISTED_NODES + PAIRS) * LANES;
        }
#if LANES > 1
        add_blocks(&blocks, pack - PAIRS * LANES, sums);
#endif
        write_sums(sums, &own, entries, runs, stage, values);
    }
}
