/* Overwrites the rows and columns of prescribed unknowns, one block a work-item. A mask has a byte
 * for the prescribed rows, then one for the columns, then one that marks the diagonal. */

kernel void prescribe(global real *restrict values, const ulong count,
                      global const ulong2 *restrict blocks, global const real *restrict increments)
{
    if (get_global_id(0) >= count)
        return;
    const ulong place = blocks[get_global_id(0)].x;
    const uint mask = (uint)blocks[get_global_id(0)].y;
    UNROLL
    for (uint k = 0; k < BLOCK_SIZE; k++) {
        const uint row = k / BLOCK_COLUMNS, column = k % BLOCK_COLUMNS;
        if (!(mask & (1U << row | 1U << (8 + column))))
            continue;
        const ulong index = place_index(place, k);
        values[index] = IS_VECTOR ? increments[index] : (real)(mask >> 16 && row == column);
    }
}
