/* The tasks of a stage, which contract its coefficients with tables, and know no physics. */

/* A sum that goes into every row of a task, with `count` terms. Those of a strand with `slots` are
 * the points: each is one slot of a test function, times the sum of a coefficient times each of
 * that many slots of the trial function. With no slots, each is a coefficient times a moment.
 *
 * The terms of a LINE_STRAND are a lattice's lines of LINE_POINTS points. Its `rows` are the test
 * functions' factors along a line, and its `columns` the products of their other factors. */
#define LINE_STRAND (SLOTS + 1)

typedef struct strand {
    uint slots, count, rows, row_step, columns, column_functions, coefficients[SLOTS];
} strand;

typedef struct target {
    ulong first;
    uint item_step, row_step;
} target;

/* A matrix's task has up to TILE_ROWS test functions against one trial function, and a second copy
 * is the transpose.
 *
 * A vector's has up to VECTOR_TILE_ROWS of the listed test functions, which in a lattice are the
 * line `column`. Its target is the whole vector, where a function's row is `first_place`, plus
 * `row_step` times its entry in the table at `places`. Only a vector's last task has a copy. */
typedef struct task {
    uint first_strand, end_strand, column, first_row, rows, copies, places, first_place;
    target targets[2];
} task;

/* Where a team's results go, and those of the team after it. */
typedef struct item_places {
    uint own[LANES], next[LANES];
} item_places;

/* A CPU's thread is likely to run the next work-group too, and asks for its memory early. */
#if TEAM == 1 && defined(PREFETCH_LINE)
#define LOOKS_AHEAD
#endif

INLINE void add_moments(global const strand *own, SCRATCH_SPACE const lanes *kept,
                        global const real *moments, uint tile_rows, lanes *sums)
{
    const uint count = own->count, row_step = own->row_step;
    kept += own->coefficients[0];
    for (size_t k = 0; k < count; k++, moments += row_step) {
        const lanes factor = kept[k];
        UNROLL
        for (uint a = 0; a < tile_rows; a++)
            sums[a] = fma((lanes)(moments[a * MOMENT_COLUMNS]), factor, sums[a]);
    }
}
