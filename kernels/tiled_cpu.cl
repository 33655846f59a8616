/* The CPU shape of `tiled`: one work-item sums a whole tile into accumulators that stay in cache.
 *
 * A tile's codes are, for each pack of LANES cells in the order of summation, the cells' nodes
 * [LISTED_NODES][LANES] and then their accumulators [LANES][PAIRS]; after the packs, each entry's
 * accumulator. Under SYMMETRIC two mirrored entries share one, which holds the block whose row is
 * the lower node of the tile, and an entry's lowest bit says to transpose it. */

#define TRANSPOSES (SYMMETRIC && BLOCK_SIZE > 1)

/* A block is kept as aligned vectors of four, with the values left over in an array apart. */
#define QUADS (BLOCK_SIZE / 4)
#define SINGLES (BLOCK_SIZE % 4)

#ifndef __has_builtin
#define __has_builtin(name) 0
#endif

#if __has_builtin(__builtin_prefetch) && (defined(__x86_64__) || defined(__aarch64__))
#define CAN_PREFETCH 1
#define PREFETCH(pointer) __builtin_prefetch((const void *)(size_t)(pointer))
#else
#define CAN_PREFETCH 0
#endif

typedef struct accumulators {
    global real4 *quads;
    global real *singles;
} accumulators;

INLINE global real *accumulated(accumulators sums, size_t slot, int k)
{
    return k < 4 * QUADS ? (global real *)(sums.quads + slot * QUADS) + k
                         : sums.singles + slot * SINGLES + (k - 4 * QUADS);
}

INLINE uint mirrored(uint k)
{
    return k % BLOCK_COLUMNS * BLOCK_COLUMNS + k / BLOCK_COLUMNS;
}

INLINE void start_sums(accumulators sums, const tile *own, global const code *entries,
                       global const PLACE *places, global const real *values)
{
    for (size_t k = 0; k < own->extent * BLOCK_SIZE; k++)
        ((global real *)sums.quads)[k] = 0;
#if !OVERWRITES
    for (uint entry = 0; entry < own->entry_count; entry++) {
        const ulong place = PLACE_OF(places, own->first_entry + entry);
        const uint slot = entries[entry] >> TRANSPOSES;
        UNROLL
        for (uint k = 0; k < BLOCK_SIZE; k++)
            *accumulated(sums, slot, (entries[entry] & TRANSPOSES) ? mirrored(k) : k) =
                values[place_index(place, k)];
    }
#endif
}

INLINE void read_nodes(const element *self, const tile *own, global const uint *tile_nodes,
                       global real *node_values)
{
#if NODE_INPUTS
    for (size_t node = 0; node < own->node_count; node++) {
        real inputs[NODE_INPUTS];
        element_read_node(self, tile_nodes[own->first_node + node], inputs);
        UNROLL
        for (uint k = 0; k < NODE_INPUTS; k++)
            node_values[node * NODE_INPUTS + k] = inputs[k];
    }
#endif
}

INLINE void read_pack(global const real *node_values, global const code *nodes, cell *cells)
{
#if NODE_INPUTS
    UNROLL_IF_SMALL
    for (uint a = 0; a < NODES; a++) {
        UNROLL
        for (uint k = 0; k < NODE_INPUTS; k++) {
            split_lanes input;
            UNROLL
            for (uint l = 0; l < LANES; l++)
                input.lane[l] = node_values[(size_t)nodes[a * LANES + l] * NODE_INPUTS + k];
            cells->nodes[a][k] = input.all;
        }
    }
#endif
}

#if LANES == 1

/* With one lane a block need not wait, and is added as soon as it is known. */
typedef struct pack_blocks {
    global const code *slots;
    accumulators sums;
} pack_blocks;

INLINE void keep_block(const split_lanes *block, uint pair, pack_blocks *blocks)
{
    const size_t slot = blocks->slots[pair];
#if QUADS
    UNROLL
    for (uint q = 0; q < QUADS; q++)
        blocks->sums.quads[slot * QUADS + q] += vload4(q, &block->all);
#endif
#if SINGLES
    UNROLL
    for (uint k = 0; k < SINGLES; k++)
        blocks->sums.singles[slot * SINGLES + k] += block[4 * QUADS + k].all;
#endif
}

#else

/* The blocks of a pack, turned so that each cell's lie as they will be added. */
typedef struct pack_blocks {
    real4 quads[PAIRS][QUADS + !QUADS][LANES];
    split_lanes singles[PAIRS][SINGLES + !SINGLES];
} pack_blocks;

/* Turns four values in lanes into a vector of the four for each lane. */
INLINE void transpose(const split_lanes *from, real4 *to)
{
#if LANES >= 4 && __has_builtin(__builtin_shufflevector)
    /* Left to itself, the compiler moves the values one by one. */
    UNROLL
    for (uint l = 0; l < LANES; l += 4) {
        real4 rows[4];
        UNROLL
        for (uint k = 0; k < 4; k++)
            rows[k] = ((const real4 *)&from[k].all)[l / 4];
        const real4 even_01 = __builtin_shufflevector(rows[0], rows[1], 0, 4, 2, 6);
        const real4 odd_01 = __builtin_shufflevector(rows[0], rows[1], 1, 5, 3, 7);
        const real4 even_23 = __builtin_shufflevector(rows[2], rows[3], 0, 4, 2, 6);
        const real4 odd_23 = __builtin_shufflevector(rows[2], rows[3], 1, 5, 3, 7);
        to[l] = __builtin_shufflevector(even_01, even_23, 0, 1, 4, 5);
        to[l + 1] = __builtin_shufflevector(odd_01, odd_23, 0, 1, 4, 5);
        to[l + 2] = __builtin_shufflevector(even_01, even_23, 2, 3, 6, 7);
        to[l + 3] = __builtin_shufflevector(odd_01, odd_23, 2, 3, 6, 7);
    }
#else
    UNROLL
    for (uint l = 0; l < LANES; l++)
        to[l] = (real4)(from[0].lane[l], from[1].lane[l], from[2].lane[l], from[3].lane[l]);
#endif
}

