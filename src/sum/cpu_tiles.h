/* Cuts the rows into the tiles of the CPU shape of `tiled`, and uploads them. */
#ifndef SUMAC_SUM_CPU_TILES_H
#define SUMAC_SUM_CPU_TILES_H

#include "sum/draft.h"

typedef struct smc_cpu_tiling {
    uint32_t lanes;
    /* A tile takes touched rows until it has either so many of them or so many entries. */
    uint32_t rows, entries;
    bool streams;   /* long runs are written past the cache */
    bool separates; /* packs are made of cells that share no row, where their order allows it */
} smc_cpu_tiling;

/* The count of tiles, and the most that any has of each thing. */
typedef struct smc_cpu_totals {
    size_t count, max_nodes, max_slots;
} smc_cpu_totals;

/* Uploads the buffers of TILE_PARAMETERS with the labels, and defines their types. */
sumac_status smc_cpu_tiles_upload(smc_draft *draft, const smc_cpu_tiling *tiling,
                                  smc_cpu_totals *totals);

#endif
