/* What brings new data into the plan of a problem, and looks at its moved cells. No size is
 * compiled in, so that one program serves every plan. */

/* Each work-group takes a run of the items, which suits a CPU's groups of one and a GPU's alike. */
#define FOR_EACH(item, count)                                                                      \
    for (ulong item = (count)*get_group_id(0) / get_num_groups(0) + get_local_id(0),               \
               end = (count) * (get_group_id(0) + 1) / get_num_groups(0);                          \
         item < end; item += get_local_size(0))

/* As smc_strides. */
typedef struct strides {
    ulong offset, run, outer, inner, rows, down, columns, across;
} strides;

INLINE ulong start_of(const strides *layout, uint place)
{
    if (layout->run == 1)
        return layout->offset + place * layout->outer;
    const uint run = (uint)layout->run;
    return layout->offset + place / run * layout->outer + place % run * layout->inner;
}

/* Copies each place's values into a row of `width`, from `column` on. `rows` may be null. */
kernel void place_values(const ulong count, global const real *restrict from, const strides layout,
                         const uint first_place, global const uint *restrict rows,
                         global real *restrict to, const uint width, const uint column)
{
    FOR_EACH (k, count) {
        global const real *const values = from + start_of(&layout, (uint)k);
        global real *into = to + (rows ? rows[first_place + k] : first_place + k) * width + column;
        for (ulong i = 0; i < layout.rows; i++)
            for (ulong j = 0; j < layout.columns; j++)
                *into++ = values[i * layout.down + j * layout.across];
    }
}

/* The reverse, for places in order. */
kernel void take_values(const ulong count, global const real *restrict from, const uint width,
                        const uint column, global real *restrict to, const strides layout)
{
    FOR_EACH (k, count) {
        global const real *values = from + k * width + column;
        global real *const into = to + start_of(&layout, (uint)k);
        for (ulong i = 0; i < layout.rows; i++)
            for (ulong j = 0; j < layout.columns; j++)
                into[i * layout.down + j * layout.across] = *values++;
    }
}

/* `prescribed` may be `increments` itself, and `state` may be null. */
kernel void find_increments(const ulong count, global const uchar *masks, const uint components,
                            global const real *prescribed, global const real *state,
                            const real weight, global real *increments)
{
    FOR_EACH (node, count)
        for (uint k = 0; k < components; k++) {
            const ulong at = node * components + k;
            increments[at] = masks[node] >> k & 1 && weight != 0
                                 ? (prescribed[at] - (state ? state[at] : 0)) / weight
                                 : 0;
        }
}

/* ---- The cells of one type ---- */

#define CELL_PARAMETERS                                                                            \
    global const real *restrict coordinates, global const uint *restrict cell_nodes,               \
        const uint node_count, const uint dimension, const uint axes,                              \
        global const real *restrict samples, const uint sample_count

INLINE real4 position_of(global const real *coordinates, size_t node, uint axes)
{
    global const real *const x = coordinates + node * axes;
    return (real4)(x[0], axes > 1 ? x[1] : 0, axes > 2 ? x[2] : 0, 0);
}

/* Gives the first node's position, and the others' from there. */
INLINE real4 read_cell(global const real *coordinates, global const uint *nodes, uint node_count,
                       uint axes, real4 *offsets)
{
    const real4 origin = position_of(coordinates, nodes[0], axes);
    for (uint a = 1; a < node_count; a++)
        offsets[a] = position_of(coordinates, nodes[a], axes) - origin;
    return origin;
}

/* A stencil is a count, and then that many pairs of a node and its weight. Moves past it. */
INLINE real4 apply_stencil(global const real **stencil, const real4 *offsets)
{
    real4 sum = 0;
    for (int left = (int)*(*stencil)++; left > 0; left--, *stencil += 2)
        sum = fma((real4)((*stencil)[1]), offsets[(int)(*stencil)[0]], sum);
    return sum;
}

/* The built-in dot() and cross() may round as they like. */
INLINE real inner(real4 a, real4 b)
{
    return fma(a.z, b.z, fma(a.y, b.y, a.x * b.x));
}

INLINE real largest_of(real4 a)
{
    return fmax(fmax(fabs(a.x), fabs(a.y)), fabs(a.z));
}

