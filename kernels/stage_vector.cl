/* The tasks that make a stage's vectors. */

#define FOR_VECTOR_ROWS(a) UNROLL for (uint a = 0; a < VECTOR_TILE_ROWS; a++)

INLINE void add_loads(global const strand *own, SCRATCH_SPACE const lanes *kept,
                      global const real *test, lanes *sums)
{
    const uint count = own->count, row_step = own->row_step;
    kept += own->coefficients[0];
    for (size_t q = 0; q < count; q++, test += row_step) {
        const lanes load = kept[q];
        FOR_VECTOR_ROWS(a)
        sums[a] = fma((lanes)(test[a]), load, sums[a]);
    }
}

#if LINE_POINTS
/* Sums across the lines of points first, which serves all of the task's functions. */
INLINE void add_lines(global const strand *own, uint line, SCRATCH_SPACE const lanes *kept,
                      global const real *tables, lanes *sums)
{
    const uint count = own->count, row_step = own->row_step;
    global const real *const across = tables + own->columns + line * count;
    global const real *along = tables + own->rows;
    kept += own->coefficients[0];
    lanes loads[LINE_POINTS];
    FOR_LINE_POINTS(q)
    loads[q] = 0;
    for (size_t k = 0; k < count; k++, kept += LINE_POINTS)
        FOR_LINE_POINTS(q)
    loads[q] = fma((lanes)(across[k]), kept[q], loads[q]);
    FOR_LINE_POINTS(q)
    {
        FOR_VECTOR_ROWS(a)
        sums[a] = fma((lanes)(along[a]), loads[q], sums[a]);
        along += row_step;
    }
}
#endif

INLINE void add_vector_strand(global const strand *own, uint first_row, uint line,
                              SCRATCH_SPACE const lanes *kept, global const real *tables,
                              lanes *sums)
{
    if (own->slots == 0)
        add_moments(own, kept, tables + own->rows + first_row * MOMENT_COLUMNS, VECTOR_TILE_ROWS,
                    sums);
#if LINE_POINTS
    else if (own->slots == LINE_STRAND)
        add_lines(own, line, kept, tables, sums);
#endif
    else
        add_loads(own, kept, tables + own->rows + first_row, sums);
}

/* A vector's tasks take turns to ask for the lines of the next work-group's vectors. */
INLINE void prefetch_share(global const task *own, const uint *places, global const real *results)
{
#ifdef LOOKS_AHEAD
    const target to = own->targets[0];
    const uint component = own->first_place % to.row_step;
    const uint share =
        own->first_place - component + own->first_row * to.row_step + component * own->rows;
    FOR_LANES (l)
        PREFETCH_LINE((size_t)(results + to.first + (size_t)places[l] * to.item_step + share), 1);
#endif
}

/* Gives 0, or NaN if a result is not finite. Lanes collect a whole vector where their inputs were,
 * and then write it in order. */
INLINE lanes run_vector_task(global const task *own, global const strand *strands,
                             SCRATCH_SPACE lanes *kept, global const real *tables,
                             const item_places *places, global real *results)
{
    const uint end_strand = own->end_strand, first_row = own->first_row, line = own->column;
    lanes sums[VECTOR_TILE_ROWS], health = 0;
    FOR_VECTOR_ROWS(a)
    sums[a] = 0;
    for (uint s = own->first_strand; s < end_strand; s++)
        add_vector_strand(strands + s, first_row, line, kept, tables, sums);

    const target to = own->targets[0];
    const uint rows = own->rows, first_place = own->first_place;
    global const real *const stored = tables + own->places + first_row;
#if LANES > 1
    SCRATCH_SPACE lanes *const vector = kept + COEFFICIENTS;
#else
    global real *const vector = results + to.first + (size_t)places->own[0] * to.item_step;
#endif
    FOR_VECTOR_ROWS(a)
    if (a < rows) {
        vector[first_place + (int)stored[a] * to.row_step] = sums[a];
        health = fma(sums[a], (lanes)0, health);
    }
#if LANES > 1
    prefetch_share(own, places->next, results);
    if (own->copies) {
        global real *starts[LANES];
        FOR_LANES (l)
            starts[l] = results + to.first + (size_t)places->own[l] * to.item_step;
        write_lanes(vector, to.item_step, starts);
    }
#endif
    return health;
}

/* Stores a vector that lies whole in the scratch. If it `checks`, it gives NaN for one that is not
 * finite, and otherwise 0. */
INLINE lanes store_vector(global const task *own, SCRATCH_SPACE const lanes *kept,
                          const item_places *places, uint member, bool is_idle, bool checks,
                          global real *results)
{
    const target to = own->targets[0];
    const uint count = is_idle ? 0 : to.item_step;
    global real *starts[LANES];
    lanes health = 0;
    kept += own->first_place;
    FOR_LANES (l)
        starts[l] = results + to.first + (size_t)places->own[l] * to.item_step;
#if LANES > 1
    write_lanes(kept, count, starts);
#else
    FOR_OWN (k, count)
        starts[0][k] = kept[k];
#endif
    FOR_OWN (k, checks ? count : 0)
        health = fma(kept[k], (lanes)0, health);
    return health;
}
