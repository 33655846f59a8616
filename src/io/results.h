/* The formats of sumac_output. Each writes an open file to its end, and finishes it. */
#ifndef SUMAC_IO_RESULTS_H
#define SUMAC_IO_RESULTS_H

#include "io/pending_file.h"

sumac_status smc_write_market_matrix(smc_pending_file *file, const sumac_matrix *matrix,
                                     smc_error *error);
sumac_status smc_write_market_vector(smc_pending_file *file, const sumac_vector *vector,
                                     smc_error *error);
sumac_status smc_write_unknowns_csv(smc_pending_file *file, const sumac_problem *problem,
                                    smc_error *error);
sumac_status smc_write_ties_csv(smc_pending_file *file, const sumac_plan *plan, smc_error *error);

/* The context must have traced, and caught up with its device. */
sumac_status smc_write_trace(smc_pending_file *file, const sumac_context *context,
                             smc_error *error);

#endif
