/* What the kernels that sum the caller's stored values share.
 *
 * A work-group takes a tile, which is a run of the target's entries. An address is where a block
 * starts in the source, above FORMAT_BITS that choose its row of FORMATS.
 *
 * A packed tile has packets, in the order of summation. A packet is the address of up to WIDTH
 * neighbouring blocks of one row, and WIDTH codes, each of which is a slot or NO_SLOT. A listed
 * tile has the address of every contribution, entry by entry. Where a tile has ends, an entry's
 * slots or addresses run from the previous entry's end to its own. */

#define NO_SLOT 0xffff

typedef struct tile {
    ulong first_entry, first_address, first_end;
    uint entry_count, address_count;
} tile;

/* A `tile_count` of 0 makes a kernel do nothing. */
#define STORED_KERNEL(name, END)                                                                   \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void name(                      \
        global real *restrict target, const ulong first_target,                                    \
        global const real *restrict source, const ulong first_source, const ulong continues,       \
        const ulong tile_count, global const ulong *restrict places,                               \
        global const tile *restrict tiles, global const ADDRESS *restrict addresses,               \
        global const ushort *restrict codes, global const END *restrict ends)

/* The steps between blocks, and between the rows and the columns of one. */
constant uint formats[][3] = {FORMATS};

/* Where value (i, j) lies, of the block that is `lane` blocks after an address. */
INLINE ulong source_index(ADDRESS address, uint lane, uint i, uint j)
{
    constant const uint *const steps = formats[address & ((1 << FORMAT_BITS) - 1)];
    return (ulong)(address >> FORMAT_BITS) + (lane * steps[0] + i * steps[1] + j * steps[2]);
}

INLINE ulong entry_place(global const ulong *places, ulong entry)
{
    return STRIDED ? places[entry] : entry * BLOCK_SIZE;
}

/* Each value of the target gathers its terms straight from the source. */
STORED_KERNEL(sum_lists, uint)
{
    if (get_group_id(0) >= tile_count)
        return;
    const tile own = tiles[get_group_id(0)];
    target += first_target;
    source += first_source;
    ends += own.first_end;
    addresses += own.first_address;
    for (uint value = get_local_id(0); value < own.entry_count * BLOCK_SIZE; value += GROUP_SIZE) {
        const uint entry = value / BLOCK_SIZE, k = value % BLOCK_SIZE;
        const ulong index = place_index(entry_place(places, own.first_entry + entry), k);
        real sum = continues ? target[index] : 0;
        for (uint at = entry ? ends[entry - 1] : 0, end = ends[entry]; at < end; at++)
            sum += source[source_index(addresses[at], 0, k / BLOCK_COLUMNS, k % BLOCK_COLUMNS)];
        target[index] = sum;
    }
}
