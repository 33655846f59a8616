/* Where a block lies among the values of a matrix or vector. Under STRIDED the distance between its
 * rows varies, and is kept above the offset. */

#define BLOCK_SIZE (BLOCK_ROWS * BLOCK_COLUMNS)

/* The index of the block's k-th value, counted row by row. */
INLINE ulong place_index(ulong place, uint k)
{
#if STRIDED
    const ulong offset = place & ((1UL << PLACE_OFFSET_BITS) - 1);
    return offset + k / BLOCK_COLUMNS * (place >> PLACE_OFFSET_BITS) + k % BLOCK_COLUMNS;
#else
    return place + k;
#endif
}
