/* Computes every cell once and hands each contribution to the strategy's deposit(). A work-item
 * takes one long run of cells, LANES at a time. */

/* The lanes of a row's blocks are kept, so that each cell's deposits stay close together. */
#define KEPT_COLUMNS (LANES > 1 ? COLUMN_NODES : 1)

INLINE void read_nodes(const element *self, global const uint *cell_nodes, ulong first, ulong last,
                       cell *cells)
{
#if NODE_INPUTS
    UNROLL_IF_SMALL
    for (uint a = 0; a < NODES; a++) {
        split_lanes inputs[NODE_INPUTS];
        UNROLL
        for (uint l = 0; l < LANES; l++) {
            real own[NODE_INPUTS];
            element_read_node(self, cell_nodes[min(first + l, last) * NODES + a], own);
            UNROLL
            for (uint k = 0; k < NODE_INPUTS; k++)
                inputs[k].lane[l] = own[k];
        }
        UNROLL
        for (uint k = 0; k < NODE_INPUTS; k++)
            cells->nodes[a][k] = inputs[k].all;
    }
#endif
}

/* A CPU cannot foresee scattered deposits, so it asks for the lines of a later cell's. */
#define CELLS_AHEAD max(LANES, 4)

GROUP_KERNEL void sweep(PASS_PARAMETERS, global const uint *restrict cell_nodes,
                        global real *restrict slots, global const PLACE *restrict places,
                        ELEMENT_PARAMETERS)
{
    const element self = ELEMENT_CREATE;
#if PRIVATE_STATE
    lanes state[STATE_SIZE];
#else
    global lanes *const state = (global lanes *)(scratch + get_group_id(0) * scratch_size);
#endif
    const ulong begin = count * get_group_id(0) / get_num_groups(0);
    const ulong end = count * (get_group_id(0) + 1) / get_num_groups(0);

    for (ulong first = begin; first < end; first += LANES) {
        cell cells;
        read_nodes(&self, cell_nodes, first, end - 1, &cells);
        read_tags(&self, tags, first, end - 1, &cells);
        check_health(element_state(&self, &cells, 0, PARTS, state), labels, first, end - 1,
                     failure);

        const uint filled = (uint)min((ulong)LANES, end - first);
        const uint ahead = first + LANES + CELLS_AHEAD <= end ? CELLS_AHEAD * ALL_PAIRS : 0;
        UNROLL_IF_SMALL
        for (uint a = 0; a < NODES; a++)
            for (uint first_b = 0; first_b < COLUMN_NODES; first_b += KEPT_COLUMNS) {
                split_lanes row[KEPT_COLUMNS][BLOCK_SIZE];
                UNROLL_IF_SMALL
                for (uint b = 0; b < KEPT_COLUMNS; b++)
                    element_block(&self, state, a, first_b + b, &row[b][0].all);
                for (uint l = 0; l < filled; l++) {
                    UNROLL_IF_SMALL
                    for (uint b = 0; b < KEPT_COLUMNS; b++) {
                        const ulong which =
                            (first + l) * ALL_PAIRS + a * COLUMN_NODES + first_b + b;
#ifdef PREFETCH_LINE
                        PREFETCH_REALS(destination(values + offset, slots, places, which + ahead),
                                       BLOCK_SIZE, 1);
#endif
                        deposit(values + offset, slots, places, which, 0, (real *)row[b] + l);
                    }
                }
            }
    }
}
