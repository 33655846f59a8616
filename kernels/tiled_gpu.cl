/* The GPU shape of `tiled`: a work-group leaves what its cells contribute in shared memory, and
 * then each work-item sums whole entries, rank by rank, in registers.
 *
 * A tile's codes are the cells' nodes, then packets of eight codes, one load each. The entries are
 * sorted from the longest, so that neighbouring work-items do alike, and each has a first packet
 * whose first code holds the entry's number in the tile and its count of further packets. Those
 * follow round by round, each round `extent` packets wide. The code 0 is padding.
 *
 * Under STORES_BLOCKS the cells leave their blocks, and a code is a block's position; else they
 * leave their states, and a code holds the cell, from 1, and the nodes a and b. */

#define NODE_STRIDE (NODE_INPUTS | 1) /* odd strides spread accesses over the banks */
#define STATE_STRIDE (STATE_SIZE | 1)
#define CELL_PARTS (STORES_BLOCKS ? 1 : PARTS)

#if LOCAL_SIZE
#define SHARED local
#define SHARED_FENCE CLK_LOCAL_MEM_FENCE
#else
#define SHARED global
#define SHARED_FENCE CLK_GLOBAL_MEM_FENCE
#endif

/* Held as whole words until it is needed, which halves its registers. */
typedef JOIN(CODE, 8) code8;
#if CODE_BYTES == 2
typedef uint4 packet;
#else
typedef uint8 packet;
#endif
#define unpack JOIN(as_, JOIN(CODE, 8))

typedef struct cell_nodes {
    code node[NODES];
} __attribute__((aligned(CODE_BYTES * (NODES % 4 ? NODES % 2 ? 1 : 2 : 4)))) cell_nodes;

INLINE uint block_stride(const tile *own)
{
    return own->visit_count | 1;
}

INLINE uint cells_size(const tile *own)
{
    return STORES_BLOCKS ? (1 + PAIRS * block_stride(own)) * BLOCK_SIZE
                         : own->visit_count * STATE_STRIDE;
}

INLINE real compute_cell(const element *self, const cell *inputs, const tile *own, uint visit,
                         uint part, SHARED real *shared)
{
#if STORES_BLOCKS
    real state[STATE_SIZE];
    const real health = element_state(self, inputs, 0, PARTS, state);
    SHARED real *into = shared + (1 + visit) * BLOCK_SIZE;
    UNROLL_IF_SMALL
    for (uint a = 0; a < NODES; a++) {
        UNROLL_IF_SMALL
        for (uint b = 0; b < COLUMN_NODES; b++) {
            if (IS_MIRRORED(a, b))
                continue;
            real block[BLOCK_SIZE];
            element_block(self, state, a, b, block);
            UNROLL
            for (uint k = 0; k < BLOCK_SIZE; k++)
                into[k] = block[k];
            into += block_stride(own) * BLOCK_SIZE;
        }
    }
    return health;
#else
    return element_state(self, inputs, part, part + 1, shared + visit * STATE_STRIDE);
#endif
}

INLINE void add_codes(const element *self, SHARED const real *shared, code8 codes, bool is_first,
                      real *sum)
{
#if STORES_BLOCKS
    const uint each[8] = {codes.s0, codes.s1, codes.s2, codes.s3,
                          codes.s4, codes.s5, codes.s6, codes.s7};
    UNROLL
    for (uint rank = 0; rank < 8; rank++) {
        if (is_first && rank == 0)
            continue;
        UNROLL
        for (uint k = 0; k < BLOCK_SIZE; k++)
            sum[k] += shared[each[rank] * BLOCK_SIZE + k];
    }
#else
    const uint node_mask = (1 << NODE_BITS) - 1;
    if (is_first)
        codes = (code8)(codes.s1234, codes.s567, (code)0);
    for (; codes.s0; codes = (code8)(codes.s1234, codes.s567, (code)0)) {
        const uint next = codes.s0;
        real block[BLOCK_SIZE];
        element_block(self, shared + ((next >> 2 * NODE_BITS) - 1) * STATE_STRIDE,
                      next >> NODE_BITS & node_mask, next & node_mask, block);
        UNROLL
        for (uint k = 0; k < BLOCK_SIZE; k++)
            sum[k] += block[k];
    }
#endif
}

/* Continues `sum` with an entry's contributions. `rounds` is its packet of the second round. */
INLINE void add_entry(const element *self, SHARED const real *shared, packet first,
                      global const packet *rounds, uint round_width, real *sum)
{
    uint left = unpack(first).s0 >> ENTRY_BITS;
    /* Each packet is on its way while the one before is added. */
    packet next = left ? *rounds : (packet)0;
    add_codes(self, shared, unpack(first), true, sum);
    while (left--) {
        const packet current = next;
        rounds += round_width;
        if (left)
            next = *rounds;
        add_codes(self, shared, unpack(current), false, sum);
    }
}

INLINE void start_sum(global const real *values, global const PLACE *places, ulong entry, real *sum)
{
    UNROLL
    for (uint k = 0; k < BLOCK_SIZE; k++)
        sum[k] = OVERWRITES ? 0 : values[place_index(places[entry], k)];
}