/* From a stencil for each tangent: a line's tangent, a surface's normal, or (determinant, 0, 0). */
INLINE real4 find_density(global const real **stencils, uint dimension, const real4 *offsets)
{
    const real4 first = apply_stencil(stencils, offsets);
    if (dimension == 1)
        return first;
    const real4 second = apply_stencil(stencils, offsets);
    const real4 normal = first.yzxw * second.zxyw - first.zxyw * second.yzxw;
    return dimension == 2 ? normal
                          : (real4)(inner(normal, apply_stencil(stencils, offsets)), 0, 0, 0);
}

/* The density that round-off alone can give a flat cell, as the host reckons it while planning. */
INLINE real find_noise(real4 origin, const real4 *offsets, uint node_count, uint dimension)
{
    real4 reach = 0;
    for (uint a = 1; a < node_count; a++)
        reach = fabs(offsets[a]) > reach ? fabs(offsets[a]) : reach;
    const real4 levers = dimension == 1   ? (real4)1
                         : dimension == 2 ? reach.yzxw + reach.zxyw
                                          : reach.yzxw * reach.zxyw;
    const real epsilon = SINGLE ? REAL(0x1p-23) : REAL(0x1p-52);
    return 2 * node_count * epsilon * inner(fabs(origin) + reach, levers);
}

/* In the order of smc_cell_fault. */
enum { FLAT, INVERTED, TANGLED, SOUND };

/* A density may dip below zero by this share of its peak, as on the host. */
#define DIP_ALLOWED REAL(1e-6)

/* A cell whose density stays above this share of its peak at the first samples needs no more. */
#define CLEAR_SHARE REAL(0.25)

/* The first sample is the centre. A cell that fills its space has an orientation, which a launch
 * that `records` only notes; any other can only fold back against its own centre. */
kernel void check_cells(const ulong count, CELL_PARAMETERS, const uint first_samples,
                        global char *restrict orientations, const uint first_cell,
                        const uint records, global const uint *restrict labels, global uint *faults,
                        global uint *failure)
{
    FOR_EACH (cell, count) {
        real4 offsets[MAX_NODES];
        const real4 origin =
            read_cell(coordinates, cell_nodes + cell * node_count, node_count, axes, offsets);
        global const real *stencils = samples;
        const real4 centre = find_density(&stencils, dimension, offsets);
        if (records) {
            orientations[first_cell + cell] = centre.x + centre.y + centre.z < 0 ? -1 : 1;
            continue;
        }
        const real4 direction = dimension == axes ? (real4)((real)orientations[first_cell + cell])
                                                  : centre / largest_of(centre);
        real lowest = inner(centre, direction), highest = lowest;
        for (uint k = 1; k < sample_count; k++) {
            if (k == first_samples && lowest > CLEAR_SHARE * highest)
                break;
            const real density = inner(find_density(&stencils, dimension, offsets), direction);
            lowest = density < lowest ? density : lowest;
            highest = density > highest ? density : highest;
        }
        const real noise = find_noise(origin, offsets, node_count, dimension);
        const real peak = highest > -lowest ? highest : -lowest;
        const real dip = DIP_ALLOWED * peak > noise ? DIP_ALLOWED * peak : noise;
        const int fault = !(peak > noise)  ? FLAT
                          : lowest >= -dip ? SOUND
                          : highest > dip  ? TANGLED
                                           : INVERTED;
        if (fault != SOUND) {
            atomic_min(faults + fault, labels[cell]);
            atomic_min(failure, labels[cell]);
        }
    }
}

/* A sample is a stencil for each tangent, one for the position, and a weight. Either result may be
 * null. */
kernel void find_points(const ulong count, CELL_PARAMETERS,
                        global const uint *restrict first_points, global real *positions,
                        const strides position_layout, global real *weights,
                        const strides weight_layout)
{
    FOR_EACH (cell, count) {
        real4 offsets[MAX_NODES];
        const real4 origin =
            read_cell(coordinates, cell_nodes + cell * node_count, node_count, axes, offsets);
        global const real *stencils = samples;
        for (uint point = first_points[cell]; point < first_points[cell] + sample_count; point++) {
            const real4 density = find_density(&stencils, dimension, offsets);
            const real4 x = origin + apply_stencil(&stencils, offsets);
            const real weight = *stencils++;
            const real along[3] = {x.x, x.y, x.z};
            for (uint k = 0; positions && k < axes; k++)
                positions[start_of(&position_layout, point) + k * position_layout.across] =
                    along[k];
            if (weights)
                weights[start_of(&weight_layout, point)] =
                    weight *
                    (dimension == axes ? largest_of(density) : sqrt(inner(density, density)));
        }
    }
}