INLINE void keep_block(const split_lanes *block, uint pair, pack_blocks *blocks)
{
#if QUADS
    UNROLL
    for (uint q = 0; q < QUADS; q++)
        transpose(block + 4 * q, blocks->quads[pair][q]);
#endif
#if SINGLES
    UNROLL
    for (uint k = 0; k < SINGLES; k++)
        blocks->singles[pair][k].all = block[4 * QUADS + k].all;
#endif
}

/* Cell by cell, since cells of one pack may share an accumulator. */
INLINE void add_blocks(const pack_blocks *blocks, global const code *slots, accumulators sums)
{
    for (uint l = 0; l < LANES; l++) {
        UNROLL_IF_SMALL
        for (uint pair = 0; pair < PAIRS; pair++) {
            const size_t slot = slots[l * PAIRS + pair];
#if QUADS
            UNROLL
            for (uint q = 0; q < QUADS; q++)
                sums.quads[slot * QUADS + q] += blocks->quads[pair][q][l];
#endif
#if SINGLES
            UNROLL
            for (uint k = 0; k < SINGLES; k++)
                sums.singles[slot * SINGLES + k] += blocks->singles[pair][k].lane[l];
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
            lanes block[BLOCK_SIZE];
            split_lanes turned[BLOCK_SIZE];
            element_block(self, state, a, b, block);
            UNROLL
            for (uint k = 0; k < BLOCK_SIZE; k++) {
#if TRANSPOSES
                turned[k].all = numbers[a].all > numbers[b].all ? block[mirrored(k)] : block[k];
#else
                turned[k].all = block[k];
#endif
            }
            keep_block(turned, pair++, blocks);
        }
    }
}

INLINE void add_pack(const element *self, STATE_SPACE const lanes *state, global const code *pack,
                     accumulators sums)
{
    global const code *const slots = pack + LISTED_NODES * LANES;
#if LANES == 1
    pack_blocks blocks = {slots, sums};
    compute_blocks(self, state, pack, &blocks);
#else
    pack_blocks blocks;
    compute_blocks(self, state, pack, &blocks);
    add_blocks(&blocks, slots, sums);
#endif
}

/* Rows in the caller's numbering lie scattered, where a processor cannot foresee the stores. */
INLINE void prefetch_later_entry(const tile *own, uint entry, global const PLACE *places,
                                 global const real *values)
{
#if !LINEAR && CAN_PREFETCH
    const uint later = min(entry + (BLOCK_SIZE == 1 ? 128 : 32), own->entry_count - 1);
    const ulong place = places[own->first_entry + later];
    UNROLL
    for (uint k = 0; k < BLOCK_SIZE; k += STRIDED ? BLOCK_COLUMNS : 8)
        __builtin_prefetch((const void *)(size_t)(values + place_index(place, k)), 1);
#endif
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

INLINE void write_sums(accumulators sums, const tile *own, global const code *entries,
                       global const PLACE *places, global real *values)
{
    for (uint entry = 0; entry < own->entry_count; entry++) {
        const ulong place = PLACE_OF(places, own->first_entry + entry);
        const uint slot = entries[entry] >> TRANSPOSES;
        prefetch_later_entry(own, entry, places, values);
        if (entries[entry] & TRANSPOSES) {
            UNROLL
            for (uint k = 0; k < BLOCK_SIZE; k++)
                values[place_index(place, k)] = *accumulated(sums, slot, mirrored(k));
        } else {
            UNROLL
            for (uint k = 0; k < BLOCK_SIZE; k++)
                values[place_index(place, k)] = *accumulated(sums, slot, k);
        }
    }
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
        const accumulators sums = {(global real4 *)scratch, scratch + own.extent * 4 * QUADS};
        global real *const node_values = scratch + own.extent * BLOCK_SIZE;
        global const code *pack = tile_codes + own.first_code;
        global const code *const entries = pack + (size_t)own.visit_count * (LISTED_NODES + PAIRS);

        read_nodes(&self, &own, tile_nodes, node_values);
        start_sums(sums, &own, entries, places, values);

        for (ulong visit = own.first_visit; pack < entries; visit += LANES) {
            cell cells;
            prefetch_later_pack(&self, &own, tags, visit);
            read_pack(node_values, pack, &cells);
            read_tags(&self, tags, visit, ULONG_MAX, &cells);
            check_health(element_state(&self, &cells, 0, PARTS, state), labels, visit, ULONG_MAX,
                         failure);
            add_pack(&self, state, pack, sums);
            pack += (LISTED_NODES + PAIRS) * LANES;
        }
        write_sums(sums, &own, entries, places, values);
    }
}
