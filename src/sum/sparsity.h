/* The pattern of a matrix: the pairs of a row and a column that share an item. */
#ifndef SUMAC_SUM_SPARSITY_H
#define SUMAC_SUM_SPARSITY_H

#include "sum/incidence.h"
#include "sum/target.h"

/* Gives CSR arrays in the stored numberings, which the caller frees. Each row's columns ascend in
 * the caller's numbering, whichever is stored. */
sumac_status smc_sparsity_find(const smc_incidence *incidences, size_t count, smc_axis row_axis,
                               smc_axis column_axis, uint64_t **row_starts, uint32_t **columns,
                               smc_error *error);

#endif
