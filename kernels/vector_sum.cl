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

/* See smc_advance. `slots` are the divisor's among the results, which may be null, and the sum's.
 */
VECTOR_KERNEL vector_advance(ulong4 grid, global real *x, ulong2 x_place, global const real *p,
                             ulong2 p_place, global real *r, ulong2 r_place, global const real *q,
                             ulong2 q_place, real4 factors, uint2 slots, global const real *results,
                             global uint *totals)
{
    local exact_word limbs[EXACT_LOCAL_WORDS];
    const chunk part = find_chunk(grid);
    const real divisor = results ? results[slots.x] : 1;
    const bool is_lost = results && !isfinite(factors.x / divisor);
    const lanes x_gain = is_lost ? 0 : factors.x / divisor;
    const lanes r_gain = is_lost ? 0 : factors.z / divisor;
    x += chunk_offset(part, x_place, 0);
    p += chunk_offset(part, p_place, 0);
    r += chunk_offset(part, r_place, 0);
    q += chunk_offset(part, q_place, 0);
    exact_sum sum = exact_begin(limbs, totals + slots.y * EXACT_TOTAL_WORDS);
    FOR_BATCHES (at, part) {
        lanes xs[BATCH], ps[BATCH], rs[BATCH], qs[BATCH];
        load_batch(xs, x, at, part);
        load_batch(ps, p, at, part);
        load_batch(rs, r, at, part);
        load_batch(qs, q, at, part);
        FOR_BATCH (b) {
            xs[b] = fma(x_gain, ps[b], xs[b]);
            rs[b] = fma(r_gain, qs[b], factors.y * rs[b]);
        }
        store_batch(xs, x, at, part);
        store_batch(rs, r, at, part);
        FOR_BATCH (b)
            exact_add(&sum, rs[b] * rs[b]);
    }
    exact_end(&sum);
}

kernel void vector_round(global uint *totals, global real *results, ulong first)
{
    const ulong slot = first + get_global_id(0);
    results[slot] = exact_take(totals + slot * EXACT_TOTAL_WORDS);
}
