/* Computes every cell once and hands each contribution to the strategy's deposit(). A work-group
 * shares the states of GROUP_CELLS cells, so that neighbouring work-items deposit neighbouring
 * values. */

/* An odd stride spreads the cells over the banks of local memory. */
#define STATE_STRIDE (STATE_SIZE | 1)

GROUP_KERNEL void sweep(PASS_PARAMETERS, global const uint *restrict cell_nodes,
                        global real *restrict slots, global const PLACE *restrict places,
                        ELEMENT_PARAMETERS)
{
#if LOCAL_STATE
    local real states[GROUP_CELLS * STATE_STRIDE];
#define STATE_FENCE CLK_LOCAL_MEM_FENCE
#else
    global real *const states = scratch + get_group_id(0) * scratch_size;
#define STATE_FENCE CLK_GLOBAL_MEM_FENCE
#endif
#if BLOCK_SIZE > 1
    local real staged[GROUP_SIZE * BLOCK_SIZE];
#endif
    const element self = ELEMENT_CREATE;
    const uint id = get_local_id(0);
    values += offset;

    for (ulong first = get_group_id(0) * GROUP_CELLS; first < count;
         first += get_num_groups(0) * GROUP_CELLS) {
        const uint cell_count = (uint)min((ulong)GROUP_CELLS, count - first);
        for (uint task = id; task < cell_count * PARTS; task += GROUP_SIZE) {
            const ulong visit = first + task / PARTS;
            cell own;
#if NODE_INPUTS
            UNROLL
            for (uint a = 0; a < NODES; a++)
                element_read_node(&self, cell_nodes[visit * NODES + a], own.nodes[a]);
#endif
            read_tags(&self, tags, visit, visit, &own);
            const real health = element_state(&self, &own, task % PARTS, task % PARTS + 1,
                                              states + task / PARTS * STATE_STRIDE);
            check_health(health, labels, visit, visit, failure);
        }
        barrier(STATE_FENCE);

        const uint pair_count = cell_count * ALL_PAIRS;
        for (uint round = 0; round < pair_count; round += GROUP_SIZE) {
            const uint pair = round + id;
            if (pair < pair_count) {
                real block[BLOCK_SIZE];
                element_block(&self, states + pair / ALL_PAIRS * STATE_STRIDE,
                              pair % ALL_PAIRS / COLUMN_NODES, pair % COLUMN_NODES, block);
#if BLOCK_SIZE == 1
                deposit(values, slots, places, first * ALL_PAIRS + pair, 0, block);
#else
                UNROLL
                for (uint k = 0; k < BLOCK_SIZE; k++)
                    staged[id * BLOCK_SIZE + k] = block[k];
#endif
            }
#if BLOCK_SIZE > 1
            barrier(CLK_LOCAL_MEM_FENCE);
            UNROLL
            for (uint step = 0; step < BLOCK_SIZE; step++) {
                const uint value = step * GROUP_SIZE + id;
                const uint owner = round + value / BLOCK_SIZE;
                if (owner < pair_count) {
                    const real own = staged[value];
                    deposit(values, slots, places, first * ALL_PAIRS + owner, value % BLOCK_SIZE,
                            &own);
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
#endif
        }
        barrier(STATE_FENCE);
    }
}
