/* Writes a tile's sums to the target. */

#if __has_builtin(__builtin_nontemporal_store) && __has_builtin(__builtin_ia32_sfence)
#define CAN_STREAM OVERWRITES
#else
#define CAN_STREAM 0
#endif

#if CHUNKS

#if SINGLE
typedef JOIN(int, CHUNK) chunk_mask;
#else
typedef JOIN(long, CHUNK) chunk_mask;
#endif

/* The vectors of an entry's block. A branch on transposing would be guessed wrong too often. */
INLINE void read_chunks(accumulators sums, uint entry_code, split_chunk *block)
{
    split_chunk kept[CHUNKS];
    UNROLL
    for (uint q = 0; q < CHUNKS; q++)
        block[q].all = kept[q].all = sums.chunks[(size_t)(entry_code >> TRANSPOSES) * CHUNKS + q];
#if TRANSPOSES
    UNROLL
    for (uint q = 0; q < CHUNKS; q++) {
        UNROLL
        for (uint k = 0; k < CHUNK; k++) {
            const uint from = mirrored(q * CHUNK + k);
            if (q * CHUNK + k < BLOCK_SIZE)
                block[q].value[k] = kept[from / CHUNK].value[from % CHUNK];
        }
        block[q].all = ((chunk_mask)(entry_code)&1) != 0 ? block[q].all : kept[q].all;
    }
#endif
}

#endif

INLINE void copy_entries(accumulators sums, global const code *entries, size_t count,
                         global real *to)
{
    NO_GATHERS
    for (size_t entry = 0; entry < count; entry++) {
#if CHUNKS
        split_chunk block[CHUNKS];
        read_chunks(sums, entries[entry], block);
        UNROLL
        for (uint q = 0; q < CHUNKS; q++) {
            if (!STRIDED && (q + 1) * CHUNK <= BLOCK_SIZE) {
                JOIN(vstore, CHUNK)(block[q].all, q, to + entry * BLOCK_SIZE);
                continue;
            }
            UNROLL
            for (uint k = 0; k < CHUNK; k++)
                if (q * CHUNK + k < BLOCK_SIZE)
                    to[index_in_run(entry, q * CHUNK + k, count)] = block[q].value[k];
        }
#endif
#if HAS_SINGLE
        to[index_in_run(entry, BLOCK_SIZE - 1, count)] = sums.singles[entries[entry] >> TRANSPOSES];
#endif
    }
}

/* The lines at a run's ends are shared with other rows, so a short one gains nothing. */
INLINE bool is_streamed(const tile *own, size_t length)
{
    return CAN_STREAM && own->streams && length * BLOCK_SIZE >= 6 * LINE;
}

#if CAN_STREAM

/* LINE blocks fill whole lines. If a block is small and odd, they can be dealt to those lines in
 * registers, and a few blocks reach the start of a line from anywhere. */
#define DEALS (!STRIDED && HAS_SINGLE && CHUNKS > 0 && CHUNKS <= 2)

INLINE void deal_entries(accumulators sums, global const code *entries, global real *to)
{
#if DEALS
    for (uint first = 0; first < LINE; first += CHUNK) {
        chunk blocks[CHUNK][CHUNKS];
        real singles[CHUNK];
        UNROLL
        for (uint entry = 0; entry < CHUNK; entry++) {
            split_chunk block[CHUNKS];
            read_chunks(sums, entries[first + entry], block);
            UNROLL
            for (uint q = 0; q < CHUNKS; q++)
                blocks[entry][q] = block[q].all;
            singles[entry] = sums.singles[entries[first + entry] >> TRANSPOSES];
        }
        UNROLL
        for (uint part = 0; part < BLOCK_SIZE; part++) {
            chunk dealt = 0;
            UNROLL
            for (uint l = 0; l < CHUNK; l++) {
                const uint entry = (part * CHUNK + l) / BLOCK_SIZE,
                           k = (part * CHUNK + l) % BLOCK_SIZE;
                dealt[l] =
                    k == BLOCK_SIZE - 1 ? singles[entry] : blocks[entry][k / CHUNK][k % CHUNK];
            }
            __builtin_nontemporal_store(dealt, (global chunk *)(to + first * BLOCK_SIZE) + part);
        }
    }
#endif
}

/* How many entries to stage after the first `filled` values of a line. */
INLINE size_t usual_batch(size_t filled)
{
    size_t batch = DEALS ? 1 : STAGED_ENTRIES;
    while (DEALS && (filled + batch * BLOCK_SIZE) % LINE != 0)
        batch++;
    return batch;
}

/* Writes past the cache, which need not then read what it is about to replace. That takes whole
 * lines, so the values are first put together in `stage`, aligned as they will be. */
INLINE void stream_entries(accumulators sums, global const code *entries, size_t count,
                           global real *stage, global real *to)
{
    size_t begin = (size_t)to / sizeof(real) % LINE, end = begin;
    to -= begin;
    for (size_t done = 0, batch; done < count; done += batch) {
        for (; DEALS && end == 0 && done + LINE <= count; done += LINE, to += LINE * BLOCK_SIZE)
            deal_entries(sums, entries + done, to);
        batch = STRIDED ? count : min(count - done, usual_batch(end));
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
            *(global JOIN(REAL_TYPE, 8) *)(stage + part) =
                *(global JOIN(REAL_TYPE, 8) *)(stage + k + part);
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
