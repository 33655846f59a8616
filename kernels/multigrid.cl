/* One step of a multigrid cycle: a product with blocks of HEIGHT by WIDTH, each stored by columns,
 * and what is done with its rows. Needs real.cl, prefetch.cl and multigrid_steps.h.
 *
 * A block's row is one chain of fused operations, and a row adds its blocks' in the order in which
 * they are listed. Both shapes keep to that. */

typedef struct task {
    uint kind;
    real scale, momentum, weight;
    global const real *x, *b, *inverse_diagonal;
    global real *y;
} task;

/* What the row asks of the inverse diagonal, or else its result. */
INLINE real defect(const task *does, ulong row, real sum)
{
    const real product = does->scale * sum;
    return does->kind == SMC_STEP_MULTIPLY ? product
           : does->kind == SMC_STEP_ADD    ? does->y[row] + product
                                           : does->b[row] - product;
}

/* The iterate before x is zero at the second step, and later lies in y. */
INLINE real relaxed(const task *does, ulong row, real correction)
{
    const real change = does->weight * correction;
    if (does->kind == SMC_STEP_RELAX_ZERO)
        return change;
    const real now = does->x[row], before = does->kind == SMC_STEP_RELAX_AGAIN ? does->y[row] : 0;
    return fma(does->momentum, now - before, now) + change;
}

#if LANES == 1
#define load_lanes(pointer) ((real) * (pointer))
#else
#define load_lanes(pointer) JOIN(convert_, JOIN(REAL_TYPE, LANES))(JOIN(vload, LANES)(0, pointer))
#endif

/* Rows `top` and on of block k, times x. Lanes past the block's height are ignored. */
INLINE lanes block_rows(global const float *values, global const uint *columns,
                        global const real *x, ulong k, uint top)
{
    values += k * (HEIGHT * WIDTH) + top;
    x += (ulong)columns[k] * WIDTH;
    lanes sum = load_lanes(values) * x[0];
    UNROLL for (uint j = 1; j < WIDTH; j++) sum =
        fma(load_lanes(values + j * HEIGHT), (lanes)x[j], sum);
    return sum;
}

#if HEIGHT == 1 && WIDTH == 1 && !STAGED
#define to_real4 JOIN(convert_, JOIN(REAL_TYPE, 4))

enum { ENTRIES_AHEAD = 512 };

/* One short row would keep a CPU waiting on its additions, and on a wrong guess at its end. So four
 * go side by side, as far as the longest; the others read on into later rows, and add zeros.
 * Returns the first row that it leaves. */
INLINE ulong take_rows_in_fours(const task *does, global const ulong *starts,
                                global const uint *columns, global const float *values, ulong node,
                                ulong last, ulong block_count)
{
    for (; node + 4 <= last; node += 4) {
        const ulong4 begin = vload4(0, starts + node),
                     length = vload4(0, starts + node + 1) - begin;
        const ulong longest = max(max(length.s0, length.s1), max(length.s2, length.s3));
        if (begin.s3 + longest > block_count)
            break;
        real4 sums = 0, left = to_real4(convert_int4(length));
        for (ulong k = 0; k < longest; k++, left -= 1) {
            global const float *const a = values + k;
            global const uint *const j = columns + k;
#ifdef PREFETCH_LINE
            PREFETCH_LINE((size_t)values + 4 * (begin.s0 + 4 * k + ENTRIES_AHEAD), 0);
            PREFETCH_LINE((size_t)columns + 4 * (begin.s0 + 4 * k + ENTRIES_AHEAD), 0);
#endif
            const float4 entries = {a[begin.s0], a[begin.s1], a[begin.s2], a[begin.s3]};
            const real4 x = {does->x[j[begin.s0]], does->x[j[begin.s1]], does->x[j[begin.s2]],
                             does->x[j[begin.s3]]};
            sums += left > 0 ? to_real4(entries) * x : 0;
        }
        const real each[4] = {sums.s0, sums.s1, sums.s2, sums.s3};
        UNROLL for (uint i = 0; i < 4; i++)
        {
            const real result = defect(does, node + i, each[i]);
            does->y[node + i] =
                does->kind < SMC_STEP_RELAX_ZERO
                    ? result
                    : relaxed(does, node + i,
                              fma(does->inverse_diagonal[node + i], result, (real)0));
        }
    }
    return node;
}
#endif

