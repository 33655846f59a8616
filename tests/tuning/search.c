/* The search of `sumac tune`, on made-up times. */
#include "support/tap.h"
#include "tools/tune_search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct model {
    double (*time_of)(const candidate *which);
    candidate best;
} model;

static exit_status judge(void *data, const candidate *which, double *ratio)
{
    model *const own = data;
    *ratio = own->time_of(which) / own->time_of(&own->best);
    if (is_gain(*ratio))
        own->best = *which;
    return SUCCEEDED;
}

/* Grows by a fifth for each factor of 2 away from the best. */
static double penalty(const candidate *which, tunable option, double usual, double best)
{
    const double value = *which->values[option] ? strtod(which->values[option], NULL) : usual;
    return 1 + fabs(log2(value / best)) / 5;
}

static bool has(const candidate *which, tunable option, const char *value)
{
    return strcmp(which->values[option], value) == 0;
}

/* The best tile depends on the lanes, so one sweep is not enough. */
static double coupled(const candidate *which)
{
    const double lanes = penalty(which, LANES, 8, 2);
    return (has(which, SHAPE, "gpu") ? 9 : 1) * lanes * lanes * lanes *
           penalty(which, TILE_SIZE, 1000, has(which, LANES, "2") ? 64 : 128);
}

static double flat(const candidate *which)
{
    return is_default(which) ? 1 : 0.99;
}

static double likes_groups(const candidate *which)
{
    if (!has(which, SHAPE, "gpu"))
        return 3 * penalty(which, TILE_SIZE, 1000, 4096);
    return has(which, GROUP_SIZE, "128") ? INFINITY : penalty(which, GROUP_SIZE, 64, 512);
}

static bool finds(search *job, double (*time_of)(const candidate *), const char *expected)
{
    model own = {.time_of = time_of};
    char found[CHOICES_BYTES];
    job->judge = judge;
    job->data = &own;
    job->is_tiled = true;
    const bool has_run = run_search(job) == SUCCEEDED;
    job->data = NULL;
    const attempt *const best = &job->attempts[job->best];
    write_choices(&best->which, found);
    tap_note("'%s' after %zu attempts", found, job->count);
    return has_run && strcmp(found, expected) == 0 &&
           fabs(best->ratio - time_of(&best->which) / time_of(&(candidate){0})) < 1e-12;
}

int main(void)
{
    search job = {.deadline = INFINITY};
    tap_ok(finds(&job, coupled, "tile-size=64 lanes=2") && !job.was_cut_short,
           "it finds the best of options that depend on each other");
    job = (search){.deadline = INFINITY};
    tap_ok(finds(&job, flat, ""), "a gain within the noise leaves the defaults");
    job = (search){.deadline = INFINITY};
    tap_ok(finds(&job, likes_groups, "shape=gpu group-size=512"),
           "the other shape gets sizes of its own, past one that fails");
    job = (search){.deadline = INFINITY, .is_fixed = {[LANES] = true}};
    tap_ok(finds(&job, coupled, "tile-size=128"), "an option that the user set is left alone");
    job = (search){.earlier = read_choices("tile-size=100 lanes=4")};
    tap_ok(finds(&job, coupled, "tile-size=100 lanes=4") && job.was_cut_short && job.count == 2,
           "with no time it tries only the earlier result, and keeps it");
    return tap_done();
}
