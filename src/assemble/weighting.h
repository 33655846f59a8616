/* Passes what items add to the rows and columns of slaves on to their masters, before the sum.
 *
 * Where that takes weights, a kernel forms further blocks from the stored ones. They are summed
 * after all others: by source, item, local row and column, and then by master. */
#ifndef SUMAC_ASSEMBLE_WEIGHTING_H
#define SUMAC_ASSEMBLE_WEIGHTING_H

#include "assemble/block_batches.h"

/* For K or for F. A zeroed one does nothing, and may be released. */
typedef struct smc_weighting {
    smc_data_kernel kernel;
    smc_buffer blocks, weights;
    uint64_t count, first_result;
    uint32_t size, width;
} smc_weighting;

/* Renumbers the batches so far, and adds those of the weighted blocks. Release both weightings
 * after a failure too. */
sumac_status smc_weightings_create(smc_block_batches *batches, const smc_tied_rows *tied,
                                   smc_weighting *matrix, smc_weighting *vector);
void smc_weighting_release(smc_weighting *weighting);

/* Fills in the weighted blocks among the stored values. Does not block. */
sumac_status smc_weighting_run(const smc_weighting *weighting, const smc_buffer *values);

#endif
