/* Copies between numberings and layouts, by way of the caller's numbering. Needs vector.cl. */

/* The steps are the strides of the result's rows and of the input's. */
VECTOR_KERNEL vector_renumber(ulong4 grid, global real *result, ulong2 result_place,
                              global const uint *to_caller, uint result_components,
                              global const real *x, ulong2 x_place, global const uint *from_caller,
                              uint x_components, ulong2 steps)
{
    const chunk part = find_chunk(grid);
    result += result_place.x + result_place.y * part.column;
    x += x_place.x + x_place.y * part.column;
    for (int at = get_local_id(0); at < part.length; at += BATCH * GROUP_SIZE) {
        real value[BATCH];
        FOR_BATCH (b) {
            const ulong row = part.first_row + min(at + b * GROUP_SIZE, part.length - 1);
            const ulong callers_row = permuted(row, to_caller, result_components);
            value[b] = x[permuted(callers_row, from_caller, x_components) * steps.y];
        }
        FOR_BATCH (b) {
            if (at + b * GROUP_SIZE < part.length)
                result[(part.first_row + at + b * GROUP_SIZE) * steps.x] = value[b];
        }
    }
}
