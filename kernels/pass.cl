/* What all schedules share. It follows the element's source. */

/* A visit is one computation of a cell; `labels` and `tags` have an entry for each. Each work-group
 * has `scratch_size` reals of scratch. */
#define PASS_PARAMETERS                                                                            \
    TARGET_PARAMETERS, global uint *failure, global const uint *restrict labels,                   \
        global const uint *restrict tags, global real *scratch, const ulong scratch_size

/* Tiles list the nodes of their cells only for an element that reads something there. */
#define LISTED_NODES (NODE_INPUTS ? NODES : 0)

#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

/* Gives a cell what its tags select; lane l is visit `first + l`, or `last` if that is lower. */
INLINE void read_tags(const element *self, global const uint *tags, ulong first, ulong last,
                      cell *into)
{
    UNROLL
    for (uint l = 0; l < LANES; l++)
        into->tags[l] = HAS_TAGS ? tags[min(first + l, last)] : 0;
#if CELL_INPUTS
    split_lanes inputs[CELL_INPUTS];
    UNROLL
    for (uint l = 0; l < LANES; l++) {
        real own[CELL_INPUTS];
        element_read_tag(self, into->tags[l], own);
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
    if (!CAN_FAIL || !any_lane(!isfinite(health)))
        return;
    const split_lanes split = {health};
    UNROLL
    for (uint l = 0; l < LANES; l++)
        if (!isfinite(split.lane[l]))
            atomic_min(failure, labels[min(first + l, last)]);
}
