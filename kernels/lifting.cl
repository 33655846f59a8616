/* Subtracts the prescribed columns of stored element matrices, times g - u, from the element
 * vectors. A work-item takes one row. It follows form_data.cl in one program. */

/* As smc_lifted_rows. */
typedef struct lifted_rows {
    ulong first_value, first_column;
    uint row_count, column_count, cell, has_load;
} lifted_rows;

/* As smc_lifted_column. */
typedef struct lifted_column {
    ulong first_value;
    uint stride, unknown;
} lifted_column;

kernel void lift(const ulong count, const uint most_rows, global const lifted_rows *restrict lifted,
                 global const lifted_column *restrict columns, global const real *restrict matrices,
                 global const real *restrict increments, global real *restrict vectors,
                 global uint *failure)
{
    FOR_EACH (work, count) {
        const lifted_rows own = lifted[work / most_rows];
        const uint row = (uint)(work % most_rows);
        if (row >= own.row_count)
            continue;
        real value = own.has_load ? vectors[own.first_value + row] : 0;
        for (uint k = 0; k < own.column_count; k++) {
            const lifted_column column = columns[own.first_column + k];
            value = fma(-matrices[column.first_value + (ulong)row * column.stride],
                        increments[column.unknown], value);
        }
        vectors[own.first_value + row] = value;
        if (!isfinite(value))
            atomic_min(failure, own.cell);
    }
}
