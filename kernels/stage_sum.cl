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

/* An input is element `first + step * record[word]` of the array of its origin, an smc_origin. It
 * starts a `run` of inputs that are neighbours there. */
typedef struct input {
    ushort origin, run;
    uint word, step, first;
} input;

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

#if LANES > 1
INLINE void read_run(global const real *array, uint run, size_t step, size_t word,
                     global const uint *const *record, global const uint *const *next_record,
                     SCRATCH_SPACE lanes *to)
{
    global const real *starts[LANES];
    FOR_LANES (l)
        starts[l] = array + step * record[l][word];
    read_lanes(starts, run, to);
#ifdef LOOKS_AHEAD
    FOR_LANES (l)
        PREFETCH_LINE((size_t)(array + step * next_record[l][word]), 0);
#endif
}
#endif

/* Runs the tasks from `first_task` to `end_task` for each visit. A team past `end_visit` repeats
 * the first visit of all, and stores nothing. */
kernel __attribute__((reqd_work_group_size(TEAM * TEAMS, 1, 1))) void
stage(global const real *state, global const real *rate, global const real *second_rate,
      global const real *direction, global const real *coordinates, global const real *nodal,
      global const real *by_cell, global const real *settings, global const real *by_point,
      global const uint *restrict records, global const input *restrict sources,
      global const task *restrict tasks, global const strand *restrict strands,
      global const real *restrict tables, global lanes *global_scratch, global uint *failure,
      global const visit *restrict visits, global real *vectors, global real *matrices,
      const ulong vector_offset, const ulong matrix_offset, const ulong first_task,
      const ulong end_task, const ulong first_visit, const ulong end_visit)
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
    global const uint *record[LANES], *next_record[LANES];
    uint first_points[LANES];
    item_places places;
    FOR_LANES (l) {
        record[l] = records + (size_t)visits[l].item * RECORD_WORDS;
        next_record[l] = records + (size_t)visits[is_last ? l : LANES + l].item * RECORD_WORDS;
        first_points[l] = record[l][RECORD_FIRST_POINT];
        places.own[l] = visits[l].place;
        places.next[l] = visits[is_last ? l : LANES + l].place;
    }
    tables += (size_t)record[0][RECORD_VARIANT] * TABLE_SIZE;

#define ARRAY_OF(origin)                                                                           \
    (origin == 0   ? state                                                                         \
     : origin == 1 ? rate                                                                          \
     : origin == 2 ? second_rate                                                                   \
     : origin == 3 ? direction                                                                     \
     : origin == 4 ? coordinates                                                                   \
     : origin == 5 ? nodal                                                                         \
     : origin == 6 ? by_cell                                                                       \
                   : settings)
#if LANES > 1
    for (uint k = 0; k < INPUTS; k += sources[k].run) {
        const input own = sources[k];
        global const real *const array = ARRAY_OF(own.origin) + own.first;
        /* Constants make the usual runs several times cheaper. */
        if (own.run == 1 && own.step == 1)
            read_run(array, 1, 1, own.word, record, next_record, inputs + k);
        else if (own.run == 3 && own.step == 3)
            read_run(array, 3, 3, own.word, record, next_record, inputs + k);
        else
            read_run(array, own.run, own.step, own.word, record, next_record, inputs + k);
    }
#else
    FOR_OWN (k, INPUTS) {
        const input own = sources[k];
        inputs[k] = ARRAY_OF(own.origin)[own.first + (size_t)own.step * record[0][own.word]];
    }
#endif
    wait_for_team();
    evaluate_points(inputs, kept, tables, by_point, first_points, member, end_task > VECTOR_TASKS);
    wait_for_team();

    split_lanes health = {(lanes)0};
#if POINT_RESULTS
    FOR_OWN (k, is_idle ? 0 : COEFFICIENTS)
        health.all += 0 * store_point_result(k, kept, first_points, vectors + vector_offset);
#elif IS_BY_AXES
    for (uint k = 0; k < VECTOR_TASKS; k++)
        health.all += store_vector(tasks + k, kept, &places, member, is_idle, failure != 0,
                                   vectors + vector_offset);
#else
    FOR_OWN (k, is_idle ? 0 : (uint)(end_task - first_task)) {
        const uint index = (uint)first_task + k;
        if (!HAS_MATRICES || index < VECTOR_TASKS)
            health.all += run_vector_task(tasks + index, strands, kept, tables, &places,
                                          vectors + vector_offset);
        else
            health.all += run_matrix_task(tasks + index, strands, kept, tables, &places,
                                          matrices + matrix_offset);
    }
#endif
    FOR_LANES (l)
        if (failure && health.lane[l] != 0)
            atomic_min(failure, record[l][RECORD_LABEL]);
}
