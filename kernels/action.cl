/* What surrounds the stages of a plan without a matrix. It follows form_data.cl in one program.
 * Rows have `size` unknowns, and a bit of `masks`, which may be null, for each that is held. */

/* Lets the compiler unroll over the usual sizes. */
#define FOR_SIZE(call)                                                                             \
    if (size == 1)                                                                                 \
        call(1);                                                                                   \
    else if (size == 2)                                                                            \
        call(2);                                                                                   \
    else if (size == 3)                                                                            \
        call(3);                                                                                   \
    else                                                                                           \
        call(size)

INLINE void copy_free(ulong count, uint size, global const uchar *masks, global const real *from,
                      global real *to)
{
    FOR_EACH (row, count) {
        const uint mask = masks ? masks[row] : 0;
        for (uint k = 0; k < size; k++) {
            const real value = from[row * size + k];
            to[row * size + k] = mask >> k & 1 ? 0 : value;
        }
    }
}

/* Copies a vector, with zeros where it is held. */
kernel void take_direction(const ulong count, const uint size, global const uchar *restrict masks,
                           global const real *restrict from, const ulong from_offset,
                           global real *restrict to)
{
#define COPY_FREE(each) copy_free(count, each, masks, from + from_offset, to)
    FOR_SIZE(COPY_FREE);
}

#define MAX_ROW_SIZE 8

INLINE void sum_row(ulong row, uint size, global const uint *starts, global const uint *places,
                    global const real *vectors, uint mask, global const real *held,
                    global real *held_sums, global real *to)
{
    real sums[MAX_ROW_SIZE];
    for (uint k = 0; k < size; k++)
        sums[k] = 0;
    for (uint entry = starts[row], end = starts[row + 1]; entry < end; entry++)
        for (uint k = 0; k < size; k++)
            sums[k] += vectors[(ulong)places[entry] * size + k];
    for (uint k = 0; k < size; k++) {
        const ulong at = row * size + k;
        if (mask >> k & 1) {
            if (held_sums)
                held_sums[at] = sums[k];
            sums[k] = held ? held[at] : 1;
        }
        to[at] = sums[k];
    }
}

/* Adds up the items' vectors, in the order of `places`. A held unknown takes its value in `held`,
 * or 1 if that is null, and leaves its sum in `held_sums`, unless that is null. */
kernel void sum_rows(const ulong count, const uint size, global const uint *restrict starts,
                     global const uint *restrict places, global const real *restrict vectors,
                     global const uchar *restrict masks, global const real *restrict held,
                     const ulong held_offset, global real *restrict held_sums,
                     global real *restrict to, const ulong to_offset)
{
    if (held)
        held += held_offset;
#define SUM_ROWS(each)                                                                             \
    FOR_EACH (row, count)                                                                          \
    sum_row(row, each, starts, places, vectors, masks ? masks[row] : 0, held, held_sums,           \
            to + to_offset)
    FOR_SIZE(SUM_ROWS);
}

/* Copies the listed unknowns, or sets them to 1 if `from` is null. */
kernel void copy_listed(const ulong count, global const uint *restrict listed, const ulong first,
                        global const real *restrict from, global real *restrict to,
                        const ulong to_offset)
{
    FOR_EACH (k, count)
        to[to_offset + listed[first + k]] = from ? from[listed[first + k]] : 1;
}
