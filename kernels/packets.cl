/* The second phase of the GPU shape: a work-item sums a whole entry, rank by rank, in registers.
 *
 * An entry's codes come in packets of eight, one load each, padded with the code 0. A tile's
 * entries are sorted from the longest, so that neighbouring work-items do alike; under
 * LEADS_WITH_DIAGONALS its `diagonal_count` diagonals come before them. Each has a first packet,
 * whose first code holds the entry's number in the tile and its count of further packets. Those
 * follow in `round_count` rounds, each `round_width` packets wide.
 *
 * A code is the position of a stored block, the first of which is all zeros; or, where states are
 * stored, it holds the cell, counted from 1, and the nodes a and b. */

#if LOCAL_SIZE
#define SHARED local
#define SHARED_FENCE CLK_LOCAL_MEM_FENCE
#else
#define SHARED global
#define SHARED_FENCE CLK_GLOBAL_MEM_FENCE
#endif

/* Odd strides spread accesses over the banks of local memory. */
#define STATE_STRIDE (STATE_SIZE | 1)
#define BLOCK_STRIDE (BLOCK_SIZE | 1)
#define NODE_MASK ((1 << NODE_BITS) - 1)

/* Held as whole words until it is needed, which halves its registers. */
typedef JOIN(CODE, 8) code8;
#if CODE_BYTES == 2
typedef uint4 packet;
#else
typedef uint8 packet;
#endif
#define unpack JOIN(as_, JOIN(CODE, 8))

INLINE void add_code(const element *self, SHARED const real *shared, uint which, real *sum)
{
#if STORES_CELLS || STORES_ROWS
    SHARED const real *const block = shared + which * BLOCK_STRIDE;
#else
    real block[BLOCK_SIZE];
    const uint touch = which >> COLUMN_BITS;
    element_block(self, shared + ((touch >> NODE_BITS) - 1) * STATE_STRIDE, touch & NODE_MASK,
                  which & ((1 << COLUMN_BITS) - 1), block);
#endif
    UNROLL
    for (uint k = 0; k < BLOCK_SIZE; k++)
        sum[k] += block[k];
}

INLINE code8 drop_first(code8 codes)
{
    return (code8)(codes.s1234, codes.s567, (code)0);
}

INLINE void add_codes(const element *self, SHARED const real *shared, code8 codes, bool is_first,
                      real *sum)
{
#if STORES_CELLS || (STORES_ROWS && BLOCK_SIZE == 1)
    /* Adding the padding too lets all the loads start at once. */
    UNROLL
    for (uint rank = 0; rank < 8; rank++, codes = drop_first(codes))
        if (rank > 0 || !is_first)
            add_code(self, shared, codes.s0, sum);
#else
    for (codes = is_first ? drop_first(codes) : codes; codes.s0; codes = drop_first(codes))
        add_code(self, shared, codes.s0, sum);
#endif
}

#if LEADS_WITH_DIAGONALS
/* A diagonal's sum is the longest by far, and the whole group waits for it. Knowing that a is b
 * halves its reads, and two blocks at a time hide each other's latency. */
INLINE void add_diagonal_blocks(const element *self, SHARED const real *shared, uint count,
                                code8 *codes, real *sum)
{
    real blocks[2][BLOCK_SIZE];
    UNROLL
    for (uint n = 0; n < count; n++, *codes = drop_first(*codes)) {
        const uint touch = (*codes).s0 >> COLUMN_BITS, a = touch & NODE_MASK;
        element_block(self, shared + ((touch >> NODE_BITS) - 1) * STATE_STRIDE, a, a, blocks[n]);
    }
    UNROLL
    for (uint k = 0; k < count * BLOCK_SIZE; k++)
        sum[k % BLOCK_SIZE] += blocks[k / BLOCK_SIZE][k % BLOCK_SIZE];
}

INLINE void add_diagonal(const element *self, SHARED const real *shared, packet first,
                         global const packet *rounds, uint round_width, real *sum)
{
    uint left = unpack(first).s0 >> ENTRY_BITS;
    for (code8 codes = drop_first(unpack(first));; rounds += round_width, left--) {
        const packet next = left ? *rounds : (packet)0;
        while (codes.s1)
            add_diagonal_blocks(self, shared, 2, &codes, sum);
        if (codes.s0)
            add_diagonal_blocks(self, shared, 1, &codes, sum);
        if (!left)
            break;
        codes = unpack(next);
    }
}
#endif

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
        sum[k] = OVERWRITES ? 0 : values[place_index(PLACE_OF(places, entry), k)];
}

#if PASSES

#define WARP 32

