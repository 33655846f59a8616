/* Joins partial results in an order that the index alone decides.
 *
 * Indices are taken in row-major order. Each run of RUN_LENGTH is joined from left to right, and
 * the runs are the leaves of one binary tree, in which a node with no right neighbour moves up
 * unchanged. A prefix joins, from the left, the largest whole subtrees before its run, and then the
 * run's values one by one. Tiles and levels are subtrees, so their sizes change no bit.
 *
 * A group's tree is a heap: its root is node 1, and its leaves start at node LEAVES. */

#define FOR_OWN(k, count) for (uint k = own_number(); k < (count); k += GROUP_SIZE)

INLINE uint own_number(void)
{
    return GROUP_SIZE == 1 ? 0 : get_local_id(0);
}

INLINE void synchronise(void)
{
#if GROUP_SIZE > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* The nodes in use, among the `width` at one height of a tree with `leaf_count` leaves. */
INLINE uint used_nodes(uint leaf_count, uint width)
{
    return (leaf_count * width + LEAVES - 1) / LEAVES;
}

/* From the leaves to the root. Starts and ends with a barrier. */
INLINE void climb(local joined *tree, uint leaf_count)
{
    synchronise();
    UNROLL
    for (uint width = LEAVES; width > 1; width /= 2) {
        const uint used = used_nodes(leaf_count, width);
        FOR_OWN (k, used / 2)
            tree[width / 2 + k] = join(tree[width + 2 * k], tree[width + 2 * k + 1]);
        if (used % 2 && own_number() == 0)
            tree[width / 2 + used / 2] = tree[width + used - 1];
        synchronise();
    }
}

/* After climb(), replaces each leaf with all that comes before it, `before` first. */
INLINE void descend(local joined *tree, uint leaf_count, joined before)
{
    if (own_number() == 0)
        tree[1] = before;
    synchronise();
    UNROLL
    for (uint width = 2; width <= LEAVES; width *= 2) {
        const uint used = used_nodes(leaf_count, width);
        FOR_OWN (k, (used + 1) / 2) {
            const joined above = tree[width / 2 + k];
            if (2 * k + 1 < used)
                tree[width + 2 * k + 1] = join(above, tree[width + 2 * k]);
            tree[width + 2 * k] = above;
        }
        synchronise();
    }
}

/* Joins one value from each work-item into `*result`. */
INLINE void join_group(local joined *tree, joined own, global joined *result, bool is_wanted)
{
#if GROUP_SIZE > 1
    tree[LEAVES + own_number()] = own;
    climb(tree, GROUP_SIZE);
    own = tree[1];
#endif
    if (own_number() == 0 && is_wanted)
        *result = own;
}

INLINE void end_tally(tally *own, local joined *tree, global joined *partials, bool has_work)
{
#if EXACT_SUMS
    FOR_EACH (s, EXACT_SUMS)
        exact_end(&own->sums[s]);
#endif
#if HAS_JOINED && !IS_ORDERED
    join_group(tree, own->so_far, partials + get_group_id(0), has_work);
#endif
}

/* A level has `count` partial results from `start` on, and the next level follows it. */
#define LEVEL_PARAMETERS COMMON_PARAMETERS, const ulong start, const ulong is_top

/* Makes this group's tree over its share of a level, and returns the number of leaves. Unordered
 * results have one level, however long. */
INLINE uint climb_level(local joined *tree, global const joined *level, ulong count)
{
    const ulong first = get_group_id(0) * LEAVES;
    const uint leaf_count = min(count - first, (ulong)LEAVES);
    FOR_OWN (k, leaf_count) {
        joined own = level[first + k];
        for (ulong other = k + LEAVES; !IS_ORDERED && other < count; other += LEAVES)
            own = join(own, level[other]);
        tree[LEAVES + k] = own;
    }
    climb(tree, leaf_count);
    return leaf_count;
}

#if HAS_JOINED || EXACT_SUMS
/* Fills the next level or, at the top, the results. */
GROUP_KERNEL void fold(LEVEL_PARAMETERS EACH_RESULT(RESULT_PARAMETER))
{
#if HAS_JOINED
    local joined tree[2 * LEAVES];
    climb_level(tree, partials + start, count);
    if (own_number() == 0 && is_top) {
        const joined own = count > 0 ? tree[1] : identity();
        EACH_JOINED(DECODE)
        EACH_LOCATED(DECODE_LOCATION)
        EACH_JOINED(PUBLISH)
        EACH_LOCATED(PUBLISH_LOCATION)
    } else if (own_number() == 0 && count > 0) {
        partials[start + count + get_group_id(0)] = tree[1];
    }
#endif
    if (is_top) {
        EACH_EXACT(PUBLISH_EXACT)
    }
}
#endif

#if IS_SCAN
/* Replaces a level with its prefixes, once the next level has been. */
GROUP_KERNEL void spread(LEVEL_PARAMETERS)
{
    local joined tree[2 * LEAVES];
    const uint leaf_count = climb_level(tree, partials + start, count);
    descend(tree, leaf_count,
            is_top || count == 0 ? identity() : partials[start + count + get_group_id(0)]);
    FOR_OWN (k, leaf_count)
        partials[start + get_group_id(0) * LEAVES + k] = tree[LEAVES + k];
}
#endif
