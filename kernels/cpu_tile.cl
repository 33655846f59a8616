/* A tile of the CPU shape, its accumulators, and the sums that they start from.
 *
 * A tile writes whole rows, as runs of entries that are stored side by side. Under STRIDED a run is
 * one row. Each entry has a code, which is its accumulator. Under SYMMETRIC two mirrored entries
 * share one, which holds the block whose row is the lower node of the tile, and the code's lowest
 * bit says to transpose it. */

typedef CODE code;

/* As smc_cpu_tile. */
typedef struct tile {
    ulong first_node, first_visit, first_code, first_run;
    uint node_count, visit_count, run_count, entry_count, slot_count, streams;
} tile;

typedef struct run {
    PLACE first, length;
} run;

#define TILE_PARAMETERS                                                                            \
    global const tile *restrict tiles, global const uint *restrict tile_nodes,                     \
        global const code *restrict tile_codes, global const run *restrict tile_runs

#define TRANSPOSES (SYMMETRIC && BLOCK_SIZE > 1)

#if __has_builtin(__builtin_prefetch) && (defined(__x86_64__) || defined(__aarch64__))
#define CAN_PREFETCH 1
#define PREFETCH(pointer) __builtin_prefetch((const void *)(size_t)(pointer))
#define PREFETCH_TO_WRITE(pointer) __builtin_prefetch((const void *)(size_t)(pointer), 1)
#else
#define CAN_PREFETCH 0
#define PREFETCH_TO_WRITE(pointer)
#endif

/* A processor's own gathers are slower than the loads that they replace. */
#ifdef __clang__
#define NO_GATHERS _Pragma("clang loop vectorize(disable)")
#else
#define NO_GATHERS
#endif

/* A block is kept as aligned vectors. One value left over lies in an array apart. */
#define CHUNKS (SLOT_SIZE / CHUNK)
#define HAS_SINGLE (SLOT_SIZE % CHUNK)

typedef JOIN(REAL_TYPE, CHUNK) chunk;

typedef union split_chunk {
    chunk all;
    real value[CHUNK];
} split_chunk;

typedef struct accumulators {
    global chunk *chunks;
    global real *singles;
} accumulators;

INLINE size_t whole_lines(size_t reals)
{
    return (reals + LINE - 1) / LINE * LINE;
}

INLINE global real *accumulated(accumulators sums, size_t slot, int k)
{
    return k < CHUNK * CHUNKS ? (global real *)(sums.chunks + slot * CHUNKS) + k
                              : sums.singles + slot;
}

INLINE uint mirrored(uint k)
{
    return k % BLOCK_COLUMNS * BLOCK_COLUMNS + k / BLOCK_COLUMNS;
}

/* Where the k-th value of an entry lies in a run of `length`. */
INLINE size_t index_in_run(size_t entry, uint k, size_t length)
{
    return STRIDED ? (k / BLOCK_COLUMNS * length + entry) * BLOCK_COLUMNS + k % BLOCK_COLUMNS
                   : entry * BLOCK_SIZE + k;
}

INLINE void start_sums(accumulators sums, const tile *own, global const code *entries,
                       global const run *runs, global const real *values)
{
    for (size_t k = 0; k < (size_t)own->slot_count * SLOT_SIZE; k++)
        ((global real *)sums.chunks)[k] = 0;
#if !OVERWRITES
    for (uint r = 0; r < own->run_count; entries += runs[r++].length) {
        global const real *const from = values + (ulong)runs[r].first * BLOCK_SIZE;
        NO_GATHERS
        for (size_t entry = 0; entry < runs[r].length; entry++) {
            if (entries[entry] & TRANSPOSES)
                continue;
            UNROLL
            for (uint k = 0; k < BLOCK_SIZE; k++)
                *accumulated(sums, entries[entry] >> TRANSPOSES, k) =
                    from[index_in_run(entry, k, runs[r].length)];
        }
    }
#endif
}
