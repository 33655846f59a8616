/* The tasks that make a stage's matrices. */

#define FOR_ROWS(a) UNROLL for (uint a = 0; a < TILE_ROWS; a++)

INLINE void add_points(global const strand *own, uint slots, SCRATCH_SPACE const lanes *kept,
                       global const real *test, global const real *trial, lanes *sums)
{
    const uint count = own->count, row_step = own->row_step, functions = own->column_functions;
    SCRATCH_SPACE const lanes *coefficients[SLOTS];
    UNROLL
    for (uint t = 0; t < slots; t++)
        coefficients[t] = kept + own->coefficients[t];
    for (size_t q = 0; q < count; q++, test += row_step, trial += SLOTS * functions) {
        lanes factor = coefficients[0][q] * trial[0];
        UNROLL
        for (uint t = 1; t < slots; t++)
            factor = fma(coefficients[t][q], (lanes)(trial[t * functions]), factor);
        FOR_ROWS (a)
            sums[a] = fma((lanes)(test[a]), factor, sums[a]);
    }
}

INLINE void add_strand(global const strand *own, uint first_row, uint column,
                       SCRATCH_SPACE const lanes *kept, global const real *tables, lanes *sums)
{
    global const real *const test = tables + own->rows + first_row;
    global const real *const trial = tables + own->columns + column;
    if (own->slots == 0)
        add_moments(own, kept, tables + own->rows + first_row * MOMENT_COLUMNS + column, TILE_ROWS,
                    sums);
    else if (own->slots == 1)
        add_points(own, 1, kept, test, trial, sums);
    else if (own->slots == DIRECTIONS)
        add_points(own, DIRECTIONS, kept, test, trial, sums);
    else
        add_points(own, DIRECTIONS + 1, kept, test, trial, sums);
}

/* A CPU cannot foresee stores that run down columns. One task in a cache line's worth asks for the
 * lines of the next work-group. */
INLINE void prefetch_rows(target to, const uint *places, global const real *results)
{
#ifdef LOOKS_AHEAD
    if (to.first % (CACHE_LINE_BYTES / sizeof(real)) != 0)
        return;
    FOR_LANES (l) {
        global const real *const start = results + to.first + (size_t)places[l] * to.item_step;
        FOR_ROWS (a)
            PREFETCH_LINE((size_t)start + sizeof(real) * a * to.row_step, 1);
    }
#endif
}

INLINE void store_rows(const lanes *sums, uint rows, target to, const item_places *places,
                       global real *results)
{
    global real *starts[LANES];
    prefetch_rows(to, places->next, results);
    FOR_LANES (l)
        starts[l] = results + to.first + (size_t)places->own[l] * to.item_step;
    FOR_ROWS (a) {
        const split_lanes sum = {sums[a]};
        if (a < rows)
            FOR_LANES (l)
                starts[l][(size_t)a * to.row_step] = sum.lane[l];
    }
}

/* Gives 0, or NaN if a result is not finite. */
INLINE lanes run_matrix_task(global const task *own, global const strand *strands,
                             SCRATCH_SPACE const lanes *kept, global const real *tables,
                             const item_places *places, global real *results)
{
    const uint end_strand = own->end_strand, first_row = own->first_row, column = own->column;
    const uint rows = own->rows, copies = own->copies;
    lanes sums[TILE_ROWS], health = 0;
    FOR_ROWS (a)
        sums[a] = 0;
    for (uint s = own->first_strand; s < end_strand; s++)
        add_strand(strands + s, first_row, column, kept, tables, sums);
    for (uint copy = 0; copy < copies; copy++)
        store_rows(sums, rows, own->targets[copy], places, results);
    FOR_ROWS (a)
        health = fma(sums[a], (lanes)0, health);
    return health;
}
