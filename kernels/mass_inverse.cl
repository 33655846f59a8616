/* Small dense blocks of a mass matrix. It follows form_data.cl in one program. Vectors start at the
 * start of their buffers. */

/* These two are as in solve/mass_inverse.c. A block's values run by column, so that neighbouring
 * slots read neighbouring values. Blocks may share their values, which one of them owns. */
typedef struct mass_slot {
    uint row, block;
} mass_slot;

typedef struct mass_block {
    ulong first_value;
    uint first_slot;
    ushort size, is_owner;
} mass_block;

#define MASS_PARAMETERS                                                                            \
    global const mass_slot *restrict slots, global const mass_block *restrict blocks

/* Picks one column of every block. */
kernel void mark_mass_column(const ulong count, MASS_PARAMETERS, const uint column,
                             global real *restrict marks)
{
    FOR_EACH (k, count)
        marks[slots[k].row] = k - blocks[slots[k].block].first_slot == column ? 1 : 0;
}

kernel void store_mass_column(const ulong count, MASS_PARAMETERS, const uint column,
                              global const real *restrict product, global real *restrict values)
{
    FOR_EACH (k, count) {
        const mass_block own = blocks[slots[k].block];
        if (own.is_owner && column < own.size)
            values[own.first_value + (ulong)column * own.size + (k - own.first_slot)] =
                product[slots[k].row];
    }
}

/* Gauss-Jordan in place. A mass is definite, and so needs no pivoting. */
kernel void invert_mass(const ulong count, global const mass_block *restrict blocks,
                        global real *restrict values)
{
    FOR_EACH (b, count) {
        const size_t n = blocks[b].is_owner ? blocks[b].size : 0;
        global real *const a = values + blocks[b].first_value;
        for (size_t p = 0; p < n; p++) {
            const real reciprocal = 1 / a[p * n + p];
            a[p * n + p] = 1;
            for (size_t j = 0; j < n; j++)
                a[p * n + j] *= reciprocal;
            for (size_t i = 0; i < n; i++) {
                if (i == p)
                    continue;
                const real factor = a[i * n + p];
                a[i * n + p] = 0;
                for (size_t j = 0; j < n; j++)
                    a[i * n + j] = fma(-factor, a[p * n + j], a[i * n + j]);
            }
        }
    }
}

kernel void add_mass_inverse(const ulong count, MASS_PARAMETERS, global const real *restrict values,
                             global const real *restrict force, global real *restrict rate)
{
    FOR_EACH (k, count) {
        const mass_block own = blocks[slots[k].block];
        global const real *const row = values + own.first_value + (k - own.first_slot);
        real sum = 0;
        for (uint j = 0; j < own.size; j++)
            sum = fma(row[(ulong)j * own.size], force[slots[own.first_slot + j].row], sum);
        rate[slots[k].row] += sum;
    }
}
