/* Sorts stored contributions into bands of rows, each of which one thread then plans in its cache.
 *
 * A "segment" is a sequence of contributions to one row: a row of a cell, or a run of triplets. */
#ifndef SUMAC_SUM_STORED_SEGMENTS_H
#define SUMAC_SUM_STORED_SEGMENTS_H

#include "sum/stored_source.h"

enum { SMC_BAND_BITS = 10, SMC_BAND_ROWS = 1 << SMC_BAND_BITS, SMC_RUN_BITS = 8 };

/* Starts zeroed. */
typedef struct smc_segments {
    size_t band_count;
    uint64_t *starts; /* by band, and one more */
    /* From the top: the first touch, the row in its band, and the count of touches. Those of a band
     * are in the order of summation. */
    uint64_t *words;
} smc_segments;

/* Does nothing if the segments are there. Release them even if this fails. */
sumac_status smc_segments_find(const smc_stored_source *source, smc_segments *segments,
                               smc_error *error);

/* Whether the vector has the matrix's segments, as it does if all batches are cells. */
bool smc_segments_serve_both(const sumac_connectivity *connectivity);
void smc_segments_release(smc_segments *segments);

/* The length of the pieces that the source's segments are cut into with the least waste. */
uint32_t smc_segments_choose_width(const smc_stored_source *source);

static inline uint64_t smc_segment_touch(uint64_t word)
{
    return word >> (SMC_BAND_BITS + SMC_RUN_BITS);
}

static inline uint32_t smc_segment_row(uint64_t word)
{
    return (uint32_t)(word >> SMC_RUN_BITS) % SMC_BAND_ROWS;
}

static inline uint32_t smc_segment_touch_count(uint64_t word)
{
    return (uint32_t)word % (1U << SMC_RUN_BITS);
}

#endif
