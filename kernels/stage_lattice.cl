/* Interpolates on a lattice of `line` nodes along each of its 2 or 3 axes, at one of a lattice of
 * points. The sums run along the last axis first. The table has the factors along one axis, by
 * point, and then their values and their derivatives.
 *
 * Lanes visit the points in order, and keep in `partial` what a plane or a line of them shares. A
 * team's members visit scattered points, and have no room for that: they take the same sums, in
 * the same order, for one point alone. */

#define FOR_LINE_POINTS(q) UNROLL for (uint q = 0; q < LINE_POINTS; q++)
#define FOR_COMPONENTS(c) UNROLL for (uint c = 0; c < components; c++)

INLINE global const real *factors_at(global const real *table, uint line, uint q, uint axis)
{
    const uint step = axis == 0 ? 1 : axis == 1 ? LINE_POINTS : LINE_POINTS * LINE_POINTS;
    return table + q / step % LINE_POINTS * 2 * line;
}

#if LANES > 1

/* A line for each slot, and then a plane for values and one for derivatives. */
#define PARTIAL_SUMS(axes, line, components, slots)                                                \
    ((line) * (components) * ((slots) + ((axes)-2) * (line) * ((slots) > 1 ? 2 : 1)))

/* Sums along the last axis of `line` layers, each of `nodes` nodes. */
#define COLLAPSE(term, factors, nodes, to)                                                         \
    for (uint node = 0; node < (nodes); node++)                                                    \
        FOR_COMPONENTS(c)                                                                          \
        {                                                                                          \
            lanes sum = 0;                                                                         \
            UNROLL                                                                                 \
            for (uint layer = 0; layer < line; layer++) {                                          \
                const size_t k = (layer * (nodes) + (size_t)node) * components + c;                \
                sum = fma((lanes)((factors)[layer]), term, sum);                                   \
            }                                                                                      \
            (to)[node * components + c] = sum;                                                     \
        }

INLINE void lattice_values(SCRATCH_SPACE const lanes *nodes, uint axes, uint line, uint components,
                           global const real *table, uint q, lanes *partial, lanes *values)
{
    lanes *const plane = partial + line * components;
    if (axes == 3 && q % (LINE_POINTS * LINE_POINTS) == 0) {
        global const real *const z = factors_at(table, line, q, 2);
        COLLAPSE(nodes[k], z, line * line, plane)
    }
    if (q % LINE_POINTS == 0) {
        global const real *const y = factors_at(table, line, q, 1);
        COLLAPSE(axes == 3 ? plane[k] : nodes[k], y, line, partial)
    }
    global const real *const x = factors_at(table, line, q, 0);
    COLLAPSE(partial[k], x, 1, values)
}

/* From differences, as in interpolate_gradients(). */
INLINE void lattice_gradients(SCRATCH_SPACE const lanes *nodes, uint axes, uint line,
                              uint components, global const real *table, uint q, lanes *partial,
                              lanes *gradients)
{
    const uint line_size = line * components;
    lanes *const plane = partial + axes * line_size;
    if (axes == 3 && q % (LINE_POINTS * LINE_POINTS) == 0) {
        global const real *const z = factors_at(table, line, q, 2);
        COLLAPSE(nodes[k] - nodes[c], z, line * line, plane)
        COLLAPSE(nodes[k] - nodes[c], z + line, line * line, plane + line * line_size)
    }
    if (q % LINE_POINTS == 0) {
        global const real *const y = factors_at(table, line, q, 1);
        COLLAPSE(axes == 3 ? plane[k] : nodes[k] - nodes[c], y, line, partial)
        COLLAPSE(axes == 3 ? plane[k] : nodes[k] - nodes[c], y + line, line, partial + line_size)
        if (axes == 3)
            COLLAPSE(plane[line * line_size + k], y, line, partial + 2 * line_size)
    }
    global const real *const x = factors_at(table, line, q, 0);
    UNROLL
    for (uint d = 0; d < axes; d++)
        FOR_COMPONENTS(c)
        {
            lanes sum = 0;
            UNROLL
            for (uint i = 0; i < line; i++)
                sum = fma((lanes)(x[d == 0 ? line + i : i]),
                          partial[d * line_size + i * components + c], sum);
            gradients[c * axes + d] = sum;
        }
}

#else

#define PARTIAL_SUMS(axes, line, components, slots) 1

INLINE void lattice_values(SCRATCH_SPACE const real *nodes, uint axes, uint line, uint components,
                           global const real *table, uint q, real *partial, real *values)
{
    global const real *const x = factors_at(table, line, q, 0);
    global const real *const y = factors_at(table, line, q, 1);
    global const real *const z = factors_at(table, line, q, 2);
    FOR_COMPONENTS(c)
    values[c] = 0;
    for (uint i = 0; i < line; i++)
        FOR_COMPONENTS(c)
        {
            real in_line = 0;
            UNROLL
            for (uint j = 0; j < line; j++) {
                SCRATCH_SPACE const real *const own = nodes + (j * line + i) * components + c;
                real in_plane = axes == 3 ? 0 : own[0];
                UNROLL
                for (uint k = 0; k < (axes - 2) * line; k++)
                    in_plane = fma(z[k], own[k * line * line * components], in_plane);
                in_line = fma(y[j], in_plane, in_line);
            }
            values[c] = fma(x[i], in_line, values[c]);
        }
}

INLINE void lattice_gradients(SCRATCH_SPACE const real *nodes, uint axes, uint line,
                              uint components, global const real *table, uint q, real *partial,
                              real *gradients)
{
    global const real *const x = factors_at(table, line, q, 0);
    global const real *const y = factors_at(table, line, q, 1);
    global const real *const z = factors_at(table, line, q, 2);
    UNROLL
    for (uint k = 0; k < components * axes; k++)
        gradients[k] = 0;
    for (uint i = 0; i < line; i++)
        FOR_COMPONENTS(c)
        {
            real in_line[3] = {0, 0, 0};
            UNROLL
            for (uint j = 0; j < line; j++) {
                SCRATCH_SPACE const real *const own = nodes + (j * line + i) * components + c;
                real in_plane = axes == 3 ? 0 : own[0] - nodes[c], slope = 0;
                UNROLL
                for (uint k = 0; k < (axes - 2) * line; k++) {
                    const real rise = own[k * line * line * components] - nodes[c];
                    in_plane = fma(z[k], rise, in_plane);
                    slope = fma(z[line + k], rise, slope);
                }
                in_line[0] = fma(y[j], in_plane, in_line[0]);
                in_line[1] = fma(y[line + j], in_plane, in_line[1]);
                in_line[2] = fma(y[j], slope, in_line[2]);
            }
            UNROLL
            for (uint d = 0; d < axes; d++)
                gradients[c * axes + d] =
                    fma(x[d == 0 ? line + i : i], in_line[d], gradients[c * axes + d]);
        }
}

#endif
