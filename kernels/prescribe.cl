/* Overwrites the rows and columns of prescribed unknowns, one block a work-item. A mask has a byte
 * for the prescribed rows, then one for the columns, then one that marks the diagonal. */

typedef struct prescribed_block {
    ulong place;
    uint mask, row;
} prescribed_block;

kernel void prescribe(TARGET_PARAMETERS, global const prescribed_block *restrict blocks,
                      global const real *restrict increments)
{
    if (get_global_id(0) >= count)
        return;
    const prescribed_block own = blocks[get_global_id(0)];
    UNROLL
    for (uint k = 0; k < BLOCK_SIZE; k++) {
        const uint row = k / BLOCK_COLUMNS, column = k % BLOCK_COLUMNS;
        if (own.mask & (1U << row | 1U << (8 + column)))
            values[offset + place_index(own.place, k)] =
                IS_VECTOR ? increments[(ulong)own.row * BLOCK_SIZE + k]
                          : (real)(own.mask >> 16 && row == column);
    }
}