/* The entry that a work-item sums in a pass, or the tile's count of them. Those with the longest
 * sums get least beside: later passes run backwards, and diagonals share their warp with the
 * shortest. */
INLINE uint entry_in(const tile *own, uint pass)
{
    const uint id = get_local_id(0), count = own->entry_count;
    const uint turn = pass ? (pass + 1) * GROUP_SIZE - 1 - id : id;
    if (!LEADS_WITH_DIAGONALS || turn >= count || turn < own->diagonal_count)
        return min(turn, count);
    const uint spare = (WARP - own->diagonal_count % WARP) % WARP,
               past = turn - own->diagonal_count;
    return past < spare ? count - 1 - past : turn - spare;
}

/* Starts with the barrier that ends the first phase. Each work-item sums up to PASSES entries,
 * which wait in registers until shared memory is free to put them in order, for stores that fill
 * whole lines. */
INLINE void sum_entries(const element *self, const tile *own, SHARED real *shared,
                        global const packet *packets, global const PLACE *places,
                        global real *values)
{
    const uint id = get_local_id(0);
    packet firsts[PASSES];
    UNROLL
    for (uint pass = 0; pass < PASSES; pass++) {
        const uint entry = entry_in(own, pass);
        firsts[pass] = entry < own->entry_count ? packets[entry] : (packet)0;
    }
    barrier(SHARED_FENCE);

    real sums[PASSES][BLOCK_SIZE];
    uint numbers[PASSES];
    UNROLL
    for (uint pass = 0; pass < PASSES; pass++) {
        const uint entry = entry_in(own, pass);
        numbers[pass] = unpack(firsts[pass]).s0 & ((1 << ENTRY_BITS) - 1);
        if (entry < own->entry_count) {
            start_sum(values, places, own->first_entry + numbers[pass], sums[pass]);
            global const packet *const rounds = packets + own->entry_count + entry;
#if LEADS_WITH_DIAGONALS
            if (pass == 0 && entry < own->diagonal_count)
                add_diagonal(self, shared, firsts[pass], rounds, own->round_width, sums[pass]);
            else
#endif
                add_entry(self, shared, firsts[pass], rounds, own->round_width, sums[pass]);
        }
    }
#if !LINEAR
    /* A store that had to read its place from global memory would wait for it. */
    SHARED PLACE *const shared_places =
        (SHARED PLACE *)(shared + (own->entry_count * BLOCK_SIZE + 1) / 2 * 2);
    PLACE own_places[PASSES];
    UNROLL
    for (uint pass = 0; pass < PASSES; pass++) {
        const uint entry = entry_in(own, pass);
        own_places[pass] = entry < own->entry_count ? places[own->first_entry + entry] : 0;
    }
#endif
    barrier(SHARED_FENCE | (OVERWRITES ? 0 : CLK_GLOBAL_MEM_FENCE));
    UNROLL
    for (uint pass = 0; pass < PASSES; pass++)
        if (entry_in(own, pass) < own->entry_count) {
#if !LINEAR
            shared_places[entry_in(own, pass)] = own_places[pass];
#endif
            UNROLL
            for (uint k = 0; k < BLOCK_SIZE; k++)
                shared[numbers[pass] * BLOCK_SIZE + k] = sums[pass][k];
        }
    barrier(SHARED_FENCE);
#if LINEAR
    global real *const own_values = values + own->first_entry * BLOCK_SIZE + id;
    UNROLL
    for (uint k = 0; k < PASSES * BLOCK_SIZE * GROUP_SIZE; k += GROUP_SIZE)
        if (k + id < own->entry_count * BLOCK_SIZE)
            own_values[k] = shared[k + id];
#else
    for (uint k = id; k < own->entry_count * BLOCK_SIZE; k += GROUP_SIZE)
        values[place_index(shared_places[k / BLOCK_SIZE], k % BLOCK_SIZE)] = shared[k];
#endif
}

#else

/* The same for rows too long to wait in registers: each sum goes straight to its place. */
INLINE void sum_entries(const element *self, const tile *own, SHARED real *shared,
                        global const packet *packets, global const PLACE *places,
                        global real *values)
{
    barrier(SHARED_FENCE);
    for (uint entry = get_local_id(0); entry < own->entry_count; entry += GROUP_SIZE) {
        real sum[BLOCK_SIZE];
        start_sum(values, places, own->first_entry + entry, sum);
        add_entry(self, shared, packets[entry], packets + own->entry_count + entry,
                  own->round_width, sum);
        UNROLL
        for (uint k = 0; k < BLOCK_SIZE; k++)
            values[place_index(PLACE_OF(places, own->first_entry + entry), k)] = sum[k];
    }
}

#endif
