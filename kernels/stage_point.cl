/* What the generated code of a stage is written in. That code follows, as the body of
 * EVALUATE_POINTS: from an item's inputs it computes its coefficients, and leaves them in `kept`.
 *
 * A team of TEAM work-items shares LANES items, and a scratch in SCRATCH_SPACE. */

#define SLOTS 4
#define FOR_LANES(l) UNROLL for (uint l = 0; l < LANES; l++)
#define INPUT(k) inputs[k]
#define SETTING(k) inputs[FIRST_SETTING + (k)]

/* Every member takes the same number of rounds. In a loop that all enter and some leave early,
 * PoCL 3.1 takes inner loops for uniform, gives them barriers, and then runs the wrong rounds. */
#define FOR_OWN(k, count)                                                                          \
    for (uint first = 0, k = member; first < (count); first += TEAM, k += TEAM)                    \
        if (k < (count))

#define EVALUATE_POINTS                                                                            \
    INLINE void evaluate_points(SCRATCH_SPACE const lanes *inputs, SCRATCH_SPACE lanes *kept,      \
                                global const real *tables, global const real *by_point,            \
                                const uint *first_points, uint member, bool wants_matrices)

INLINE void wait_for_team(void)
{
#if TEAM > 1
    barrier(SCRATCH_IS_LOCAL ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
#endif
}

INLINE lanes read_point(global const real *by_point, const uint *first_points, uint q, uint k)
{
    split_lanes value;
    FOR_LANES (l)
        value.lane[l] = by_point[(size_t)(first_points[l] + q) * POINT_PARAMETERS + k];
    return value.all;
}

INLINE void interpolate_values(SCRATCH_SPACE const lanes *nodes, uint node_count, uint components,
                               global const real *table, uint q, lanes *values)
{
    table += q * SLOTS * node_count;
    UNROLL
    for (uint c = 0; c < components; c++)
        values[c] = 0;
    for (uint a = 0; a < node_count; a++) {
        UNROLL
        for (uint c = 0; c < components; c++)
            values[c] = fma((lanes)(table[a]), nodes[a * components + c], values[c]);
    }
}

/* On the reference cell. Differences from the first node lose nothing far from the origin. */
INLINE void interpolate_gradients(SCRATCH_SPACE const lanes *nodes, uint node_count,
                                  uint components, global const real *table, uint q,
                                  lanes *gradients)
{
    table += (q * SLOTS + 1) * node_count;
    UNROLL
    for (uint k = 0; k < components * DIRECTIONS; k++)
        gradients[k] = 0;
    for (uint a = 1; a < node_count; a++) {
        UNROLL
        for (uint k = 0; k < components * DIRECTIONS; k++) {
            const lanes rise = nodes[a * components + k / DIRECTIONS] - nodes[k / DIRECTIONS];
            gradients[k] = fma((lanes)(table[k % DIRECTIONS * node_count + a]), rise, gradients[k]);
        }
    }
}
