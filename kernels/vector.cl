/* How the kernels of vectors walk their rows. Needs real.cl, GROUP_SIZE and BATCH.
 *
 * A group takes a chunk of rows of one column. Neighbouring groups take the same rows of other
 * columns, so that a column which they all read comes from the cache. A work-item loads a batch
 * before it uses any of it, which keeps enough loads in flight to fill a GPU's memory bus. */

#define VECTOR_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define STEP (GROUP_SIZE * LANES)

#define FOR_BATCHES(at, part)                                                                      \
    for (int at = get_local_id(0) * LANES; at < (part).length; at += BATCH * STEP)
#define FOR_BATCH(b) UNROLL for (int b = 0; b < BATCH; b++)

/* The unsigned integers that are as wide as a real, and as `lanes`. */
#if SINGLE
#define WORD_TYPE uint
#else
#define WORD_TYPE ulong
#endif
#if LANES == 1
#define IN_LANES(name) name
#else
#define IN_LANES(name) JOIN(name, LANES)
#endif
typedef IN_LANES(WORD_TYPE) words;
#define as_words IN_LANES(JOIN(as_, WORD_TYPE))
#define as_lanes IN_LANES(JOIN(as_, REAL_TYPE))

typedef struct chunk {
    ulong first_row;
    int length;
    uint number, column;
} chunk;

/* The grid holds the number of rows, the rows of a chunk, and the number of columns. */
INLINE chunk find_chunk(ulong4 grid)
{
    const uint group = get_group_id(0), columns = grid.z;
    chunk part;
    part.number = columns == 1 ? group : group / columns;
    part.column = group - part.number * columns;
    part.first_row = (ulong)part.number * (uint)grid.y;
    part.length = min(grid.y, grid.x - part.first_row);
    return part;
}

/* A place holds the offset of the first entry, and the stride of the columns. */
INLINE ulong chunk_offset(chunk part, ulong2 place, ulong column)
{
    return place.x + place.y * column + part.first_row;
}

/* `left` counts the rows from `rows` to the end. Those past it read as 0, and are not written. */
#if LANES == 1
INLINE lanes load_lanes(global const real *rows, int left)
{
    return left > 0 ? *rows : 0;
}

INLINE void store_lanes(lanes value, global real *rows, int left)
{
    if (left > 0)
        *rows = value;
}
#else
static __attribute__((noinline)) void load_last(global const real *rows, int left,
                                                split_lanes *last)
{
    for (int lane = 0; lane < LANES; lane++)
        last->lane[lane] = lane < left ? rows[lane] : 0;
}

INLINE lanes load_lanes(global const real *rows, int left)
{
    if (left >= LANES)
        return IN_LANES(vload)(0, rows);
    split_lanes last;
    load_last(rows, left, &last);
    return last.all;
}

INLINE void store_lanes(lanes value, global real *rows, int left)
{
    if (left >= LANES) {
        IN_LANES(vstore)(value, 0, rows);
        return;
    }
    const split_lanes last = {value};
    for (int lane = 0; lane < left; lane++)
        rows[lane] = last.lane[lane];
}
#endif

INLINE void load_batch(lanes *batch, global const real *rows, int at, chunk part)
{
    FOR_BATCH (b)
        batch[b] = load_lanes(rows + at + b * STEP, part.length - at - b * STEP);
}

INLINE void store_batch(const lanes *batch, global real *rows, int at, chunk part)
{
    FOR_BATCH (b)
        store_lanes(batch[b], rows + at + b * STEP, part.length - at - b * STEP);
}

/* Takes an unknown through a permutation of nodes. No components stand for the identity. */
INLINE ulong permuted(ulong unknown, global const uint *nodes, uint components)
{
    if (components == 0)
        return unknown;
    const ulong node = unknown / components;
    return unknown + (nodes[node] - node) * components;
}
