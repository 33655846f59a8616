/* Exact sums over vectors. Needs vector.cl, vector_operations.h and exact_sum.cl. */

INLINE lanes term_of(uint term, lanes x, lanes y, real scale)
{
    const lanes scaled = scale * x;
    switch (term) {
    case SMC_MAGNITUDES:
        return fabs(x);
    case SMC_SQUARES:
        return scaled * scaled;
    case SMC_PRODUCTS:
        return x * y;
    case SMC_WEIGHTED_SQUARES:
        /* Scaling up may overflow an entry that has no weight. */
        return y == 0 ? y * x : y * scaled * scaled;
    default:
        return x;
    }
}

/* The grid's columns are sums. Sum s takes column s % pairing.y of x and column s / pairing.z of y,
 * and this launch starts from s = pairing.x. Its totals start at number pairing.w. */
VECTOR_KERNEL vector_sum(ulong4 grid, global const real *x, ulong2 x_place, global const real *y,
                         ulong2 y_place, ulong4 pairing, uint term, real scale, global uint *totals)
{
    local exact_word limbs[EXACT_LOCAL_WORDS];
    const chunk part = find_chunk(grid);
    const ulong pair = pairing.x + part.column;
    x += chunk_offset(part, x_place, pair % pairing.y);
    y += chunk_offset(part, y_place, pair / pairing.z);
    exact_sum sum = exact_begin(limbs, totals + (pairing.w + part.column) * EXACT_TOTAL_WORDS);
    FOR_BATCHES (at, part) {
        lanes xs[BATCH], ys[BATCH] = {0};
        load_batch(xs, x, at, part);
        if (term == SMC_PRODUCTS || term == SMC_WEIGHTED_SQUARES)
            load_batch(ys, y, at, part);
        FOR_BATCH (b)
            xs[b] = term_of(term, xs[b], ys[b], scale);
        FOR_BATCH (b)
            exact_add(&sum, xs[b]);
    }
    exact_end(&sum);
}

kernel void vector_round(global uint *totals, global real *results)
{
    results[get_global_id(0)] = exact_take(totals + get_global_id(0) * EXACT_TOTAL_WORDS);
}
