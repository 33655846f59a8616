/* Operations on the values of a matrix, with blocks of BLOCK by BLOCK. Needs real.cl. */

/* a = beta a + alpha b. A null b adds nothing, and with a zero beta, a is not read. */
kernel void combine(global real *a, ulong a_at, global const real *b, ulong b_at, real beta,
                    real alpha, ulong count)
{
    const ulong v = get_global_id(0);
    if (v >= count)
        return;
    if (!b)
        a[a_at + v] = beta * a[a_at + v];
    else if (beta == 0)
        a[a_at + v] = alpha * b[b_at + v];
    else
        a[a_at + v] = beta * a[a_at + v] + alpha * b[b_at + v];
}

/* Null if the pattern lacks it. The columns need not ascend in the device's numbering. */
INLINE global real *diagonal_entry(global const ulong *starts, global const uint *columns,
                                   global real *values, ulong unknown)
{
    const ulong row = unknown / BLOCK, i = unknown % BLOCK;
    for (ulong k = starts[row]; k < starts[row + 1]; k++)
        if (columns[k] == row)
            return &values[(k * BLOCK + i) * BLOCK + i];
    return 0;
}

kernel void get_diagonal(global const ulong *starts, global const uint *columns,
                         global real *values, ulong values_at, global real *d, ulong d_at,
                         ulong unknowns)
{
    const ulong unknown = get_global_id(0);
    if (unknown >= unknowns)
        return;
    global const real *const entry = diagonal_entry(starts, columns, values + values_at, unknown);
    d[d_at + unknown] = entry ? *entry : 0;
}

/* A null d is all ones. */
kernel void add_diagonal(global const ulong *starts, global const uint *columns,
                         global real *values, ulong values_at, global const real *d, ulong d_at,
                         real alpha, ulong unknowns)
{
    const ulong unknown = get_global_id(0);
    if (unknown < unknowns)
        *diagonal_entry(starts, columns, values + values_at, unknown) +=
            d ? alpha * d[d_at + unknown] : alpha;
}

/* `team` work-items share a row of blocks. The two factors are multiplied first, so that equal
 * sides leave a symmetric matrix symmetric to the bit. A null side is all ones. */
kernel void scale_sides(global const ulong *starts, global const uint *columns, global real *values,
                        ulong values_at, global const real *left, ulong left_at,
                        global const real *right, ulong right_at, ulong rows, ulong team)
{
    const ulong row = get_global_id(0) / team, block_values = (ulong)BLOCK * BLOCK;
    if (row >= rows)
        return;
    const ulong end = starts[row + 1] * block_values;
    for (ulong v = starts[row] * block_values + get_global_id(0) % team; v < end; v += team) {
        const real l = left ? left[left_at + row * BLOCK + v / BLOCK % BLOCK] : 1;
        const real r =
            right ? right[right_at + (ulong)columns[v / block_values] * BLOCK + v % BLOCK] : 1;
        values[values_at + v] *= l * r;
    }
}
