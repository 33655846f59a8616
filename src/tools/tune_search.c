#include "tools/tune_search.h"

#include "tools/command.h"
#include "tools/timing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const tunable_names[TUNABLES] = {"shape", "state",      "tile-size",
                                             "lanes", "group-size", "local-bytes"};

enum { MOST_RUNGS = 10, MOST_SWEEPS = 3 };

/* A walk along a ladder ends where a step loses this much. */
#define CLEAR_LOSS 1.05

/* The values of one option, which are walked up and down from the rung `start`. */
typedef struct ladder {
    tunable option;
    bool is_for_gpu, needs_tiles;
    int start;
    const char *rungs[MOST_RUNGS + 1];
} ladder;

/* In the order of their promise, since time may run out. */
static const ladder ladders[] = {
    {TILE_SIZE,
     false,
     true,
     4,
     {"32", "64", "128", "256", "512", "1024", "2048", "4096", "8192", "16384"}},
    {LANES, false, false, 2, {"1", "2", "4", "8", "16"}},
    {STATE, false, false, 0, {"compact", "full"}},
    {LOCAL_BYTES, false, true, 1, {"32768", "131072", "524288"}},
    {SHAPE, false, false, 0, {"gpu"}},

    {LOCAL_BYTES, true, true, 3, {"8192", "12288", "16384", "24576", "32768", "49152", "65536"}},
    {GROUP_SIZE, true, false, 2, {"32", "64", "128", "256", "512", "1024"}},
    {STATE, true, false, 0, {"compact", "full"}},
    {TILE_SIZE, true, true, 3, {"16", "32", "64", "128", "256", "512", "1024"}},
    {SHAPE, true, false, 0, {"cpu"}},
};

void write_choices(const candidate *which, char text[CHOICES_BYTES])
{
    *text = '\0';
    for (tunable option = SHAPE; option < TUNABLES; option++) {
        const size_t length = strlen(text);
        if (*which->values[option])
            (void)snprintf(text + length, CHOICES_BYTES - length, "%s%s=%.*s", length ? " " : "",
                           tunable_names[option], VALUE_BYTES, which->values[option]);
    }
}

candidate read_choices(const char *text)
{
    candidate which = {0};
    for (tunable option = SHAPE; option < TUNABLES; option++) {
        const char *const name = strstr(text, tunable_names[option]);
        const char *const value = name ? name + strlen(tunable_names[option]) + 1 : "";
        (void)snprintf(which.values[option], VALUE_BYTES, "%.*s", (int)strcspn(value, " "), value);
    }
    return which;
}

static bool are_equal(const candidate *one, const candidate *other)
{
    for (tunable option = SHAPE; option < TUNABLES; option++)
        if (strcmp(one->values[option], other->values[option]) != 0)
            return false;
    return true;
}

bool is_default(const candidate *which)
{
    return are_equal(which, &(candidate){0});
}

/* Gives the ratio to the default, which is INFINITY once the search has to stop. */
static exit_status try_candidate(search *job, const candidate *which, double *ratio)
{
    for (size_t a = 0; a < job->count; a++)
        if (are_equal(&job->attempts[a].which, which)) {
            *ratio = job->attempts[a].ratio;
            return SUCCEEDED;
        }
    *ratio = INFINITY;
    if (job->was_cut_short)
        return SUCCEEDED;
    double to_best = INFINITY;
    CHECK(job->judge(job->data, which, &to_best));
    *ratio = to_best * job->attempts[job->best].ratio;
    if (is_gain(to_best))
        job->best = job->count;
    job->attempts[job->count++] = (attempt){*which, *ratio};
    return SUCCEEDED;
}

/* Sizes mean something else in the other shape, which therefore starts from its defaults. */
static exit_status try_rung(search *job, const ladder *along, int rung, double *ratio)
{
    candidate which = along->option == SHAPE ? (candidate){0} : job->attempts[job->best].which;
    const bool is_usual_shape = along->option == SHAPE && along->is_for_gpu != job->is_for_gpu;
    if (!is_usual_shape)
        (void)snprintf(which.values[along->option], VALUE_BYTES, "%s", along->rungs[rung]);
    job->was_cut_short |= now() > job->deadline || job->count == MOST_ATTEMPTS;
    return try_candidate(job, &which, ratio);
}

static exit_status walk(search *job, const ladder *along)
{
    double at_start = 0;
    CHECK(try_rung(job, along, along->start, &at_start));
    for (int step = 1; step >= -1; step -= 2) {
        double least = at_start, ratio = 0;
        for (int rung = along->start + step; rung >= 0 && along->rungs[rung]; rung += step) {
            CHECK(try_rung(job, along, rung, &ratio));
            if (ratio > least * CLEAR_LOSS)
                break;
            least = fmin(least, ratio);
        }
    }
    return SUCCEEDED;
}

static bool applies(const search *job, const ladder *along)
{
    const char *const shape = job->attempts[job->best].which.values[SHAPE];
    const bool is_gpu = strcmp(shape, "gpu") == 0;
    const bool is_for_gpu = is_gpu || strcmp(shape, "cpu") == 0 ? is_gpu : job->is_for_gpu;
    return along->is_for_gpu == is_for_gpu && !job->is_fixed[along->option] &&
           (job->is_tiled || !along->needs_tiles);
}

exit_status run_search(search *job)
{
    double ratio = 0;
    job->attempts[job->count++].ratio = 1;
    CHECK(try_candidate(job, &job->earlier, &ratio));
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        const size_t before = job->best;
        for (size_t k = 0; k < LENGTH(ladders); k++)
            if (applies(job, &ladders[k]))
                CHECK(walk(job, &ladders[k]));
        if (job->best == before)
            break;
    }
    return SUCCEEDED;
}
