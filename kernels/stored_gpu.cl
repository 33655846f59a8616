/* Packed tiles on a GPU. Neighbouring work-items copy neighbouring values of the packets into local
 * memory, where each contribution has its own slot, and then sum neighbouring entries from there.
 */

#define PACKET_ROW (WIDTH * BLOCK_COLUMNS)
#define PACKET_SIZE (BLOCK_ROWS * PACKET_ROW)

/* The loads that a work-item has under way at once. */
#define DEPTH 8

INLINE void fill_slots(global const real *source, global const ADDRESS *addresses,
                       global const ushort *codes, uint count, local real *slots)
{
    for (uint first = get_local_id(0); first < count; first += DEPTH * GROUP_SIZE) {
        uint own_slots[DEPTH];
        real own_values[DEPTH];
        UNROLL
        for (uint d = 0; d < DEPTH; d++) {
            const uint value = min(first + d * GROUP_SIZE, count - 1);
            const uint packet = value / PACKET_SIZE, lane = value % PACKET_ROW / BLOCK_COLUMNS;
            const uint i = value % PACKET_SIZE / PACKET_ROW, j = value % BLOCK_COLUMNS;
            const uint slot = codes[packet * WIDTH + lane];
            /* A packet's first block is always there to be read, so the loads need no branch. */
            own_values[d] =
                source[source_index(addresses[packet], slot == NO_SLOT ? 0 : lane, i, j)];
            own_slots[d] = slot;
        }
        UNROLL
        for (uint d = 0; d < DEPTH; d++) {
            const uint value = first + d * GROUP_SIZE;
            const uint k = value % PACKET_SIZE / PACKET_ROW * BLOCK_COLUMNS + value % BLOCK_COLUMNS;
            if (value < count && own_slots[d] != NO_SLOT)
                slots[own_slots[d] * BLOCK_SIZE + k] = own_values[d];
        }
    }
}

STORED_KERNEL(sum_packets, ushort)
{
    local real slots[SLOT_COUNT * BLOCK_SIZE];
    const tile own = get_group_id(0) < tile_count ? tiles[get_group_id(0)] : (tile){0};
    fill_slots(source + first_source, addresses + own.first_address,
               codes + own.first_address * WIDTH, own.address_count * PACKET_SIZE, slots);
    barrier(CLK_LOCAL_MEM_FENCE);

    target += first_target;
    ends += own.first_end;
    for (uint value = get_local_id(0); value < own.entry_count * BLOCK_SIZE; value += GROUP_SIZE) {
        const uint entry = value / BLOCK_SIZE, k = value % BLOCK_SIZE;
        const ulong index = place_index(entry_place(places, own.first_entry + entry), k);
        real sum = continues ? target[index] : 0;
        for (uint slot = entry ? ends[entry - 1] : 0, end = ends[entry]; slot < end; slot++)
            sum += slots[slot * BLOCK_SIZE + k];
        target[index] = sum;
    }
}
