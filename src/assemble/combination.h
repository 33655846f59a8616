/* Sets a few entries of a device vector to sums of weighted entries of another. */
#ifndef SUMAC_ASSEMBLE_COMBINATION_H
#define SUMAC_ASSEMBLE_COMBINATION_H

#include "assemble/data_kernel.h"

typedef struct smc_combined_term {
    uint32_t target, source; /* the source is SMC_NO_INDEX for a constant */
    double weight;
} smc_combined_term;

/* A zeroed one does nothing, and may be released. */
typedef struct smc_combination {
    uint64_t target_count;
    smc_buffer targets, starts, sources, weights;
    smc_data_kernel kernel;
} smc_combination;

/* Those of one target are together, in the order of their sum. Release it after a failure too. */
sumac_status smc_combination_create(const smc_form_plan *plan, const char *label,
                                    const smc_combined_term *terms, size_t count,
                                    smc_combination *combination);
void smc_combination_release(smc_combination *combination);

/* Each target in `to` becomes its value in `base` plus its terms from `from`. An empty base holds
 * zeros. Does not block. */
sumac_status smc_combination_run(const smc_form_plan *plan, const smc_combination *combination,
                                 smc_span from, smc_span base, smc_span to);

#endif
