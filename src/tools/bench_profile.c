/* sumac bench: the parts of a run's times, from the library's profiles. */
#include "tools/bench.h"

#include "tools/timing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* These only add up values that an earlier kernel stored. */
static const char *const second_phase_kernels[] = {"sum_lines", "gather", "sum_packets",
                                                   "sum_lists"};

/* NULL if the list is full. */
static bench_step *add_step(step_list *list, const char *name, double seconds)
{
    if (list->count == MOST_STEPS)
        return NULL;
    bench_step *const step = &list->items[list->count++];
    *step = (bench_step){.seconds = seconds};
    (void)snprintf(step->name, sizeof step->name, "%s", name);
    return step;
}

static double timer_value(const sumac_profile *profile, int32_t row, sumac_column column)
{
    return sumac_profile_value(profile, SUMAC_TABLE_TIMERS, row, column);
}

static bool is_build(const sumac_profile *profile, int32_t row)
{
    return strcmp(sumac_profile_name(profile, SUMAC_TABLE_TIMERS, row), "build") == 0;
}

/* The row after all those within this one. */
static int32_t next_timer(const sumac_profile *profile, int32_t row)
{
    int32_t next = row + 1;
    while (timer_value(profile, next, SUMAC_COLUMN_DEPTH) >
           timer_value(profile, row, SUMAC_COLUMN_DEPTH))
        next++;
    return next;
}

static double seconds_without_builds(const sumac_profile *profile, int32_t row)
{
    if (is_build(profile, row))
        return 0;
    double seconds = timer_value(profile, row, SUMAC_COLUMN_REMAINDER);
    for (int32_t child = row + 1; child < next_timer(profile, row);
         child = next_timer(profile, child))
        seconds += seconds_without_builds(profile, child);
    return seconds;
}

sumac_status profile_plan(sumac_context *context, bench_run *run)
{
    sumac_profile *profile = NULL;
    const sumac_status status = sumac_profile_create(context, &profile);
    const int32_t plan = sumac_profile_find(profile, SUMAC_TABLE_TIMERS, "plan");
    double other = run->seconds.plan;
    for (int32_t row = plan + 1; plan >= 0 && row < next_timer(profile, plan);
         row = next_timer(profile, row)) {
        const double seconds = seconds_without_builds(profile, row);
        if (!is_build(profile, row) &&
            add_step(&run->stages, sumac_profile_name(profile, SUMAC_TABLE_TIMERS, row), seconds))
            other -= seconds;
    }
    (void)add_step(&run->stages, "other", other);
    sumac_profile_destroy(profile);
    return status;
}

/* Two profiles, with one assembly between them. */
typedef struct interval {
    sumac_profile *before, *after;
} interval;

static double growth(interval span, sumac_table table, const char *name, sumac_column column)
{
    const int32_t earlier = sumac_profile_find(span.before, table, name);
    return sumac_profile_value(span.after, table, sumac_profile_find(span.after, table, name),
                               column) -
           (earlier >= 0 ? sumac_profile_value(span.before, table, earlier, column) : 0);
}

static void list_commands(interval span, sumac_table table, step_list *list)
{
    list->count = 0;
    for (int32_t row = 0; row < sumac_profile_row_count(span.after, table); row++) {
        const char *const name = sumac_profile_name(span.after, table, row);
        const double launches = growth(span, table, name, SUMAC_COLUMN_COUNT);
        bench_step *const step =
            launches > 0
                ? add_step(list, name, growth(span, table, name, SUMAC_COLUMN_DEVICE_SECONDS))
                : NULL;
        if (!step)
            continue;
        step->launches = (int64_t)launches;
        step->group_size =
            (int64_t)sumac_profile_value(span.after, table, row, SUMAC_COLUMN_GROUP_SIZE);
        step->local_bytes =
            (int64_t)sumac_profile_value(span.after, table, row, SUMAC_COLUMN_LOCAL_BYTES);
        step->private_bytes =
            (int64_t)sumac_profile_value(span.after, table, row, SUMAC_COLUMN_PRIVATE_BYTES);
    }
}

static void add_up_phases(bench_run *run)
{
    for (size_t k = 0; k < run->kernels.count; k++) {
        double *phase = &run->seconds.first_phase;
        for (size_t s = 0; s < LENGTH(second_phase_kernels); s++)
            if (strcmp(run->kernels.items[k].name, second_phase_kernels[s]) == 0)
                phase = &run->seconds.second_phase;
        *phase += run->kernels.items[k].seconds;
    }
}

sumac_status profile_assembly(sumac_context *context, sumac_plan *plan, sumac_matrix *matrix,
                              sumac_vector *vector, int32_t repeats, bench_run *run)
{
    interval span = {0};
    double least = INFINITY, seconds = 0;
    sumac_status status = sumac_context_set_profiling(context, SUMAC_PROFILING_KERNELS);
    if (status == SUMAC_OK)
        status = sumac_profile_create(context, &span.before);
    for (int32_t repeat = 0; repeat < repeats && status == SUMAC_OK; repeat++) {
        status = time_assembly(plan, matrix, vector, 1, &seconds);
        if (status == SUMAC_OK)
            status = sumac_profile_create(context, &span.after);
        if (status == SUMAC_OK && seconds < least) {
            least = seconds;
            list_commands(span, SUMAC_TABLE_KERNELS, &run->kernels);
            list_commands(span, SUMAC_TABLE_TRANSFERS, &run->transfers);
        }
        sumac_profile_destroy(span.before);
        span = (interval){.before = span.after};
    }
    sumac_profile_destroy(span.before);
    add_up_phases(run);
    return status;
}
