/* A tile of the CPU shape, its accumulators, and their way from and to the target.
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

#if __has_builtin(__builtin_nontemporal_store) && __has_builtin(__builtin_ia32_sfence)
#define CAN_STREAM OVERWRITES
#else
#define CAN_STREAM 0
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

typedef chunk loose_chunk __attribute__((aligned(sizeof(real))));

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

#if CHUNKS

#if SINGLE
typedef JOIN(int, CHUNK) chunk_mask;
#else
typedef JOIN(long, CHUNK) chunk_mask;
#endif

/* The q-th vector of an entry's block. A branch on transposing would be guessed wrong too often. */
INLINE split_chunk read_chunk(const split_chunk *kept, uint q, uint entry_code)
{
#if TRANSPOSES
    split_chunk turned = kept[q];
    UNROLL
    for (uint k = 0; k < CHUNK; k++) {
        const uint from = mirrored(q * CHUNK + k);
        if (q * CHUNK + k < BLOCK_SIZE)
            turned.value[k] = kept[from / CHUNK].value[from % CHUNK];
    }
    turned.all = ((chunk_mask)(entry_code)&1) != 0 ? turned.all : kept[q].all;
    return turned;
#else
    return kept[q];
#endif
}

#endif

INLINE void copy_entries(accumulators sums, global const code *entries, size_t count,
                         global real *to)
{
    NO_GATHERS
    for (size_t entry = 0; entry < count; entry++) {
        const uint entry_code = entries[entry];
        const size_t slot = entry_code >> TRANSPOSES;
#if CHUNKS
        split_chunk kept[CHUNKS];
        UNROLL
        for (uint q = 0; q < CHUNKS; q++)
            kept[q].all = sums.chunks[slot * CHUNKS + q];
        UNROLL
        for (uint q = 0; q < CHUNKS; q++) {
            const split_chunk part = read_chunk(kept, q, entry_code);
            if (!STRIDED && (q + 1) * CHUNK <= BLOCK_SIZE) {
                ((global loose_chunk *)(to + entry * BLOCK_SIZE))[q] = part.all;
                continue;
            }
            UNROLL
            for (uint k = 0; k < CHUNK; k++)
                if (q * CHUNK + k < BLOCK_SIZE)
                    to[index_in_run(entry, q * CHUNK + k, count)] = part.value[k];
        }
#endif
#if HAS_SINGLE
        to[index_in_run(entry, BLOCK_SIZE - 1, count)] = sums.singles[slot];
#endif
    }
}

/* The lines at a run's ends are shared with other rows, so a short one gains nothing. */
INLINE bool is_streamed(const tile *own, size_t length)
{
    return CAN_STREAM && own->streams && length * BLOCK_SIZE >= 6 * LINE;
}

#if CAN_STREAM

/* Writes past the cache, which need not then read what it is about to replace. That takes whole
 * lines, so the values are first put together in `stage`, aligned as they will be. */
INLINE void stream_entries(accumulators sums, global const code *entries, size_t count,
                           global real *stage, global real *to)
{
    size_t begin = (size_t)to / sizeof(real) % LINE, end = begin;
    to -= begin;
    for (size_t done = 0, batch; done < count; done += batch) {
        batch = STRIDED ? count : min(count - done, (size_t)STAGED_ENTRIES);
        copy_entries(sums, entries + done, batch, stage + end);
        end += batch * BLOCK_SIZE;
        size_t k = begin;
        for (; k % LINE; k++)
            to[k] = stage[k];
        for (; k + LINE <= end; k += LINE) {
            UNROLL
            for (uint part = 0; part < LINE; part += 8)
                __builtin_nontemporal_store(*(global JOIN(REAL_TYPE, 8) *)(stage + k + part),
                                            (global JOIN(REAL_TYPE, 8) *)(to + k + part));
        }
        UNROLL
        for (uint part = 0; part < LINE; part += 8)
            vstore8(vload8(0, stage + k + part), 0, stage + part);
        to += k;
        end -= k;
        begin = 0;
    }
    NO_GATHERS
    for (size_t k = 0; k < end; k++)
        to[k] = stage[k];
}

#endif

/* Rows in the caller's numbering lie scattered, where a processor cannot foresee the stores. */
INLINE void prefetch_run(const tile *own, run later, global const real *values)
{
    global const real *const first = values + (ulong)later.first * BLOCK_SIZE;
    const size_t size = (size_t)later.length * BLOCK_SIZE;
    const size_t cached = is_streamed(own, later.length) ? 1 : min(size, (size_t)32 * LINE);
    for (size_t k = 0; k < cached; k += LINE)
        PREFETCH_TO_WRITE(first + k);
    PREFETCH_TO_WRITE(first + size - 1);
}

INLINE void write_sums(accumulators sums, const tile *own, global const code *entries,
                       global const run *runs, global real *stage, global real *values)
{
    for (uint r = 0; r < own->run_count; entries += runs[r++].length) {
        const uint later = r + (BLOCK_SIZE < 4 ? 12 : 3);
        if (CAN_PREFETCH && later < own->run_count)
            prefetch_run(own, runs[later], values);
        global real *const to = values + (ulong)runs[r].first * BLOCK_SIZE;
#if CAN_STREAM
        if (is_streamed(own, runs[r].length)) {
            stream_entries(sums, entries, runs[r].length, stage, to);
            continue;
        }
#endif
        copy_entries(sums, entries, runs[r].length, to);
    }
#if CAN_STREAM
    __builtin_ia32_sfence();
#endif
}
