/* z = M r for dense blocks of one size, a work-item to a row. Needs real.cl.
 *
 * `rows` lists each block's rows in turn. A block is stored by columns, so that neighbouring
 * work-items read neighbouring values. `run` has the first slot, the slots, the first value and the
 * size of the blocks. */
kernel void block_jacobi(ulong4 run, global const uint *rows, global const real *inverses,
                         global const real *r, ulong r_at, global real *z, ulong z_at)
{
    if (get_global_id(0) >= run.y)
        return;
    const uint slot = get_global_id(0), size = run.w, i = slot % size;
    rows += run.x + (slot - i);
    inverses += run.z + (ulong)(slot - i) * size + i;
    real sum = 0;
    for (uint j = 0; j < size; j++)
        sum += inverses[j * size] * r[r_at + rows[j]];
    z[z_at + rows[i]] = sum;
}
