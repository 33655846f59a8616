/* The strategy `rank`: each contribution goes to its own slot of the summation array, which is then
 * read in sequence. src/sum/rank.c describes the array and the places. */

#define NUMBER_WORDS (SINGLE ? 2 : 1)

/* These take a contribution's place, or a summation's length. */
#define IS_PARTLY_PRESCRIBED(number) (RANK_MASKS && (number) >> RANK_ROWS_SHIFT)
#define UNMASKED(number) ((number) & ((1UL << RANK_ROWS_SHIFT) - 1))

INLINE uint free_rows(ulong number)
{
    return ~(uint)(number >> RANK_ROWS_SHIFT) & ((1U << min(BLOCK_ROWS, 8)) - 1);
}

INLINE uint free_columns(ulong number)
{
    return ~(uint)(number >> RANK_COLUMNS_SHIFT) & ((1U << min(BLOCK_COLUMNS, 8)) - 1);
}

/* The word of a slot that holds the block's k-th value, or -1 if that is prescribed. */
INLINE int word_in_slot(ulong number, uint k)
{
    const uint rows = free_rows(number), columns = free_columns(number);
    const uint row = 1U << (k / BLOCK_COLUMNS), column = 1U << (k % BLOCK_COLUMNS);
    if (!(rows & row) || !(columns & column))
        return -1;
    return popcount(rows & (row - 1)) * popcount(columns) + popcount(columns & (column - 1));
}

INLINE void deposit(global real *values, global real *slots, global const PLACE *places,
                    ulong contribution, uint first, const real *own)
{
    const ulong place = places[contribution];
    if (IS_PARTLY_PRESCRIBED(place)) {
        for (uint k = 0; k < ITEM_VALUES; k++) {
            const int word = word_in_slot(place, first + k);
            if (word >= 0)
                slots[UNMASKED(place) + word] = own[k * LANES];
        }
    } else if (place) {
        UNROLL
        for (uint k = 0; k < ITEM_VALUES; k++)
            slots[place + first + k] = own[k * LANES];
    }
}

INLINE global real *destination(global real *values, global real *slots, global const PLACE *places,
                                ulong contribution)
{
    return slots + UNMASKED((ulong)places[contribution]);
}

INLINE ulong read_number(global const real *words)
{
#if SINGLE
    return upsample(as_uint(words[1]), as_uint(words[0]));
#else
    return as_ulong(words[0]);
#endif
}

/* These two take a summation from its first slot, and give the next summation. */
INLINE global const real *sum_whole(global real *values, global const real *slots, ulong length,
                                    uint first)
{
    global const real *const end = slots + length * BLOCK_SIZE;
    const ulong place = read_number(end);
    real sums[ITEM_VALUES];
    UNROLL
    for (uint k = 0; k < ITEM_VALUES; k++)
        sums[k] = OVERWRITES ? 0 : values[place_index(place, first + k)];
    for (; slots < end; slots += BLOCK_SIZE) {
        UNROLL
        for (uint k = 0; k < ITEM_VALUES; k++)
            sums[k] += slots[first + k];
    }
    UNROLL
    for (uint k = 0; k < ITEM_VALUES; k++)
        values[place_index(place, first + k)] = sums[k];
    return end + NUMBER_WORDS;
}

INLINE global const real *sum_free(global real *values, global const real *slots, ulong length,
                                   uint first)
{
    const uint words = popcount(free_rows(length)) * popcount(free_columns(length));
    global const real *const end = slots + UNMASKED(length) * words;
    for (uint k = first; k < first + ITEM_VALUES; k++) {
        const int word = word_in_slot(length, k);
        if (word < 0)
            continue;
        global real *const value = values + place_index(read_number(end), k);
        real sum = OVERWRITES ? 0 : *value;
        for (global const real *slot = slots; slot < end; slot += words)
            sum += slot[word];
        *value = sum;
    }
    return end + NUMBER_WORDS;
}

/* On a GPU a line has a work-item for each value of a block, so that neighbours read neighbouring
 * words. */
kernel void sum_lines(TARGET_PARAMETERS, global const real *restrict slots,
                      global const ulong2 *restrict lines)
{
    const ulong own = get_global_id(0) / (BLOCK_SIZE / ITEM_VALUES);
    const uint first = get_global_id(0) % (BLOCK_SIZE / ITEM_VALUES);
    if (own >= count)
        return;
    const ulong2 line = lines[own];
    values += offset;
    for (global const real *at = slots + line.x; at < slots + line.y;) {
        const ulong length = read_number(at);
        at = IS_PARTLY_PRESCRIBED(length) ? sum_free(values, at + NUMBER_WORDS, length, first)
                                          : sum_whole(values, at + NUMBER_WORDS, length, first);
    }
}
