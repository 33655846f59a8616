/* Totals by name. An entry and its copy of the name last, and stay in place, until the release. */
#ifndef SUMAC_BASE_TALLY_H
#define SUMAC_BASE_TALLY_H

#include "base/error.h"

#include <stddef.h>

typedef struct smc_tally {
    struct smc_tally *next_in_bucket;
    uint64_t count;
    double seconds;
    uint64_t bytes, peak_bytes;
    uint64_t group_size, local_bytes, private_bytes; /* the most that a kernel had */
    char name[];
} smc_tally;

enum { SMC_TALLY_BUCKETS = 256 };

/* Starts zeroed. */
typedef struct smc_tallies {
    smc_tally **entries; /* in order of first use */
    size_t count, capacity;
    smc_tally *buckets[SMC_TALLY_BUCKETS];
} smc_tallies;

/* Finds the entry, or adds one of zeros. */
sumac_status smc_tallies_get(smc_tallies *tallies, const char *name, smc_tally **entry,
                             smc_error *error);
void smc_tallies_release(smc_tallies *tallies);

#endif
