/* The kernel of a stage. A team gathers its items' inputs, evaluates their coefficients, and then
 * shares the tasks that contract those with tables of shape functions.
 *
 * On a CPU a team is one work-item with several lanes, and on a GPU several work-items with one.
 * Each value is computed by one work-item, in an order that only the tasks fix, so the shape does
 * not change the bits. It is given by TEAM, TEAMS in a work-group, and SCRATCH_SIZE for each of
 * them, which is local memory if SCRATCH_IS_LOCAL. */

/* An item, and where it lies among those whose results are stored. The items in one team's lanes
 * have the same variant. */
typedef struct visit {
    uint item, place;
} visit;

/* The first of an item's RECORD_WORDS. The others are what inputs are found by. */
enum { RECORD_VARIANT, RECORD_LABEL, RECORD_FIRST_POINT };

/* An input is element `first + step * record[word]` of the array of its origin, an smc_origin. */
typedef struct input {
    uint origin, word, step, first;
} input;

/* A sum that goes into every row of a task, with `count` terms. Those of a strand with `slots` are
 * the points: each is one slot of a test function, times the sum of a coefficient times each of
 * that many slots of the trial function. With no slots, each is a coefficient times a moment. */
typedef struct strand {
    uint slots, count, rows, row_step, columns, column_functions, coefficients[SLOTS];
} strand;

typedef struct target {
    ulong first;
    uint item_step, row_step;
} target;

/* Up to TILE_ROWS test functions against one trial function. A second copy is the transpose. */
typedef struct task {
    uint first_strand, end_strand, column, first_row, rows, copies;
    target targets[2];
} task;

#define CACHE_LINE_BYTES 64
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

INLINE void add_moments(global const strand *own, SCRATCH_SPACE const lanes *kept,
                        global const real *moments, lanes *sums)
{
    const uint count = own->count, row_step = own->row_step;
    kept += own->coefficients[0];
    for (size_t k = 0; k < count; k++, moments += row_step) {
        const lanes factor = kept[k];
        FOR_ROWS (a)
            sums[a] = fma((lanes)(moments[a * MOMENT_COLUMNS]), factor, sums[a]);
    }
}

INLINE void add_strand(global const strand *own, uint first_row, uint column,
                       SCRATCH_SPACE const lanes *kept, global const real *tables, lanes *sums)
{
    global const real *const test = tables + own->rows + first_row;
    global const real *const trial = tables + own->columns + column;
    if (own->slots == 0)
        add_moments(own, kept, tables + own->rows + first_row * MOMENT_COLUMNS + column, sums);
    else if (own->slots == 1)
        add_points(own, 1, kept, test, trial, sums);
    else if (own->slots == DIRECTIONS)
        add_points(own, DIRECTIONS, kept, test, trial, sums);
    else
        add_points(own, DIRECTIONS + 1, kept, test, trial, sums);
}

/* Where a team's results go, and those of the team after it. */
typedef struct item_places {
    uint own[LANES], next[LANES];
} item_places;

/* A CPU cannot foresee stores that run down columns. One task in a cache line's worth asks for the
 * lines of the next work-group, which the same thread is likely to run. */
