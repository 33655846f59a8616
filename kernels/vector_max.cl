/* The greatest magnitude in each chunk. Needs vector.cl, and a GROUP_SIZE that is a power of two.
 * Magnitudes are compared as integers, among which a NaN is above infinity. */

VECTOR_KERNEL vector_max(ulong4 grid, global const real *x, ulong2 x_place, global real *results,
                         ulong2 result_place)
{
    local WORD_TYPE of_item[GROUP_SIZE];
    const chunk part = find_chunk(grid);
    const uint item = get_local_id(0);
    x += chunk_offset(part, x_place, part.column);
    words greatest = 0;
    FOR_BATCHES (at, part) {
        lanes xs[BATCH];
        load_batch(xs, x, at, part);
        FOR_BATCH (b)
            greatest = max(greatest, as_words(xs[b]) & ~real_as_word(-REAL(0.0)));
    }
    const split_lanes split = {as_lanes(greatest)};
    WORD_TYPE own = 0;
    for (uint lane = 0; lane < LANES; lane++)
        own = max(own, real_as_word(split.lane[lane]));
    for (uint distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
        if (item >= distance && item < 2 * distance)
            of_item[item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < distance)
            own = max(own, of_item[item + distance]);
    }
    if (item == 0)
        results[result_place.x + result_place.y * part.column + part.number] =
            JOIN(as_, REAL_TYPE)(own);
}
