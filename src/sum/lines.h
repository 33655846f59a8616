/* Packs the summations of `rank` into lines, one for each work-item of its second phase. A parcel
 * is some summations that must stay together. */
#ifndef SUMAC_SUM_LINES_H
#define SUMAC_SUM_LINES_H

#include "sum/pass.h"

/* In words of the summation array. */
typedef struct smc_line {
    uint64_t begin, end;
} smc_line;

typedef struct smc_lines {
    size_t count;
    smc_line *lines;     /* release it with free() */
    uint64_t word_count; /* with the padding that aligns each line */
} smc_lines;

/* By cut-off, parcels fill a line in turn until the next would take it past `length` words. By
 * Longest Processing Time, there are as many lines as would average `length`, and each parcel, from
 * the longest, joins the shortest line. `parcels` gives their words, and receives their offsets. */
sumac_status smc_lines_pack(smc_packing packing, uint64_t length, uint32_t alignment,
                            uint64_t *parcels, uint32_t parcel_count, smc_lines *lines,
                            smc_error *error);

#endif