INLINE void prefetch_rows(target to, const uint *places, global const real *results)
{
#if TEAM == 1 && defined(__has_builtin) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_builtin(__builtin_prefetch)
    if (to.first % (CACHE_LINE_BYTES / sizeof(real)) != 0)
        return;
    FOR_LANES (l) {
        global const real *const start = results + to.first + (size_t)places[l] * to.item_step;
        FOR_ROWS (a)
            __builtin_prefetch((const void *)((size_t)start + sizeof(real) * a * to.row_step), 1,
                               2);
    }
#endif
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
INLINE lanes run_task(global const task *own, global const strand *strands,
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

#if POINT_RESULTS
#define POINTS (COEFFICIENTS / POINT_RESULTS)

/* The coefficients are the results, by value and then by point. */
INLINE lanes store_point_result(uint k, SCRATCH_SPACE const lanes *kept, const uint *first_points,
                                global real *results)
{
    const split_lanes value = {kept[k % POINT_RESULTS * POINTS + k / POINT_RESULTS]};
    FOR_LANES (l)
        results[(size_t)first_points[l] * POINT_RESULTS + k] = value.lane[l];
    return value.all;
}
#endif

INLINE void wait_for_team(void)
{
#if TEAM > 1
    barrier(SCRATCH_IS_LOCAL ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
#endif
}

/* Runs the tasks from `first_task` to `end_task` for each visit. A team past `end_visit` repeats
 * the first visit of all, and stores nothing. */
kernel __attribute__((reqd_work_group_size(TEAM * TEAMS, 1, 1))) void
stage(global const real *state, global const real *rate, global const real *second_rate,
      global const real *coordinates, global const real *nodal, global const real *by_cell,
      global const real *settings, global const real *by_point, global const uint *restrict records,
      global const input *restrict sources, global const task *restrict tasks,
      global const strand *restrict strands, global const real *restrict tables,
      global lanes *global_scratch, global uint *failure, global const visit *restrict visits,
      global real *vectors, global real *matrices, const ulong vector_offset,
      const ulong matrix_offset, const ulong first_task, const ulong end_task,
      const ulong first_visit, const ulong end_visit)
{
    const uint team = get_local_id(0) / TEAM, member = get_local_id(0) % TEAM;
    const size_t launched_team = get_group_id(0) * TEAMS + team;
#if SCRATCH_IS_LOCAL
    local lanes local_scratch[TEAMS * SCRATCH_SIZE];
    local lanes *const kept = local_scratch + team * SCRATCH_SIZE;
#else
    global lanes *const kept = global_scratch + launched_team * SCRATCH_SIZE;
#endif
    SCRATCH_SPACE lanes *const inputs = kept + COEFFICIENTS;
    const ulong own_visit = first_visit + launched_team * LANES;
    const bool is_idle = own_visit >= end_visit, is_last = own_visit + LANES >= end_visit;
    visits += is_idle ? 0 : own_visit;
    global const uint *record[LANES];
    uint first_points[LANES];
    item_places places;
    FOR_LANES (l) {
        record[l] = records + (size_t)visits[l].item * RECORD_WORDS;
        first_points[l] = record[l][RECORD_FIRST_POINT];
        places.own[l] = visits[l].place;
        places.next[l] = visits[is_last ? l : LANES + l].place;
    }
    tables += (size_t)record[0][RECORD_VARIANT] * TABLE_SIZE;

    FOR_OWN (k, INPUTS) {
        const input own = sources[k];
        global const real *const array = own.origin == 0   ? state
                                         : own.origin == 1 ? rate
                                         : own.origin == 2 ? second_rate
                                         : own.origin == 3 ? coordinates
                                         : own.origin == 4 ? nodal
                                         : own.origin == 5 ? by_cell
                                                           : settings;
        split_lanes value;
        FOR_LANES (l)
            value.lane[l] = array[own.first + (size_t)own.step * record[l][own.word]];
        inputs[k] = value.all;
    }
    wait_for_team();
    evaluate_points(inputs, kept, tables, by_point, first_points, member, end_task > VECTOR_TASKS);
    wait_for_team();

    split_lanes health = {(lanes)0};
#if POINT_RESULTS
    FOR_OWN (k, is_idle ? 0 : COEFFICIENTS)
        health.all += 0 * store_point_result(k, kept, first_points, vectors + vector_offset);
#else
    FOR_OWN (k, is_idle ? 0 : (uint)(end_task - first_task)) {
        const uint index = (uint)first_task + k;
        global real *const results =
            index < VECTOR_TASKS ? vectors + vector_offset : matrices + matrix_offset;
        health.all += run_task(tasks + index, strands, kept, tables, &places, results);
    }
#endif
    FOR_LANES (l)
        if (health.lane[l] != 0)
            atomic_min(failure, record[l][RECORD_LABEL]);
}
