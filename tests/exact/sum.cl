/* One sum of kernels/exact_sum.cl, in two launches. */

kernel void add_terms(global uint *total, global const real *terms, ulong count)
{
    local exact_word words[EXACT_LOCAL_WORDS];
    exact_sum sum = exact_begin(words, total);
    for (ulong first = get_global_id(0) * LANES; first < count;
         first += get_global_size(0) * LANES) {
        split_lanes split;
        for (int lane = 0; lane < LANES; lane++)
            split.lane[lane] = first + lane < count ? terms[first + lane] : 0;
        exact_add(&sum, split.all);
    }
    exact_end(&sum);
}

kernel void take_total(global uint *total, global real *result)
{
    *result = exact_take(total);
}