INLINE void sum_tile(const element *self, const tile own, SHARED real *shared,
                     global real *restrict values, global uint *failure,
                     global const uint *restrict labels, global const uint *restrict tags,
                     global const uint *restrict tile_nodes, global const code *restrict codes,
                     global const PLACE *restrict places)
{
    const uint id = get_local_id(0);
    global const cell_nodes *const cells = (global const cell_nodes *)codes;
    global const packet *const packets =
        (global const packet *)codes + (own.visit_count * NODES + 7) / 8;
    global const packet *const rounds = packets + own.entry_count;
    SHARED real *const node_values = shared + cells_size(&own);
    const uint task_count = own.visit_count * CELL_PARTS;

    /* Loads that depend on nothing start first, so that their latencies overlap. */
    cell_nodes next = cells[id < task_count ? id / CELL_PARTS : 0];
#if PASSES
    packet firsts[PASSES];
#if EARLY_PACKETS
    UNROLL
    for (uint pass = 0; pass < PASSES; pass++) {
        const uint entry = pass * GROUP_SIZE + id;
        firsts[pass] = entry < own.entry_count ? packets[entry] : (packet)0;
    }
#endif
#endif
#if PREFETCH
    for (uint at = (EARLY_PACKETS ? own.entry_count : 0) + id * PREFETCH;
         at < own.entry_count + 3 * own.extent; at += GROUP_SIZE * PREFETCH)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(packets + at));
#endif
    for (uint node = id; node < own.node_count; node += GROUP_SIZE) {
        real inputs[NODE_INPUTS];
        element_read_node(self, tile_nodes[own.first_node + node], inputs);
        UNROLL
        for (uint k = 0; k < NODE_INPUTS; k++)
            node_values[node * NODE_STRIDE + k] = inputs[k];
    }
#if STORES_BLOCKS
    for (uint k = id; k < BLOCK_SIZE; k += GROUP_SIZE)
        shared[k] = 0;
#endif
    barrier(SHARED_FENCE);

    for (uint task = id; task < task_count; task += GROUP_SIZE) {
        const cell_nodes nodes = next;
        if (task + GROUP_SIZE < task_count)
            next = cells[(task + GROUP_SIZE) / CELL_PARTS];
        cell inputs;
        UNROLL
        for (uint a = 0; a < NODES; a++) {
            UNROLL
            for (uint k = 0; k < NODE_INPUTS; k++)
                inputs.nodes[a][k] = node_values[nodes.node[a] * NODE_STRIDE + k];
        }
        const ulong visit = own.first_visit + task / CELL_PARTS;
        read_tags(self, tags, visit, visit, &inputs);
        const real health =
            compute_cell(self, &inputs, &own, task / CELL_PARTS, task % CELL_PARTS, shared);
        check_health(health, labels, visit, visit, failure);
    }
#if PASSES && !EARLY_PACKETS
    UNROLL
    for (uint pass = 0; pass < PASSES; pass++) {
        const uint entry = pass * GROUP_SIZE + id;
        firsts[pass] = entry < own.entry_count ? packets[entry] : (packet)0;
    }
#endif
    barrier(SHARED_FENCE);

#if PASSES
    /* The sums wait in registers until shared memory is free to put them in order, for stores that
     * fill whole lines. */
    real sums[PASSES][BLOCK_SIZE];
    uint numbers[PASSES];
    UNROLL
    for (uint pass = 0; pass < PASSES; pass++) {
        const uint entry = pass * GROUP_SIZE + id;
        numbers[pass] = unpack(firsts[pass]).s0 & ((1 << ENTRY_BITS) - 1);
        if (entry < own.entry_count) {
            start_sum(values, places, own.first_entry + numbers[pass], sums[pass]);
            add_entry(self, shared, firsts[pass], rounds + entry, own.extent, sums[pass]);
        }
    }
    barrier(SHARED_FENCE | (OVERWRITES ? 0 : CLK_GLOBAL_MEM_FENCE));
    UNROLL
    for (uint pass = 0; pass < PASSES; pass++)
        if (pass * GROUP_SIZE + id < own.entry_count) {
            UNROLL
            for (uint k = 0; k < BLOCK_SIZE; k++)
                shared[numbers[pass] * BLOCK_SIZE + k] = sums[pass][k];
        }
    barrier(SHARED_FENCE);
    for (uint k = id; k < own.entry_count * BLOCK_SIZE; k += GROUP_SIZE) {
        const ulong index =
            LINEAR ? own.first_entry * BLOCK_SIZE + k
                   : place_index(places[own.first_entry + k / BLOCK_SIZE], k % BLOCK_SIZE);
        values[index] = shared[k];
    }
#else
    for (uint entry = id; entry < own.entry_count; entry += GROUP_SIZE) {
        real sum[BLOCK_SIZE];
        start_sum(values, places, own.first_entry + entry, sum);
        add_entry(self, shared, packets[entry], rounds + entry, own.extent, sum);
        UNROLL
        for (uint k = 0; k < BLOCK_SIZE; k++)
            values[place_index(places[own.first_entry + entry], k)] = sum[k];
    }
#endif
}

GROUP_KERNEL void sum_tiles(PASS_PARAMETERS, TILE_PARAMETERS, ELEMENT_PARAMETERS)
{
    const element self = ELEMENT_CREATE;
#if LOCAL_SIZE
    local real shared[LOCAL_SIZE];
    if (!count)
        return;
    const tile own = tiles[get_group_id(0)];
    sum_tile(&self, own, shared, values, failure, labels, tags, tile_nodes,
             tile_codes + own.first_code, places);
#else
    for (ulong index = get_group_id(0); index < count; index += get_num_groups(0)) {
        const tile own = tiles[index];
        sum_tile(&self, own, scratch + get_group_id(0) * scratch_size, values, failure, labels,
                 tags, tile_nodes, tile_codes + own.first_code, places);
        barrier(SHARED_FENCE);
    }
#endif
}
