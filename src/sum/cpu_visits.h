/* Finds the cells that a tile of the CPU shape visits, and the order in which it adds them. */
#ifndef SUMAC_SUM_CPU_VISITS_H
#define SUMAC_SUM_CPU_VISITS_H

#include "sum/incidence.h"
#include "sum/sort.h"

/* One thread's, which starts zeroed and serves one tile after another. */
typedef struct smc_cpu_visits {
    uint32_t rows[2]; /* the tile's first, and the one after its last */
    uint32_t count;
    uint32_t *list;
    uint32_t *places; /* by visit: its place in the list, from 1, once that is ordered */
    uint32_t *by_row; /* scratch for each of the tile's rows, and a word for all others */
    size_t capacity, row_capacity;
    smc_sorter sorter;
} smc_cpu_visits;

/* Lists those that touch the rows, in no order. */
sumac_status smc_cpu_visits_find(smc_cpu_visits *visits, const smc_incidence *incidence,
                                 const uint32_t rows[2], smc_error *error);

/* Each of the tile's rows then meets its cells in the order of summation. If `separates`, cells
 * that share such a row are moved apart. */
sumac_status smc_cpu_visits_order(smc_cpu_visits *visits, const smc_incidence *incidence,
                                  bool separates, smc_error *error);

/* Whether no two of the separated cells from `begin` up to `end` share a row of the tile. The
 * ranges that are asked about must not overlap. */
bool smc_cpu_visits_are_apart(smc_cpu_visits *visits, const smc_incidence *incidence,
                              uint32_t begin, uint32_t end);

void smc_cpu_visits_release(smc_cpu_visits *visits);

#endif
