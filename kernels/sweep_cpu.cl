/* Computes every cell once and hands each contribution to the strategy's deposit(). A work-item
 * takes one long run of cells, LANES at a time. */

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
        UNROLL_IF_SMALL
        for (uint a = 0; a < NODES; a++) {
            split_lanes inputs[NODE_INPUTS];
            UNROLL
            for (uint l = 0; l < LANES; l++) {
                real own[NODE_INPUTS];
                element_read_node(&self, cell_nodes[min(first + l, end - 1) * NODES + a], own);
                UNROLL
                for (uint k = 0; k < NODE_INPUTS; k++)
                    inputs[k].lane[l] = own[k];
            }
            UNROLL
            for (uint k = 0; k < NODE_INPUTS; k++)
                cells.nodes[a][k] = inputs[k].all;
        }
        read_tags(&self, tags, first, end - 1, &cells);
        check_health(element_state(&self, &cells, 0, PARTS, state), labels, first, end - 1,
                     failure);

        /* A row of blocks at a time, so that a cell's deposits stay close together. */
        const uint filled = (uint)min((ulong)LANES, end - first);
        for (uint a = 0; a < NODES; a++) {
            split_lanes row[COLUMN_NODES][BLOCK_SIZE];
            for (uint b = 0; b < COLUMN_NODES; b++)
                element_block(&self, state, a, b, &row[b][0].all);
            for (uint l = 0; l < filled; l++)
                for (uint b = 0; b < COLUMN_NODES; b++) {
                    const ulong contribution = (first + l) * ALL_PAIRS + a * COLUMN_NODES + b;
                    UNROLL
                    for (uint k = 0; k < BLOCK_SIZE; k++)
                        deposit(values, slots, places, contribution, k, row[b][k].lane[l]);
                }
        }
    }
}
