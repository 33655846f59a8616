/* Copies and fills between strided layouts. Elements are moved as bits, so that one program serves
 * every type, and doubles on a device that has none. */

/* Dimension 0 changes fastest, and those past the last have the extent 0. */
typedef union dimensions {
    ulong8 all;
    ulong of[8];
} dimensions;

#define MOVE_RUN(word)                                                                             \
    for (ulong k = 0; k < length; k++)                                                             \
    ((global word *)to)[to_at + k * to_strides.s0] =                                               \
        from ? ((global const word *)from)[from_at + k * from_strides.s0] : (word)value

/* Moves the elements numbered from `begin` up to `end`, `share` of them in each work-item. Without
 * `from`, they all become `value`. The offsets may have wrapped below zero. */
kernel void array_copy(global uchar *to, global const uchar *from, ulong to_offset,
                       ulong from_offset, ulong size, ulong value, ulong begin, ulong end,
                       ulong share, ulong8 extents, ulong8 to_strides, ulong8 from_strides)
{
    const dimensions extent = {extents}, to_stride = {to_strides}, from_stride = {from_strides};
    ulong element = begin + get_global_id(0) * share;
    const ulong stop = min(end, element + share);
    while (element < stop) {
        ulong to_at = to_offset, from_at = from_offset, rest = element, length = stop - element;
#pragma unroll
        for (int d = 0; d < 7; d++) {
            if (extent.of[d] == 0)
                break;
            const ulong outer = extent.of[d + 1] == 0 ? 0 : rest / extent.of[d];
            const ulong index = rest - outer * extent.of[d];
            if (d == 0)
                length = min(length, extent.of[0] - index);
            to_at += index * to_stride.of[d];
            from_at += index * from_stride.of[d];
            rest = outer;
        }
        if (size == 8)
            MOVE_RUN(ulong);
        else if (size == 4)
            MOVE_RUN(uint);
        else
            MOVE_RUN(uchar);
        element += length;
    }
}
