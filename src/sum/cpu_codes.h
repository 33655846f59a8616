/* Encodes one tile of the CPU shape of `tiled`; kernels/tiled_cpu.cl describes the codes. */
#ifndef SUMAC_SUM_CPU_CODES_H
#define SUMAC_SUM_CPU_CODES_H

#include "sum/cpu_visits.h"
#include "sum/draft.h"

/* As kernels/cpu_tile.cl reads it. */
typedef struct smc_cpu_tile {
    uint64_t first_node, first_visit, first_code, first_run;
    uint32_t node_count, visit_count, run_count, entry_count, slot_count;
    uint32_t streams; /* whether its long runs bypass the cache */
} smc_cpu_tile;

/* What all tiles of a pass share. */
typedef struct smc_cpu_format {
    const smc_draft *draft;
    uint32_t lanes, nodes, pairs; /* `nodes` are those that a cell lists */
    bool is_wide;                 /* codes have 32 bits, not 16 */
    bool separates;               /* see smc_cpu_tiling */
    void *codes;
    uint32_t *visits;
} smc_cpu_format;

/* An accumulator that the mirror image of its entry has yet to find. */
typedef struct smc_mirror {
    uint32_t row, next;
} smc_mirror;

/* One thread's results for its last tile, and its scratch. */
typedef struct smc_cpu_encoder {
    uint32_t *nodes; /* the tile's own rows, in the order of storage, and then the others */
    uint64_t *runs;  /* the first entry and the length of each */
    smc_cpu_visits visits;
    uint32_t *by_row;    /* its place among the tile's nodes, from 1; zero between tiles */
    uint32_t *by_column; /* its accumulator in the current row */
    uint32_t *pair_of;   /* by local row and column */
    uint32_t *first_mirrors;
    smc_mirror *mirrors;
    size_t node_capacity, run_capacity, first_mirror_capacity, mirror_capacity;
    smc_sorter sorter;
    smc_error *error;
} smc_cpu_encoder;

/* Destroy the encoder even after a failure. */
sumac_status smc_cpu_encoder_create(const smc_cpu_format *format, smc_cpu_encoder **encoder,
                                    smc_error *error);
void smc_cpu_encoder_destroy(smc_cpu_encoder *encoder);

/* The codes of a tile whose visits, which fill whole packs, and entries have been counted. */
size_t smc_cpu_code_count(const smc_cpu_format *format, const smc_cpu_tile *tile);

/* Writes the codes and visits of the tile of the rows from `rows[0]` up to `rows[1]`, and counts
 * its nodes, runs and slots. */
sumac_status smc_cpu_encode(smc_cpu_encoder *encoder, const smc_cpu_format *format,
                            const uint32_t rows[2], smc_cpu_tile *tile);

/* Whether 16 bits are enough for the codes of an encoded tile. */
bool smc_cpu_codes_are_narrow(const smc_cpu_format *format, const smc_cpu_tile *tile);

/* So many entries always leave a matrix's tile narrow codes. */
uint32_t smc_cpu_narrow_entries(const smc_draft *draft);

#endif
