/* Calls the caller's element code for one cell. It follows that code and kernels/real.cl, and needs
 * K_ROWS, K_COLUMNS, K_COLUMN_MAJOR, K_UNROLLS and K_SPACE, where the cell's matrix and vector lie.
 */

#define K_SIZE (K_ROWS * K_COLUMNS)

/* A small matrix stays out of memory only if no loop indexes it. */
#if K_UNROLLS && K_SIZE <= 160 && K_ROWS <= 160
#define UNROLL_CELL UNROLL
#else
#define UNROLL_CELL
#endif

INLINE void run_code(const code_arguments arguments, uint item, K_SPACE real *matrix,
                     K_SPACE real *vector, bool wants_matrix, bool wants_vector)
{
    UNROLL_CELL
    for (uint k = 0; k < K_SIZE; k++)
        matrix[k] = 0;
    UNROLL_CELL
    for (uint k = 0; k < K_ROWS; k++)
        vector[k] = 0;
    code_body(CODE_UNPACK(arguments), item, matrix, vector, wants_matrix, wants_vector);
}

INLINE bool are_finite(K_SPACE const real *values, uint count)
{
    int has_fault = 0;
    UNROLL_CELL
    for (uint k = 0; k < count; k++)
        has_fault |= !isfinite(values[k]);
    return !has_fault;
}
