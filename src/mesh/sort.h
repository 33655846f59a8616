/* A threaded radix sort, for arrays as long as the mesh. */
#ifndef SUMAC_MESH_SORT_H
#define SUMAC_MESH_SORT_H

#include "base/error.h"

#include <stddef.h>

typedef struct smc_keyed {
    uint64_t key;
    uint32_t value;
} smc_keyed;

/* By ascending key; equal keys keep their order. `count` fits 32 bits. */
sumac_status smc_sort_keyed(smc_keyed *items, size_t count, smc_error *error);

#endif
