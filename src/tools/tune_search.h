/* sumac tune: a search, one option at a time, for the fastest plan. It knows no plan itself. */
#ifndef SUMAC_TOOLS_TUNE_SEARCH_H
#define SUMAC_TOOLS_TUNE_SEARCH_H

#include "tools/report.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum tunable { SHAPE, STATE, TILE_SIZE, LANES, GROUP_SIZE, LOCAL_BYTES, TUNABLES } tunable;
extern const char *const tunable_names[TUNABLES];

enum { VALUE_BYTES = 12, CHOICES_BYTES = 32 * TUNABLES, MOST_ATTEMPTS = 96 };

/* A zeroed one leaves every option to its default. */
typedef struct candidate {
    char values[TUNABLES][VALUE_BYTES];
} candidate;

/* To and from text such as "tile-size=512 lanes=4". */
void write_choices(const candidate *which, char text[CHOICES_BYTES]);
candidate read_choices(const char *text);
bool is_default(const candidate *which);

typedef struct attempt {
    candidate which;
    double ratio; /* of its time to the default's; INFINITY if it could not serve */
} attempt;

/* Gives the candidate's time over that of the best so far, or INFINITY. It becomes the best if
 * that is_gain(). */
typedef exit_status candidate_judge(void *data, const candidate *which, double *ratio);

/* Less than this is as likely to be noise. */
static inline bool is_gain(double ratio)
{
    return ratio < 0.975;
}

typedef struct search {
    candidate_judge *judge;
    void *data;
    double deadline;
    bool is_for_gpu, is_tiled; /* by default */
    bool is_fixed[TUNABLES];
    candidate earlier; /* what an earlier search found, which is tried first */

    /* The results, which start zeroed. The first attempt is the default. */
    attempt attempts[MOST_ATTEMPTS];
    size_t count, best;
    bool was_cut_short;
} search;

exit_status run_search(search *job);

#endif
