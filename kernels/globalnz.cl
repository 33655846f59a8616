/* The strategy `globalnz`: the element matrices are stored whole, and each entry then gathers its
 * contributions through a list. */

INLINE void deposit(global real *values, global real *slots, global const PLACE *places,
                    ulong contribution, uint first, const real *own)
{
    UNROLL
    for (uint k = 0; k < ITEM_VALUES; k++)
        slots[contribution * BLOCK_SIZE + first + k] = own[k * LANES];
}

INLINE global real *destination(global real *values, global real *slots, global const PLACE *places,
                                ulong contribution)
{
    return slots + contribution * BLOCK_SIZE;
}

#define CONTRIBUTIONS_AHEAD 96UL

/* A work-item sums ITEM_VALUES values of one block: one on a GPU, whose neighbours then read
 * neighbouring slots, and the whole block on a CPU. */
kernel void gather(TARGET_PARAMETERS, global const real *restrict slots,
                   global const LIST_START *restrict starts,
                   global const CONTRIBUTION *restrict lists, global const PLACE *restrict places)
{
    const ulong entry = get_global_id(0) / (BLOCK_SIZE / ITEM_VALUES);
    const uint first = get_global_id(0) % (BLOCK_SIZE / ITEM_VALUES);
    if (entry >= count)
        return;
    const ulong place = PLACE_OF(places, entry);
    values += offset;
    real sums[ITEM_VALUES];
    UNROLL
    for (uint k = 0; k < ITEM_VALUES; k++)
        sums[k] = OVERWRITES ? 0 : values[place_index(place, first + k)];
    for (LIST_START at = starts[entry], end = starts[entry + 1]; at < end; at++) {
        global const real *const block = slots + (ulong)lists[at] * BLOCK_SIZE + first;
#ifdef PREFETCH_LINE
        const ulong later = min(at + CONTRIBUTIONS_AHEAD, starts[count] - 1UL);
        PREFETCH_REALS(slots + (ulong)lists[later] * BLOCK_SIZE, BLOCK_SIZE, 0);
#endif
        UNROLL
        for (uint k = 0; k < ITEM_VALUES; k++)
            sums[k] += block[k];
    }
    UNROLL
    for (uint k = 0; k < ITEM_VALUES; k++)
        values[place_index(place, first + k)] = sums[k];
}
