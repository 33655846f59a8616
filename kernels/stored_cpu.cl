/* Packed tiles on a CPU. One work-item adds a tile's packets in turn into slots that stay in its
 * cache, one for each entry, and then writes those out. */

#if defined(__has_builtin) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_builtin(__builtin_prefetch)
/* OpenCL's own prefetch() does nothing on the usual CPU drivers. */
#define PREFETCH(pointer) __builtin_prefetch((const void *)(size_t)(pointer))
#endif
#if __has_builtin(__builtin_nontemporal_store)
#define STREAM(value, pointer) __builtin_nontemporal_store((value), (pointer))
#endif
#endif
#ifndef PREFETCH
#define PREFETCH(pointer) prefetch(pointer, 1)
#endif
#ifndef STREAM
#define STREAM(value, pointer) (*(pointer) = (value))
#endif

#define PACKET_SIZE (WIDTH * BLOCK_SIZE)
#define PACKETS_AHEAD (PACKET_SIZE > 64 ? 4 : PACKET_SIZE > 8 ? 12 : 32)
#define BLOCKS_A_LINE (64 / sizeof(real) / BLOCK_COLUMNS)

#if PACKET_SIZE <= 128
#define UNROLL_PACKET UNROLL
#else
#define UNROLL_PACKET
#endif

INLINE void prefetch_packet(global const real *source, ADDRESS address)
{
    UNROLL_PACKET
    for (uint i = 0; i < BLOCK_ROWS; i++) {
        UNROLL_PACKET
        for (uint lane = 0; lane < WIDTH; lane += BLOCKS_A_LINE)
            PREFETCH(source + source_index(address, lane, i, 0));
        if (WIDTH * BLOCK_COLUMNS > 1)
            PREFETCH(source + source_index(address, WIDTH - 1, i, BLOCK_COLUMNS - 1));
    }
}

INLINE void add_block(global const real *source, ADDRESS address, uint lane, local real *block)
{
    UNROLL
    for (uint k = 0; k < BLOCK_SIZE; k++)
        block[k] += source[source_index(address, lane, k / BLOCK_COLUMNS, k % BLOCK_COLUMNS)];
}

#if BLOCK_SIZE == 1 && WIDTH % 4 == 0 && defined(__ENDIAN_LITTLE__)
/* With one value a code, reading and testing the codes is much of the work, so take four at once.
 * Does nothing, and says so, if a code has its top bit set, as NO_SLOT does. */
INLINE bool add_full_packet(global const real *source, ADDRESS address, global const ushort *codes,
                            local real *slots)
{
    ulong fours[WIDTH / 4], all = 0;
    UNROLL
    for (uint k = 0; k < WIDTH / 4; k++)
        all |= fours[k] = ((global const ulong *)codes)[k];
    if (all & 0x8000800080008000UL)
        return false;
    UNROLL
    for (uint lane = 0; lane < WIDTH; lane++)
        add_block(source, address, lane, slots + (ushort)(fours[lane / 4] >> lane % 4 * 16));
    return true;
}
#else
#define add_full_packet(source, address, codes, slots) false
#endif

INLINE void add_packet(global const real *source, ADDRESS address, global const ushort *codes,
                       local real *slots)
{
    if (add_full_packet(source, address, codes, slots))
        return;
    UNROLL_PACKET
    for (uint lane = 0; lane < WIDTH; lane++) {
        const uint slot = codes[lane];
        if (slot != NO_SLOT)
            add_block(source, address, lane, slots + slot * BLOCK_SIZE);
    }
}

/* Past the cache, so that the values being replaced are not read from memory first. */
INLINE void stream_out(global real *to, local const real *from, uint count)
{
    size_t k = 0;
    for (; k < count && (size_t)(to + k) % sizeof(real4) != 0; k++)
        to[k] = from[k];
    for (; k + 4 <= count; k += 4)
        STREAM(((real4)(from[k], from[k + 1], from[k + 2], from[k + 3])), (global real4 *)(to + k));
    for (; k < count; k++)
        to[k] = from[k];
}

/* Copies a tile's entries into its slots, or back. */
INLINE void copy_entries(global real *target, global const ulong *places, tile own,
                         local real *slots, bool is_into_slots)
{
    for (ulong entry = 0; entry < own.entry_count; entry++) {
        const ulong place = entry_place(places, own.first_entry + entry);
        local real *const block = slots + entry * BLOCK_SIZE;
        UNROLL
        for (uint k = 0; k < BLOCK_SIZE; k++)
            if (is_into_slots)
                block[k] = target[place_index(place, k)];
            else
                target[place_index(place, k)] = block[k];
    }
}

STORED_KERNEL(sum_packets, ushort)
{
    local real slots[SLOT_COUNT * BLOCK_SIZE];
    if (get_group_id(0) >= tile_count)
        return;
    const tile own = tiles[get_group_id(0)];
    const uint value_count = own.entry_count * BLOCK_SIZE;
    target += first_target;
    source += first_source;
    addresses += own.first_address;
    codes += own.first_address * WIDTH;

    if (continues)
        copy_entries(target, places, own, slots, true);
    else
        for (uint value = 0; value < value_count; value++)
            slots[value] = 0;
    for (ulong packet = 0; packet < own.address_count; packet++) {
        if (packet + PACKETS_AHEAD < own.address_count)
            prefetch_packet(source, addresses[packet + PACKETS_AHEAD]);
        add_packet(source, addresses[packet], codes + packet * WIDTH, slots);
    }
    if (STRIDED || continues)
        copy_entries(target, places, own, slots, false);
    else
        stream_out(target + own.first_entry * BLOCK_SIZE, slots, value_count);
}
