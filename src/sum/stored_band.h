/* One band of rows: its segments, its part of the pattern, and the entry of each contribution. */
#ifndef SUMAC_SUM_STORED_BAND_H
#define SUMAC_SUM_STORED_BAND_H

#include "sum/sort.h"
#include "sum/stored_segments.h"

typedef struct smc_band_segment {
    uint64_t address; /* of its first block */
    uint32_t first;   /* among the band's contributions */
    uint16_t row, length;
} smc_band_segment;

/* Starts zeroed, and is reused from band to band. Rows and entries count from the band's first. */
typedef struct smc_band {
    uint32_t row_count;
    size_t segment_count;
    smc_band_segment *segments; /* in the order of summation */
    uint32_t *entries;          /* by contribution; some may be SMC_SKIPPED */
    uint32_t *columns;          /* by entry; none in a vector */
    uint32_t row_starts[SMC_BAND_ROWS + 1];
    uint32_t row_contributions[SMC_BAND_ROWS]; /* the skipped ones too */
    /* Scratch. */
    uint32_t *by_row, *marks;
    smc_sorter sorter;
    size_t segment_capacity, entry_capacity, column_capacity, by_row_capacity;
} smc_band;

sumac_status smc_band_load(smc_band *band, const smc_stored_source *source,
                           const smc_segments *segments, size_t number, smc_error *error);
void smc_band_release(smc_band *band);

#endif