/* A work-group takes `share` rows of blocks. */
kernel void multigrid_step(global const ulong *starts, global const uint *columns,
                           global const float *values, global const real *inverse_diagonal,
                           global const real *x, ulong x_at, global const real *b, ulong b_at,
                           global real *y, ulong y_at, real scale, real momentum, real weight,
                           ulong kind, ulong rows, ulong share)
{
    const task does = {kind,     scale,    momentum,         weight,
                       x + x_at, b + b_at, inverse_diagonal, y + y_at};
    const ulong first = get_group_id(0) * share, last = min(first + share, rows);
    const bool relaxes = HEIGHT == WIDTH && kind >= SMC_STEP_RELAX_ZERO;
    const bool multiplies = kind != SMC_STEP_RELAX_ZERO;
#if STAGED
    /* For a GPU, as in product.cl: the group reads a tile of blocks side by side, and then a
     * work-item for each row adds up its own. */
    local real terms[GROUP_SIZE * DEPTH];
    const uint tile_blocks = GROUP_SIZE * DEPTH / HEIGHT;
    const uint item = get_local_id(0), own = item % HEIGHT;
    const ulong node = first + item / HEIGHT, row = first * HEIGHT + item;
    const ulong end = multiplies ? starts[last] : 0;
    const ulong row_begin = starts[min(node, last)], row_end = starts[min(node + 1, last)];
    real sum = 0;
    for (ulong tile = starts[first]; tile < end; tile += tile_blocks) {
        const ulong tile_end = min(tile + tile_blocks, end);
        const uint count = (uint)(tile_end - tile) * HEIGHT;
        for (uint turn = 0; turn < DEPTH; turn++) {
            const uint v = min(turn * GROUP_SIZE + item, count - 1);
            terms[turn * GROUP_SIZE + item] =
                block_rows(values, columns, does.x, tile + v / HEIGHT, v % HEIGHT);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint stop = (uint)(clamp(row_end, tile, tile_end) - tile);
        for (uint k = (uint)(clamp(row_begin, tile, tile_end) - tile); k < stop; k++)
            sum += terms[k * HEIGHT + own];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    terms[item] = node < last ? defect(&does, row, sum) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (node < last) {
        real correction = 0;
        if (relaxes)
            UNROLL for (uint j = 0; j < HEIGHT; j++) correction =
                fma(inverse_diagonal[row * HEIGHT + j], terms[item - own + j], correction);
        does.y[row] = relaxes ? relaxed(&does, row, correction) : terms[item];
    }
#else
    ulong node = first;
#if HEIGHT == 1 && WIDTH == 1
    if (multiplies)
        node = take_rows_in_fours(&does, starts, columns, values, first, last, starts[rows]);
#endif
    for (; node < last; node++) {
        const ulong end = multiplies ? starts[node + 1] : 0;
        real defects[HEIGHT];
        UNROLL for (uint top = 0; top < HEIGHT; top += LANES)
        {
            split_lanes sum = {(lanes)0};
            for (ulong k = starts[node]; k < end; k++)
                sum.all += block_rows(values, columns, does.x, k, top);
            UNROLL for (uint i = 0; i < LANES; i++) if (top + i < HEIGHT) defects[top + i] =
                defect(&does, node * HEIGHT + top + i, sum.lane[i]);
        }
        UNROLL for (uint i = 0; i < HEIGHT; i++)
        {
            const ulong row = node * HEIGHT + i;
            real correction = 0;
            if (relaxes)
                UNROLL for (uint j = 0; j < HEIGHT; j++) correction =
                    fma(inverse_diagonal[row * HEIGHT + j], defects[j], correction);
            does.y[row] = relaxes ? relaxed(&does, row, correction) : defects[i];
        }
    }
#endif
}
