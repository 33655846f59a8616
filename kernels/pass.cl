/* What all schedules share. It follows the element's source. */

/* A visit is one computation of a cell; `labels` and `tags` have an entry for each. Each work-group
 * has `scratch_size` reals of scratch. A `count` of 0 makes a kernel do nothing. */
#define PASS_PARAMETERS                                                                            \
    global real *restrict values, const ulong count, global uint *failure,                         \
        global const uint *restrict labels, global const uint *restrict tags,                      \
        global real *scratch, const ulong scratch_size

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

/* Gives a cell what its tags select; lane l is visit `first + l`, or `last` if that is lower. */
INLINE void read_tags(const element *self, global const uint *tags, ulong first, ulong last,
                      cell *into)
{
    into->tag = HAS_TAGS ? tags[first] : 0;
#if CELL_INPUTS
    split_lanes inputs[CELL_INPUTS];
    UNROLL
    for (uint l = 0; l < LANES; l++) {
        real own[CELL_INPUTS];
        element_read_tag(self, tags[min(first + l, last)], own);
        UNROLL
        for (uint k = 0; k < CELL_INPUTS; k++)
            inputs[k].lane[l] = own[k];
    }
    UNROLL
    for (uint k = 0; k < CELL_INPUTS; k++)
        into->inputs[k] = inputs[k].all;
#endif
}

/* Keeps the lowest label of a failed cell in `failure`. */
INLINE void check_health(lanes health, global const uint *labels, ulong first, ulong last,
                         global uint *failure)
{
    if (!any_lane(!isfinite(health)))
        return;
    const split_lanes split = {health};
    UNROLL
    for (uint l = 0; l < LANES; l++)
        if (!isfinite(split.lane[l]))
            atomic_min(failure, labels[min(first + l, last)]);
}
