/* Computes each cell of a batch once, and stores its matrix and vector for a sum to read. A
 * work-item takes a cell. Needs K_IS_PRIVATE, GROUP_SIZE and STAGED, and follows caller_cell.cl. */

#if K_IS_PRIVATE
/* Writes `size` values of each of the group's `cells`. PoCL 3.1 gets barriers wrong in a branch,
 * which a loop of at most one round becomes, so `size` is a constant and what is unwanted has no
 * cells. On a GPU they pass through local memory, STAGED of each at a time, so that neighbouring
 * work-items write neighbouring values. */
INLINE void store(const real *values, uint size, uint cells, global real *to, local real *staging)
{
    const uint id = get_local_id(0);
#if STAGED
    for (uint first = 0; first < size; first += STAGED) {
        const uint length = min(size - first, (uint)STAGED);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; id < cells && k < length; k++)
            staging[id * (STAGED + 1) + k] = values[first + k];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint at = id; at < cells * STAGED; at += GROUP_SIZE)
            if (at % STAGED < length)
                to[at / STAGED * size + first + at % STAGED] = staging[at + at / STAGED];
    }
#else
    for (uint k = 0; id < cells && k < size; k++)
        to[id * size + k] = values[k];
#endif
}
#endif

/* The low bits of `wanted` ask for the matrices and for the vectors. `listed` has the numbers of
 * the cells, or is null for the first `count`. */
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
store_cells(const ulong count, global const uint *listed, const ulong wanted, global real *matrices,
            const ulong matrix_offset, global real *vectors, const ulong vector_offset,
            global uint *failure, const ulong first_label, CODE_PARAMETERS)
{
    const ulong first = get_group_id(0) * GROUP_SIZE, item = get_global_id(0);
    const bool wants_matrix = wanted & 1, wants_vector = wanted & 2;
    matrices += matrix_offset + first * K_SIZE;
    vectors += vector_offset + first * K_ROWS;
#if K_IS_PRIVATE
    local real staging[STAGED ? GROUP_SIZE * (STAGED + 1) : 1];
    real matrix[K_SIZE + !K_SIZE], vector[K_ROWS];
#else
    global real *const matrix = matrices + get_local_id(0) * K_SIZE;
    global real *const vector = vectors + get_local_id(0) * K_ROWS;
#endif
    if (item < count) {
        const uint number = listed ? listed[item] : (uint)item;
        run_code(CODE_ARGUMENTS, number, matrix, vector, wants_matrix, wants_vector);
        if ((wants_matrix && !are_finite(matrix, K_SIZE)) ||
            (wants_vector && !are_finite(vector, K_ROWS)))
            atomic_min(failure, (uint)(first_label + number));
    }
#if K_IS_PRIVATE
    const uint cells = (uint)min(sub_sat(count, first), (ulong)GROUP_SIZE);
    store(matrix, K_SIZE, wants_matrix ? cells : 0, matrices, staging);
    store(vector, K_ROWS, wants_vector ? cells : 0, vectors, staging);
#endif
}
