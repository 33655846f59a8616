/* The strategy `rank`: each contribution goes to its own slot of the summation array, which is then
 * read in sequence. src/sum/rank.c describes the array and the places. */

INLINE void deposit(global real *values, global real *slots, global const PLACE *places,
                    ulong contribution, uint k, real value)
{
    const ulong place = places[contribution];
#if BLOCK_SIZE == 1
    if (place)
        slots[place] = value;
#else
#if RANK_MASKS
    const uint free_rows = (place >> RANK_ROWS_SHIFT) & 15;
    const uint free_columns = (uint)(place >> RANK_COLUMNS_SHIFT);
    const uint row = 1U << (k / BLOCK_COLUMNS), column = 1U << (k % BLOCK_COLUMNS);
    if (!(free_rows & row) || !(free_columns & column))
        return;
    const uint earlier = popcount(free_rows & (row - 1)) * popcount(free_columns) +
                         popcount(free_columns & (column - 1));
#else
    if (!place)
        return;
    const uint earlier = k;
#endif
    const ulong length = (place & ((1UL << RANK_ROWS_SHIFT) - 1)) >> RANK_LENGTH_SHIFT;
    slots[(place & ((1UL << RANK_LENGTH_SHIFT) - 1)) + earlier * (length + 2)] = value;
#endif
}

kernel void sum_lines(TARGET_PARAMETERS, global const real *restrict slots,
                      global const ulong2 *restrict lines)
{
    if (get_global_id(0) >= count)
        return;
    const ulong2 line = lines[get_global_id(0)];
    for (ulong at = line.x; at < line.y;) {
        const ulong length = real_as_word(slots[at]);
        const ulong index = offset + real_as_word(slots[at + length + 1]);
        real sum = OVERWRITES ? 0 : values[index];
        for (ulong rank = 1; rank <= length; rank++)
            sum += slots[at + rank];
        values[index] = sum;
        at += length + 2;
    }
}
