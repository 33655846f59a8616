/* The pattern of a matrix: the pairs of rows that share an item. */
#ifndef SUMAC_SUM_SPARSITY_H
#define SUMAC_SUM_SPARSITY_H

#include "sum/incidence.h"

/* Gives CSR arrays with ascending columns, which the caller frees. */
sumac_status smc_sparsity_find(const smc_incidence *incidences, size_t count, uint32_t row_count,
                               uint64_t **row_starts, uint32_t **columns, smc_error *error);

#endif
