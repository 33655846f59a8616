/* Multi-point constraints and nodal loads. It follows form_data.cl in one program. */

#define CONSTANT_TERM 0xFFFFFFFFU

/* Sets each target to its value in `base`, plus its terms in order. A null `base` is
 * zero. The three arrays may be one, as long as no target is also a source. */
kernel void combine(const ulong count, global const uint *restrict targets,
                    global const ulong *restrict starts, global const uint *restrict sources,
                    global const real *restrict weights, global const real *from,
                    const ulong from_offset, global const real *base, const ulong base_offset,
                    global real *to, const ulong to_offset)
{
    FOR_EACH (k, count) {
        real sum = base ? base[base_offset + targets[k]] : 0;
        for (ulong term = starts[k]; term < starts[k + 1]; term++) {
            if (sources[term] == CONSTANT_TERM)
                sum += weights[term];
            else
                sum += weights[term] * from[from_offset + sources[term]];
        }
        to[to_offset + targets[k]] = sum;
    }
}

/* As smc_weighted_block. */
typedef struct weighted_block {
    ulong first_value;
    uint stride, row_weights, column_weights, unused;
} weighted_block;

/* Gives each entry of A^T k B, for blocks k of `size` by `width` among the values, and stores them
 * from `first_result` on. A and B are `size` by `size`. */
kernel void weigh_blocks(const ulong count, const uint size, const uint width,
                         global const weighted_block *restrict blocks,
                         global const real *restrict weights, global real *values,
                         const ulong first_result)
{
    FOR_EACH (entry, count) {
        const weighted_block own = blocks[entry / (size * width)];
        const uint place = (uint)(entry % (size * width));
        global const real *const a = weights + (ulong)own.row_weights * size * size + place / width;
        global const real *const b =
            weights + (ulong)own.column_weights * size * size + place % width;
        real sum = 0;
        for (uint i = 0; i < size; i++)
            for (uint j = 0; j < width; j++)
                sum = fma(a[i * size] * b[j * size],
                          values[own.first_value + (ulong)i * own.stride + j], sum);
        values[first_result + entry] = sum;
    }
}
