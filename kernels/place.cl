/* Where a block lies among the values of a matrix or vector. Under STRIDED the distance between its
 * rows varies, and is kept above the offset. */

#define BLOCK_SIZE (BLOCK_ROWS * BLOCK_COLUMNS)

/* Every kernel starts with these. The target lies `offset` reals into `values`, and a `count` of 0
 * makes a kernel do nothing. */
#define TARGET_PARAMETERS global real *restrict values, const ulong offset, const ulong count

/* Under LINEAR a pass has every entry, in the order of storage, and lists no places. */
#define PLACE_OF(places, entry) (LINEAR ? (ulong)(entry)*BLOCK_SIZE : (places)[entry])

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
